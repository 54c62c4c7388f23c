import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

/** Replaces the editor's text through the clipboard, as a person would. */
export async function paste(page: Page, text: string): Promise<void> {
  await page.locator('.monaco-editor .view-lines').first().waitFor();
  await page.locator('.monaco-editor').first().getByRole('textbox').first().focus();
  await page.evaluate((value) => navigator.clipboard.writeText(value), text);
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.press('ControlOrMeta+v');
}

/** All of the editor's text; the page itself holds only the lines in sight. */
export async function editorText(page: Page): Promise<string> {
  await page.locator('.monaco-editor').first().getByRole('textbox').first().focus();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.press('ControlOrMeta+c');
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Fails on any serious or critical violation, in the light theme or the dark one. */
export async function expectAccessible(page: Page): Promise<void> {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator('html')).toHaveAttribute('data-mantine-color-scheme', colorScheme);
    const { violations } = await new AxeBuilder({ page }).analyze();
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
    expect(serious, `axe, ${colorScheme} theme`).toEqual([]);
  }
}
