import { expect, type Page } from '@playwright/test';

const MAX_STOPS = 400;

/** Runs in the page. It notes each place that the focus stops at, and how that looked. */
function createWalk() {
  const stops = new Map<Element, string>();
  const name = (element: Element) =>
    element.outerHTML.replace(/ (class|style)="[^"]*"/g, '').slice(0, 160);
  function looks(element: Element) {
    // A hidden radio shows its focus on its label, a link on its row, and a tree on its current item.
    const item = document.getElementById(element.getAttribute('aria-activedescendant') ?? '');
    const { nextElementSibling: label, parentElement: parent } = element;
    for (const each of document.getAnimations()) if (each instanceof CSSTransition) each.finish();
    return [element, item, ...(item?.children ?? []), label, parent, parent?.parentElement]
      .flatMap((each) => (each ? [getComputedStyle(each), getComputedStyle(each, '::after')] : []))
      .map((style) => [style.outline, style.boxShadow, style.borderColor, style.backgroundColor])
      .join();
  }
  return {
    note() {
      const element = document.activeElement!;
      if (element === document.body) return 'outside';
      // A date has a stop for each of its parts.
      const isSameDate = element.matches('[type=date]') && element === [...stops.keys()].at(-1);
      if (stops.has(element) && !isSameDate) return 'again';
      stops.set(element, looks(element));
      return element.closest('.monaco-editor') ? 'editor' : 'control';
    },
    faults() {
      (document.activeElement as HTMLElement).blur();
      const unmarked = [...stops]
        .filter(([each, focused]) => !each.closest('.monaco-editor') && looks(each) === focused)
        .map(([each]) => `no focus mark: ${name(each)}`);
      const scope = document.querySelector('[aria-modal=true]') ?? document;
      // Arrow keys move inside these.
      const composite =
        '[role=radiogroup], [role=tablist], [role=tree], [role=listbox], [role=grid], .monaco-editor';
      const missed = [
        ...scope.querySelectorAll<HTMLElement>('a[href], button, input, textarea, select'),
      ]
        .filter(
          (each) =>
            each.checkVisibility({ visibilityProperty: true }) && !each.matches(':disabled'),
        )
        .filter(
          (each) => !stops.has(each) && !each.closest(`${composite}, [aria-hidden=true], [inert]`),
        )
        .map((each) => `not reached: ${name(each)}`);
      return [...unmarked, ...missed];
    },
  };
}

/** Tabs once round the screen. Fails on a control that is passed over or does not show its focus. */
export async function expectUsableByKeyboard(page: Page): Promise<void> {
  const walk = await page.evaluateHandle(createWalk);
  for (let stop = 0, place = ''; place !== 'again'; stop++) {
    expect(stop, 'stops before the focus comes round').toBeLessThan(MAX_STOPS);
    if (place === 'editor') await page.keyboard.press('Escape');
    await page.keyboard.press('Tab');
    place = await walk.evaluate((each) => each.note());
  }
  expect.soft(await walk.evaluate((each) => each.faults()), page.url()).toEqual([]);
}
