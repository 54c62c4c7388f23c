import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { binaries } from '@fieldwork/testbed';
import type { Page } from '@playwright/test';
import { button } from '../history/screen.ts';
import { expect, test as base } from '../support/fixtures.ts';
import { serveWith, type Server } from '../support/server.ts';

export const account = (page: Page) => page.getByRole('button', { name: /^Account: / });
export const dialog = (page: Page) => page.getByRole('dialog');
export const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
export const field = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });

/** On the issuer's page. */
export async function chooseAccount(page: Page, name: string) {
  await page.locator(`button[value="${name}"]`).click();
  await expect(account(page)).toHaveAccessibleName(`Account: ${name}`);
}

export async function chooseNamespace(page: Page, name: string) {
  await page.getByRole('combobox', { name: 'Namespace' }).fill(name);
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(new RegExp(`namespace=${name}(&|$)`));
}

/** Fills in the open dialog, and gives the new request's path. */
export async function openRequest(page: Page, title: string, description = '') {
  await field(page, 'Title').fill(title);
  await field(page, 'Description').fill(description);
  await button(page, 'Open the request').click();
  await expect(page.getByRole('heading', { name: title })).toBeVisible();
  return new URL(page.url()).pathname;
}

export async function approve(page: Page, comment = '') {
  await button(page, 'Approve…').click();
  await field(page, 'Comment (optional)').fill(comment);
  await button(page, 'Approve').click();
  await expect(page.getByText('Approved, and ready to apply')).toBeVisible();
}

interface Fixtures {
  /** Signs this browser in afresh at the issuer, on the way to a path. */
  signIn: (name: string, path?: string) => Promise<void>;
  /** As the demo cluster's administrator. */
  kubectl: (...args: string[]) => Promise<string>;
}

export const test = base.extend<Fixtures, { demo: Server }>({
  demo: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads dependencies from the pattern.
    async ({}, provide) => {
      const server = await serveWith(['--team-demo']);
      await provide(server);
      await server.stop();
    },
    { scope: 'worker', timeout: 180_000 },
  ],

  async signIn({ page, context, demo }, provide) {
    await provide(async (name, path = '/') => {
      await page.goto('about:blank');
      await context.clearCookies();
      await page.goto(demo.url + path);
      await chooseAccount(page, name);
    });
  },

  async kubectl({ demo }, provide) {
    const program = (await binaries()).kubectl;
    const kubeconfig = join(demo.dataDir, 'team-demo', 'sandbox', 'kubeconfig');
    const env = { ...process.env, KUBECACHEDIR: join(demo.dataDir, 'kubectl-cache') };
    await provide(
      async (...args) =>
        (await promisify(execFile)(program, ['--kubeconfig', kubeconfig, ...args], { env })).stdout,
    );
  },
});
