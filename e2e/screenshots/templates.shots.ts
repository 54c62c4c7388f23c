import { applyButton, row } from '../apply/screen.ts';
import { expect, test } from '../support/fixtures.ts';
import { shoot } from './shoot.ts';

test('the catalogue', async ({ page, open }) => {
  await open('/templates?namespace=demo');
  await expect(page.getByRole('article')).toHaveCount(3);
  await shoot(page, 'templates-list');
});

test('a form and its plan', async ({ page, open }) => {
  await open('/templates/web-service?namespace=demo');
  await page.getByRole('textbox', { name: 'Name', exact: true }).fill('checkout');
  await page.getByLabel('Image').fill('registry.example.com/shop/checkout:1.4.2');
  await page.getByLabel('Host name').fill('checkout.example.com');
  await expect(applyButton(page)).toBeEnabled();
  await row(page, 'Ingress', 'checkout').getByRole('button').first().click();
  await shoot(page, 'templates-plan');

  await page.getByRole('button', { name: 'Add to Variables' }).click();
  await page.keyboard.type('LOG_LEVEL');
  await page.getByRole('textbox', { name: 'Variables, value 1', exact: true }).fill('info');
  await page.getByRole('button', { name: 'Add to Secret variables' }).click();
  await page.keyboard.type('PAYMENTS_TOKEN');
  await page.getByRole('textbox', { name: 'Secret variables, value 1' }).fill('an-example-value');
  await page.getByText('Manifest', { exact: true }).click();
  await page.getByLabel('User ID').scrollIntoViewIfNeeded();
  await shoot(page, 'templates-manifest-dark', 'dark');
});
