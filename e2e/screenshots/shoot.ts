import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { ROOT } from '../support/server.ts';

/** Writes docs/images/NAME.png. */
export async function shoot(page: Page, name: string, colorScheme: 'light' | 'dark' = 'light') {
  await page.emulateMedia({ colorScheme });
  await expect(page.locator('html')).toHaveAttribute('data-mantine-color-scheme', colorScheme);
  await page.mouse.move(0, 0);
  await page.evaluate(() => (document.activeElement as HTMLElement).blur());
  await expect(page.getByRole('tooltip')).toHaveCount(0);
  await page.screenshot({ path: join(ROOT, 'docs/images', `${name}.png`), animations: 'disabled' });
}
