import { expect, expectAccessible, paste, test } from '../support/fixtures.ts';
import { configMap } from './manifests.ts';
import { applyButton, expectState, expectVerdict, kubectlIn, row } from './screen.ts';
import { hold, STAGED, writesBinding } from './staged.ts';

test('after a failure midway, just the unfinished objects are retried', async ({
  page,
  open,
  serve,
  apiProxy,
  cluster,
  namespace,
}) => {
  await open('/', await serve(apiProxy.kubeconfig));
  await paste(page, STAGED);
  apiProxy.intercept((request, { respond }) => {
    const body = JSON.stringify({ kind: 'Status', code: 403, message: 'frozen for the weekend' });
    if (writesBinding(request))
      respond({ status: 403, headers: { 'content-type': 'application/json' }, body });
  });
  await applyButton(page).click();
  await expectVerdict(page, '1 written, 1 failed, 1 skipped.');
  await expectState(page, 'ConfigMap', 'settings', 'created');
  await expect(row(page, 'RoleBinding', 'viewers')).toContainText('frozen for the weekend');
  await expectState(page, 'Deployment', 'web', 'skipped');
  await expectAccessible(page);

  apiProxy.intercept();
  await page.getByRole('button', { name: 'Retry just those 2' }).click();
  await expect(applyButton(page)).toHaveAccessibleName(/^Apply 2 changes/);
  await expect(page.getByRole('article')).toHaveCount(2);
  await applyButton(page).click();
  await expectVerdict(page, '2 written.');
  expect(await kubectlIn(cluster, namespace).get('deployment/web', '.spec.replicas')).toBe('2');
});

test('results arrive live, outlast a visit to another tab, and can be cancelled', async ({
  page,
  open,
  serve,
  apiProxy,
  cluster,
  namespace,
}) => {
  await open('/', await serve(apiProxy.kubeconfig));
  await paste(page, STAGED);
  const release = hold(apiProxy, writesBinding);
  await applyButton(page).click();
  await expectState(page, 'ConfigMap', 'settings', 'created');
  await expect(page.getByText('Writing: 1 of 3')).toBeVisible();
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Ownership' }).click();
  await expect(page.getByText('Writing: 1 of 3')).toHaveCount(0);
  await page.getByRole('link', { name: 'Apply', exact: true }).click();
  const cancelled = page.waitForResponse(/\/cancel$/);
  await page.getByRole('button', { name: 'Cancel' }).click();
  await cancelled;
  release();
  await expectVerdict(page, 'Cancelled2 written, 1 skipped.');
  expect(await kubectlIn(cluster, namespace).get('deployment/web', '.kind')).toBe('');
});

test('an object that changed since its preview is stale, and untouched', async ({
  page,
  open,
  cluster,
  namespace,
}) => {
  const kubectl = kubectlIn(cluster, namespace);
  await kubectl.apply(configMap('settings', { colour: 'blue' }));
  await open();
  await paste(page, configMap('settings', { colour: 'green' }));
  await expect(applyButton(page)).toBeEnabled();
  await kubectl.apply(configMap('settings', { colour: 'red' }));
  await applyButton(page).click();
  await expectVerdict(page, 'Nothing was written');
  await expectState(page, 'ConfigMap', 'settings', 'stale');
  expect(await kubectl.get('configmap/settings', '.data.colour')).toBe('red');

  await page.getByRole('button', { name: 'Retry just that one' }).click();
  await expect(applyButton(page)).toBeEnabled();
  await expect(page.locator('[data-side=before]')).toContainText('colour: red');
});

test('a run whose stream is cut says what is unknown', async ({
  page,
  open,
  serve,
  apiProxy,
  allowConsoleError,
}) => {
  allowConsoleError(/net::ERR_/);
  const server = await serve(apiProxy.kubeconfig);
  await open('/', server);
  await paste(page, STAGED);
  hold(apiProxy, writesBinding);
  await applyButton(page).click();
  await expectState(page, 'ConfigMap', 'settings', 'created');
  await server.stop('SIGKILL');
  await expectVerdict(page, 'The connection was lost before the run ended1 written, 2 unknown.');

  await page.getByRole('button', { name: 'Preview again' }).click();
  await expect(page.getByRole('alert').filter({ hasText: 'Cannot reach Fieldwork' })).toBeVisible();
  await expect(applyButton(page)).toBeDisabled();
});

test('a plan that is cut short cannot be applied', async ({
  page,
  open,
  serve,
  apiProxy,
  allowConsoleError,
}) => {
  allowConsoleError(/net::ERR_/);
  const server = await serve(apiProxy.kubeconfig);
  await open('/', server);
  hold(apiProxy, ({ url }) => url.includes('/deployments/web'));
  await paste(page, STAGED);
  await expectState(page, 'ConfigMap', 'settings', 'created');
  await expect(applyButton(page)).toBeDisabled();
  await server.stop('SIGKILL');
  await expect(page.getByText('The preview was cut short')).toBeVisible();
  await expectState(page, 'Deployment', 'web', 'unchecked');
  await expect(applyButton(page)).toBeDisabled();
});
