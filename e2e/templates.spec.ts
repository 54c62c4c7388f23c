import { mkdir, writeFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import { applyButton, expectState, expectVerdict, kubectlIn, row } from './apply/screen.ts';
import { stored, writeFolder } from './charts/files.ts';
import { expectCurrentTab } from './history/screen.ts';
import { editorText, expect, expectAccessible, test } from './support/fixtures.ts';

const PASSWORD = 'correct-horse-battery';

const field = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

async function addRow(page: Page, title: string, key: string, value: string) {
  await button(page, `Add to ${title}`).press('Enter');
  await page.keyboard.type(key);
  await page.keyboard.press('Tab');
  await page.keyboard.type(value);
}

test('a template is filled in, applied, and changed while its secret is kept', async ({
  page,
  open,
  cluster,
  namespace,
}) => {
  const kubectl = kubectlIn(cluster, namespace);
  await open('/templates');
  await expect(page.getByRole('article')).toHaveCount(3);
  await expectAccessible(page);
  await page.getByRole('searchbox').fill('ingress');
  await expect(page.getByRole('article')).toHaveCount(1);
  await page.getByRole('link', { name: 'Web service' }).press('Enter');
  await expect(page).toHaveURL(/\/templates\/web-service\?/);

  await button(page, 'Fill in “Name”').press('Enter');
  await page.keyboard.type('Checkout');
  await expect(field(page, 'Name')).toHaveAccessibleDescription(/Name must be lowercase letters/);
  await field(page, 'Name').fill('checkout');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(field(page, 'Image')).toBeFocused();
  await expect(field(page, 'Image')).toHaveAccessibleDescription(/Image is required/);
  await expect(applyButton(page)).toBeDisabled();
  await expectAccessible(page);

  await page.keyboard.type('registry.example.com/checkout:1');
  await expectState(page, 'Deployment', 'checkout', 'created');
  await expect(row(page, 'Ingress', 'checkout')).toHaveCount(0);
  await field(page, 'Host name').fill('checkout.example.com');
  await addRow(page, 'Variables', 'MODE', '0644');
  await addRow(page, 'Secret variables', 'TOKEN', PASSWORD);
  await expect(field(page, 'Secret variables, value 1')).toHaveAttribute('type', 'password');
  await expect(applyButton(page)).toHaveText(/Apply 5 changes/);
  await expectAccessible(page);

  await page.getByRole('radiogroup').getByText('Manifest').click();
  const manifest = page.getByRole('region', { name: 'Manifest' });
  await expect(manifest).toContainText('TOKEN: <fieldwork:withheld>');
  await expect(manifest).not.toContainText(PASSWORD);
  await expectAccessible(page);
  // The first press only brings the plan into sight.
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(applyButton(page)).toBeEnabled();
  await page.keyboard.press('ControlOrMeta+Enter');
  await expectVerdict(page, 'Applied');
  expect(await kubectl.get('deployment/checkout', '..env[0].value')).toBe('0644');
  expect(await kubectl.get('secret/checkout-env', '.data.TOKEN')).toBe(btoa(PASSWORD));
  expect(await stored(page)).not.toMatch(/checkout|horse/);

  await button(page, 'Keep the cluster’s Secret variables, value 1').click();
  await field(page, 'Replicas').fill('3');
  await expect(applyButton(page)).toHaveText(/Apply 1 change /);
  await field(page, 'Replicas').fill('three');
  await expect(button(page, 'Correct “Replicas”')).toBeVisible();
  await expect(applyButton(page)).toBeDisabled();
  await field(page, 'Replicas').fill('4');
  await applyButton(page).click();
  await expectVerdict(page, 'Applied');
  expect(await kubectl.get('deployment/checkout', '.spec.replicas')).toBe('4');
  expect(await kubectl.get('secret/checkout-env', '.data.TOKEN')).toBe(btoa(PASSWORD));
});

test('a template is reopened with its values, and a newer one is an upgrade', async ({
  page,
  open,
  serve,
  cluster,
  namespace,
}, { outputDir }) => {
  const kubectl = kubectlIn(cluster, namespace);
  const template = (size: number) => `title: Login
parameters:
  required: [name]
  properties:
    name: {type: string, title: Name}
    user: {type: string, title: User}
    size: {type: integer, title: Size, default: ${size}}
    password: {type: string, title: Password, writeOnly: true}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: "\${name}"}, data: {user: "\${user}", size: "\${size|text}"}}
---
{apiVersion: v1, kind: Secret, metadata: {name: "\${name}"}, stringData: {password: "\${password}"}}
`;
  await writeFolder(outputDir, {
    'fieldwork.yaml': 'templates: forms',
    'forms/login.yaml': template(5),
  });
  const server = await serve(cluster.kubeconfig, ['--config', `${outputDir}/fieldwork.yaml`]);
  await open('/templates/login', server);
  await expectCurrentTab(page, 'Templates');
  await field(page, 'Name').fill('orders');
  await field(page, 'User').fill('shop');
  await field(page, 'Password').fill(PASSWORD);
  await applyButton(page).click();
  await expectVerdict(page, 'Applied');

  await page.getByRole('link', { name: 'Open the bundle' }).click();
  await page.getByRole('link', { name: 'Edit values' }).click();
  await expect(field(page, 'User')).toHaveValue('shop');
  await expectCurrentTab(page, 'Bundles');
  await writeFolder(outputDir, { 'forms/login.yaml': template(8) });
  await expect(async () => {
    await page.reload();
    await expect(field(page, 'Size')).toHaveValue('8', { timeout: 3000 });
  }).toPass();
  await expect(page.getByText('This is an upgrade')).toBeVisible();
  await expect(field(page, 'Password')).toHaveAttribute('placeholder', 'Hidden, and kept as it is');
  await field(page, 'User').fill('billing');
  await expect(row(page, 'ConfigMap', 'orders')).toContainText('user: billing');
  await expect(applyButton(page)).toHaveText(/Apply 1 change /);
  await expectAccessible(page);
  await applyButton(page).click();
  await expectVerdict(page, 'Applied');
  await expect(page.getByText('revision 2', { exact: true })).toBeVisible();
  await expectVerdict(page, '1 written');
  expect(await kubectl.get('configmap/orders', '.data')).toBe('{"size":"8","user":"billing"}');
  expect(await kubectl.get('secret/orders', '.data.password')).toBe(btoa(PASSWORD));
});

test('a manifest opens in the editor, and the form lasts until a reload', async ({
  page,
  open,
}) => {
  await open('/templates/scheduled-job');
  await field(page, 'Name').fill('report');
  await field(page, 'Image').fill('report:1');
  await field(page, 'Schedule').fill('*/5 * * * *');
  await page.getByRole('checkbox', { name: 'Paused' }).check();
  await page.getByRole('combobox', { name: 'Memory' }).selectOption('1Gi');
  await addRow(page, 'Secret variables', 'KEY', '');
  await page.evaluate((text) => navigator.clipboard.writeText(text), `${PASSWORD}\nsecond line\n`);
  await page.keyboard.press('ControlOrMeta+v');
  await expect(field(page, 'Secret variables, value 1')).toHaveCSS('-webkit-text-security', 'disc');

  await button(page, 'Open in editor').click();
  await expectState(page, 'CronJob', 'report', 'created');
  const text = await editorText(page);
  expect(text).toContain(`KEY: |\n    ${PASSWORD}\n    second line\n`);
  expect(text).toMatch(/schedule: "\*\/5 \* \* \* \*".*suspend: true.*memory: 1Gi/s);
  await expect.poll(() => stored(page)).toContain('<fieldwork:withheld>');
  expect(await stored(page)).not.toContain(PASSWORD);

  await page.goBack();
  await expect(field(page, 'Name')).toHaveValue('report');
  await page.reload();
  await expect(field(page, 'Name')).toHaveValue('');
});

test('a configured folder takes the place of the shipped templates', async ({
  page,
  open,
  serve,
  cluster,
  allowConsoleError,
}, { outputDir }) => {
  await mkdir(`${outputDir}/forms`, { recursive: true });
  await writeFile(`${outputDir}/fieldwork.yaml`, 'templates: forms');
  await writeFile(
    `${outputDir}/forms/note.yaml`,
    `title: <b>Note</b>
parameters:
  required: [text]
  properties:
    text: {type: string, title: Text, x-multiline: true}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: note}
data:
  text: \${text}
`,
  );
  const server = await serve(cluster.kubeconfig, ['--config', `${outputDir}/fieldwork.yaml`]);
  allowConsoleError(/404.*templates\/web-service/);
  await open('/templates/web-service', server);
  await expect(page.getByText('There is no template "web-service". Known: note.')).toBeVisible();
  await page.getByRole('navigation', { name: 'Breadcrumb' }).getByRole('link').click();
  await page.getByRole('link', { name: '<b>Note</b>' }).click();
  await field(page, 'Text').fill('a\n---\napiVersion: v1\nkind: Namespace\nmetadata: {name: b}');
  await expect(applyButton(page)).toHaveText(/Apply 1 change /);
  await expectState(page, 'ConfigMap', 'note', 'created');
});
