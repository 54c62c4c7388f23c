import type { Page } from '@playwright/test';
import { applyButton, drop, expectState, expectVerdict, kubectlIn, row } from '../apply/screen.ts';
import { button, expectCurrentTab, link, runRows, tab } from '../history/screen.ts';
import { editorText, expect, expectAccessible, paste, test } from '../support/fixtures.ts';
import { field, region } from '../team/demo.ts';
import { failingChart, shopChart, shopOverlays, stored, writeFolder } from './files.ts';
import { helmIn } from './helm.ts';

const PASSWORD = 'correct-horse-battery';

async function openFolder(page: Page, menu: string, folder: string) {
  await button(page, menu).click();
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('menuitem', { name: 'Open a chart’s folder…' }).click();
  await (await chooser).setFiles(folder);
}

test('a dropped chart is installed from its form, with only what was changed', async ({
  page,
  open,
  cluster,
  namespace,
  allowConsoleError,
}, { outputDir }) => {
  const helm = await helmIn(cluster.kubeconfig, namespace);
  const folder = await writeFolder(`${outputDir}/shop`, shopChart(`${namespace}.example.com`));
  allowConsoleError(/422.*charts\/render/);
  await open('/');
  await drop(page, [folder]);
  await field(page, 'Release name').fill('web');
  await expectState(page, 'Deployment', 'web', 'created');
  await expect(row(page, 'ConfigMap', 'web-before')).toContainText('pre-install hook');
  await expect(region(page, 'Plan')).toContainText(/revision 1/i);
  await expect(region(page, 'Plan')).not.toContainText('sh.helm.release');

  await field(page, 'replicas').fill('10');
  await expect(field(page, 'replicas')).toHaveAccessibleDescription('It must be at most 9.');
  await expect(applyButton(page)).toBeDisabled();
  await button(page, 'Use the default for replicas').click();
  await expect(field(page, 'replicas')).toHaveValue('2');

  await field(page, 'image').fill('');
  await expect(region(page, 'Plan')).toContainText(/templates\/app.yaml:15.*An image is needed/);
  await field(page, 'image').fill('shop:1');

  await field(page, 'tolerations').fill('- {key: spot');
  await expect(button(page, 'Correct tolerations')).toBeVisible();
  await field(page, 'tolerations').fill('- {key: spot, operator: Exists}');
  await button(page, 'Remove labels, tier').click();
  await button(page, 'Add to labels').click();
  await page.keyboard.type('example.com/cost\n0644');
  await button(page, 'Add to ports').click();
  await page.keyboard.type('http');
  await field(page, 'containerPort').fill('8080');
  await field(page, 'password').fill(PASSWORD);
  await expect(field(page, 'password')).toHaveAttribute('type', 'password');
  await applyButton(page).click();
  await expectVerdict(page, 'Applied');
  await expect(region(page, 'Notes from the chart')).toContainText('Visit <b>web</b>.');
  await expectAccessible(page);

  expect(JSON.parse(await helm('get', 'values', 'web', '-ojson'))).toEqual({
    labels: { tier: null, 'example.com/cost': '0644' },
    ports: [{ name: 'http', containerPort: 8080 }],
    tolerations: [{ key: 'spot', operator: 'Exists' }],
    database: { password: PASSWORD },
  });
  expect(await stored(page)).not.toContain('horse');

  // A new form would take all of those values back.
  await tab(page, 'Templates').click();
  await openFolder(page, 'Open a chart', folder);
  await field(page, 'Release name').fill('web');
  await link(page, 'Upgrade it, starting from its values').click();
  await expect(field(page, 'containerPort')).toHaveValue('8080');
  await expect(page.getByText('The cluster already matches').last()).toBeVisible();
  await expect(applyButton(page)).toBeDisabled();

  await tab(page, 'History').click();
  await expect(runRows(page).filter({ hasText: namespace })).toContainText('Install release web');
});

