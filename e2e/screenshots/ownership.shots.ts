import { blameLine, objectUrl } from '../ownership/helpers.ts';
import { expect, test } from '../support/fixtures.ts';
import { shoot } from './shoot.ts';

const WEB = `${objectUrl('apps/v1', 'Deployment', 'web')}&namespace=demo`;

test('the blame', async ({ page, open }) => {
  await open(WEB);
  await blameLine(page, 'kube-controller-manager/scale', 'replicas: 5').click();
  await shoot(page, 'ownership-blame');
});

test('the map', async ({ page, open }) => {
  await open(`${WEB}&view=map`);
  await expect(page.getByRole('button', { name: /^template:/ })).toBeVisible();
  await shoot(page, 'ownership-map', 'dark');
});

test('the matrix', async ({ page, open }) => {
  await open('/ownership?namespace=demo');
  await expect(page.getByRole('link', { name: 'web-settings', exact: true })).toBeVisible();
  await shoot(page, 'ownership-matrix');
});

test('browsing and pasting', async ({ page, open }) => {
  await open('/ownership/objects?namespace=demo');
  await expect(page.getByRole('link', { name: 'web', exact: true })).toBeVisible();
  await shoot(page, 'ownership-browse');
  await page.getByRole('link', { name: 'Paste output' }).click();
  await expect(page.getByLabel('kubectl output')).toBeVisible();
  await shoot(page, 'ownership-paste');
});

test('a transfer', async ({ page, open }) => {
  await open(WEB);
  await blameLine(page, 'kubectl-edit', 'image:').click();
  await page.getByRole('button', { name: 'Transfer…' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('button', { name: 'Preview' }).click();
  await expect(dialog.getByRole('button', { name: /^Apply 1 change/ })).toBeEnabled();
  await shoot(page, 'ownership-transfer');
});
