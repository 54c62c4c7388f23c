import { configMap } from '../apply/manifests.ts';
import { expectState } from '../apply/screen.ts';
import { button, link } from '../history/screen.ts';
import { editorText, expect, expectAccessible, paste } from '../support/fixtures.ts';
import { account, chooseAccount, dialog, test } from './demo.ts';

const stored = (page) => page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));

test('the account says what it may do; drafts are one person’s, and go at sign-out', async ({
  page,
  signIn,
}) => {
  await signIn('shop-dev');
  await paste(page, configMap('of-shop'));
  await expect(page.getByText('Draft saved')).toBeVisible();

  await signIn('payments-dev');
  await expect(page.getByRole('combobox', { name: 'Namespace' })).toHaveValue('payments');
  await expect(page.getByText('Paste YAML or JSON')).toBeVisible();
  await button(page, 'Options').click();
  await expect(page.getByText('fieldwork:payments')).toBeVisible();
  await expect(page.getByLabel('Field manager')).toHaveCount(0);
  await page.keyboard.press('Escape');
  await account(page).click();
  await page.getByRole('menuitem', { name: 'What you may do here…' }).click();
  const rights = page.getByRole('dialog', { name: 'What you may do here' });
  await expect(rights).toContainText('Namespacespayments, checkout');
  await expect(rights).toContainText(/Read, change and delete.*secrets/);
  await expectAccessible(page);
  await page.keyboard.press('Escape');

  await paste(page, configMap('of-payments'));
  await expectState(page, 'ConfigMap', 'of-payments', 'created');
  await expect.poll(() => stored(page)).toContain('of-payments');
  await account(page).click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await expect(page.getByRole('heading', { name: 'You are signed out' })).toBeVisible();
  expect(await stored(page)).not.toContain('payments');
  expect((await page.request.get(new URL('/api/v1/session', page.url()).href)).status()).toBe(401);
});

test('after a session has expired, its work can still be cleared from the browser', async ({
  page,
  context,
  signIn,
  allowConsoleError,
}) => {
  allowConsoleError(/401/);
  await signIn('shop-dev');
  await paste(page, configMap('left-behind'));
  await expectState(page, 'ConfigMap', 'left-behind', 'created');
  await expect.poll(() => stored(page)).toContain('left-behind');
  await context.clearCookies();
  await button(page, 'Refresh the plan').dispatchEvent('click');
  await button(page, 'Discard and sign out').click();
  await expect(page.getByRole('heading', { name: 'You are signed out' })).toBeVisible();
  expect(await stored(page)).not.toContain('left-behind');
});

test('an expired session leads through sign-in to the same page and draft', async ({
  page,
  context,
  signIn,
  allowConsoleError,
}) => {
  allowConsoleError(/401/);
  await signIn('shop-dev', '/?cluster=sandbox&namespace=checkout');
  const url = page.url();
  await paste(page, configMap('kept'));
  await expectState(page, 'ConfigMap', 'kept', 'created');
  await expect(page.getByText('Draft saved')).toBeVisible();

  // The cookie lasts as long as the session does.
  await context.clearCookies();
  await button(page, 'Refresh the plan').dispatchEvent('click');
  await expect(dialog(page)).toContainText('Your session has ended');
  await expectAccessible(page);
  await link(page, 'Sign in again').click();
  await chooseAccount(page, 'shop-dev');
  await expect(page).toHaveURL(url);
  await expectState(page, 'ConfigMap', 'checkout/kept', 'created');
  expect(await editorText(page)).toBe(configMap('kept'));
});