test('a release of Helm’s shows the conflict that would fail its upgrade, and either choice works', async ({
  page,
  open,
  cluster,
  namespace,
}, { outputDir }) => {
  const [helm, kubectl] = [
    await helmIn(cluster.kubeconfig, namespace),
    kubectlIn(cluster, namespace),
  ];
  const group = `${namespace}.example.com`;
  const first = await writeFolder(`${outputDir}/first`, shopChart(group));
  await helm('install', 'web', first, '--set', `database.password=${PASSWORD}`);
  await kubectl.run(['set', 'image', 'deployment/web', 'web=shop:hotfix']);
  const live = () => kubectl.get('deployment/web', '.spec.replicas} {..image');

  await open('/templates/releases/web');
  await expectCurrentTab(page, 'Bundles');
  await expect(field(page, 'password')).toHaveAttribute('placeholder', 'Hidden, and kept as it is');
  await field(page, 'replicas').fill('3');
  await expect(row(page, 'Deployment', 'web')).toContainText(/kubectl-set[^]*replicas: 3/);
  await expectState(page, 'Deployment', 'web', 'conflict');
  await expect(applyButton(page)).toBeDisabled();
  await button(page, 'Leave').click();
  await applyButton(page).click();
  await expectVerdict(page, 'Applied');
  expect(await live()).toBe('3 shop:hotfix');

  // The next version has no schema, and another CRD.
  const { 'values.schema.json': _, ...next } = shopChart(group, '1.1.0');
  await openFolder(page, 'Chart', await writeFolder(`${outputDir}/next`, next));
  await expect(page.getByText('The plan takes shop from 1.0.0 to 1.1.0.')).toBeVisible();
  const text = await editorText(page);
  expect(text).toBe('database:\n  password: <fieldwork:withheld>\nreplicas: 3\n');
  await paste(page, `${text}legacy: [\n`);
  await expect(page.getByRole('button', { name: /^Correct line/ })).toBeVisible();
  await paste(page, `${text}legacy: false\n`);
  await expectState(page, 'ConfigMap', 'web-old', 'deleted');
  await button(page, 'Take').click();
  await page.getByRole('checkbox', { name: 'Update this CRD' }).check();
  await expectState(page, 'CustomResourceDefinition', `coupons.${group}`, 'configured');
  await expectAccessible(page);
  await applyButton(page).click();
  await expectVerdict(page, 'Applied');

  expect(await live()).toBe('3 shop:1');
  expect(await kubectl.get('secret/web', '.data.password')).toBe(btoa(PASSWORD));
  expect(await kubectl.get(`crd/coupons.${group}`, '..description')).toBe('Since 1.1.0');
  expect(await helm('history', 'web')).toMatch(/^3\s.*deployed\s+shop-1\.1\.0/m);
  expect(await page.content()).not.toContain(PASSWORD);
});

test('an archive is installed in a new namespace, until a hook fails', async ({
  page,
  open,
  cluster,
  namespace,
}, { outputDir }) => {
  const helm = await helmIn(cluster.kubeconfig, namespace);
  await helm('package', await writeFolder(`${outputDir}/chart`, failingChart), '-d', outputDir);
  await open(`/?namespace=${namespace}-new`);
  await drop(page, [`${outputDir}/orders-1.0.0.tgz`]);
  await field(page, 'Release name').fill('orders');
  await page.getByRole('checkbox', { name: `Create the namespace ${namespace}-new` }).check();
  await expectState(page, 'Namespace', `${namespace}-new`, 'created');
  await applyButton(page).click();
  await expectVerdict(page, 'Stopped by the pre-install hook migrate');
  await expect(row(page, 'Job', 'migrate')).toContainText(/DeadlineExceeded|deadline/);
  await expectState(page, 'ConfigMap', 'orders', 'skipped');
  await expectAccessible(page);

  // The failed run has used its revision up, so the chart is rendered again.
  await button(page, 'Preview again').click();
  await expect(region(page, 'Plan')).toContainText('revision 2');
  await expect(applyButton(page)).toBeEnabled();
});

test('a dropped folder’s overlay is chosen, and rendered into the editor', async ({
  page,
  open,
  cluster,
  namespace,
  allowConsoleError,
}, { outputDir }) => {
  allowConsoleError(/(400|422).*overlays/);
  await open('/');
  await drop(page, [await writeFolder(`${outputDir}/shop`, shopOverlays)]);
  await button(page, 'shop/overlays/test').click();
  await expect(region(page, 'Manifest')).toContainText(
    /shop\/overlays\/test\/kustomization.yaml:2.*bsae/,
  );
  await expectAccessible(page);

  await page.getByRole('combobox', { name: 'Overlay' }).selectOption('shop/overlays/prod');
  await expectState(page, 'Service', 'prod-web', 'created');
  await applyButton(page).click();
  await expectVerdict(page, '2 written');
  const kubectl = kubectlIn(cluster, namespace);
  expect(
    await kubectl.run(['diff', '--server-side', '-k', `${outputDir}/shop/overlays/prod`]),
  ).toBe('');
});
