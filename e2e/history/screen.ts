import { expect, type Page } from '@playwright/test';
import { applyButton, expectVerdict } from '../apply/screen.ts';
import { paste } from '../support/page.ts';
import { TOKEN } from '../support/server.ts';

export const link = (page: Page, name: string | RegExp) =>
  page.getByRole('link', { name, exact: true });
export const button = (page: Page, name: string | RegExp) =>
  page.getByRole('button', { name, exact: true });
export const tab = (page: Page, name: string) =>
  page.getByRole('navigation', { name: 'Screens' }).getByRole('link', { name });

export async function expectCurrentTab(page: Page, name: string) {
  const tabs = page.getByRole('navigation', { name: 'Screens' });
  await expect(tabs.locator('[aria-current=page]')).toHaveText([name]);
  await expect(page).toHaveTitle(new RegExp(`^${name} · `));
}

export const about = (page: Page) => page.getByRole('complementary', { name: 'About' });
export const runRows = (page: Page) =>
  page.getByRole('region', { name: 'Runs' }).getByRole('article');
export const readiness = (page: Page) => page.getByRole('region', { name: 'Readiness' });
export const undoButton = (page: Page) => button(page, /^Undo (\d+ changes? )?on /);

/** The run that the page's URL re-attaches to. */
export async function runInUrl(page: Page): Promise<string> {
  await expect(page).toHaveURL(/[?&]run=\w+/);
  return new URL(page.url()).searchParams.get('run') ?? '';
}

export async function applyOnPage(page: Page, manifest: string, changes: number): Promise<string> {
  await paste(page, manifest);
  await expect(applyButton(page)).toHaveAccessibleName(new RegExp(`^Apply ${changes} change`));
  await applyButton(page).click();
  await expectVerdict(page, `${changes} written`);
  return runInUrl(page);
}

export async function chooseBundle(page: Page, name: string) {
  await button(page, /^Bundle(: .*)?$/).click();
  await page.getByLabel('Bundle name').fill(name);
  await page.keyboard.press('Enter');
  await expect(button(page, `Bundle: ${name}`)).toBeVisible();
}

/** Applies through the HTTP API of the shared server, and gives the run's id. */
export async function applyByApi({ request }: Page, body: object): Promise<string> {
  const headers = { authorization: `Bearer ${TOKEN}` };
  const session = await (await request.get('/api/v1/session', { headers })).json();
  const path = `/api/v1/clusters/${encodeURIComponent(session.currentCluster)}/apply`;
  const response = await request.post(path, { headers, data: body });
  const summary = JSON.parse((await response.text()).trimEnd().split('\n').at(-1) ?? '');
  expect(summary.type).toBe('summary');
  return summary.run;
}
