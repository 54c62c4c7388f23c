import { applyButton, expectState, expectVerdict, kubectlIn } from '../apply/screen.ts';
import { hold, STAGED, writesBinding } from '../apply/staged.ts';
import { expect, expectAccessible, paste, test } from '../support/fixtures.ts';
import { about, button, link, readiness, runInUrl, runRows, tab, undoButton } from './screen.ts';

test('a reload re-attaches to the run, which has gone on', async ({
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
  await expect(page.getByText('Draft saved')).toBeVisible();
  await applyButton(page).click();
  await runInUrl(page);

  await page.reload();
  await expectState(page, 'ConfigMap', 'settings', 'created');
  await expectState(page, 'Deployment', 'web', 'pending');
  await expect(page.getByText('Writing: 1 of 3')).toBeVisible();
  release();
  await expectVerdict(page, '3 written.');
  expect(await kubectlIn(cluster, namespace).get('deployment/web', '.spec.replicas')).toBe('2');

  await button(page, 'Preview again').click();
  await expect(page.getByText('The cluster already matches', { exact: true })).toBeVisible();
  await expect(page).not.toHaveURL(/run=/);
});

test('a run is followed and cancelled from its own page', async ({
  page,
  open,
  serve,
  apiProxy,
}) => {
  await open('/history', await serve(apiProxy.kubeconfig));
  await expect(page.getByText('No runs yet')).toBeVisible();
  await link(page, 'Go to Apply').click();
  await paste(page, STAGED);
  const release = hold(apiProxy, writesBinding);
  await applyButton(page).click();
  await expect(page.getByText('Writing: 1 of 3')).toBeVisible();

  await tab(page, 'History').click();
  await runRows(page).filter({ hasText: 'running' }).getByRole('link').click();
  await expect(page.getByText('Writing: 1 of 3')).toBeVisible();
  await expect(link(page, 'Undo…')).toHaveCount(0);
  await expectAccessible(page);
  const cancelled = page.waitForResponse(/\/cancel$/);
  await button(page, 'Cancel').click();
  await cancelled;
  release();
  await expectVerdict(page, 'Cancelled2 written, 1 skipped.');
  await expect(about(page)).toContainText('Cancelled by');
  await expect(link(page, 'Undo…')).toBeVisible();
});

test('an interrupted run says what was written, what was not and what to check', async ({
  page,
  open,
  serve,
  apiProxy,
  cluster,
  namespace,
  allowConsoleError,
}, info) => {
  allowConsoleError(/net::ERR_/);
  const dataDir = ['--data-dir', info.outputPath('data')];
  const server = await serve(apiProxy.kubeconfig, dataDir);
  await open('/', server);
  await paste(page, STAGED);
  const sent = new Promise<void>((resolve) =>
    hold(apiProxy, (request) => writesBinding(request) && (resolve(), true)),
  );
  await applyButton(page).click();
  const id = await runInUrl(page);
  await sent;
  await server.stop('SIGKILL');
  apiProxy.intercept();

  await open(`/history/${id}`, await serve(apiProxy.kubeconfig, dataDir));
  await expectVerdict(
    page,
    `Written1 objectNot written1 objectMust be checkedRoleBinding ${namespace}/viewers`,
  );
  await expectState(page, 'ConfigMap', 'settings', 'created');
  await expectState(page, 'RoleBinding', 'viewers', 'unknown');
  await expectState(page, 'Deployment', 'web', 'skipped');
  await expect(readiness(page)).toHaveText('The objects that finished are ready');
  await expectAccessible(page);

  await link(page, 'Undo…').click();
  await undoButton(page).click();
  await expectVerdict(page, '1 written');
  expect(await kubectlIn(cluster, namespace).get('configmap/settings', '.kind')).toBe('');
});
