import { startTestCluster } from '@fieldwork/testbed';
import { configMap, deployment, documents } from '../apply/manifests.ts';
import { expectVerdict, kubectlIn, row } from '../apply/screen.ts';
import { expect, expectAccessible, test } from '../support/fixtures.ts';
import { controllerOf } from './rollouts.ts';
import { applyOnPage, link, readiness, undoButton } from './screen.ts';

test('a rollout turns ready, and the next one fails and is undone', async ({
  page,
  open,
  serve,
}) => {
  // A cluster without the controller manager, which would write over these statuses.
  const cluster = await startTestCluster();
  try {
    const controller = controllerOf(cluster, 'default', 'web');
    const web = row(page, 'Deployment', 'web');
    await open('/?namespace=default', await serve(cluster.kubeconfig));
    await applyOnPage(page, documents(configMap('settings'), deployment('web')), 2);
    await expect(readiness(page)).toHaveText('Waiting for 1 object1 progressing, 1 ready.');
    await expect(web).toHaveAttribute('data-readiness', 'progressing');
    await controller.succeed(2);
    await expect(web).toHaveAttribute('data-readiness', 'ready');
    await expect(readiness(page)).toHaveText('Everything is ready');
    await expectAccessible(page);

    await controller.warn('FailedCreate', 'exceeded quota: <b>pods</b>');
    const id = await applyOnPage(page, deployment('web', { image: 'web:broken' }), 1);
    await controller.giveUp();
    await expect(web).toHaveAttribute('data-readiness', 'failed');
    await expect(web).toContainText('ProgressDeadlineExceeded');
    await expect(web.getByRole('table', { name: 'Recent Events' })).toContainText(
      'FailedCreate ×3exceeded quota: <b>pods</b>',
    );
    await expectAccessible(page);

    await link(page, `run ${id}`).click();
    await expect(page).toHaveURL(/\/history\//);
    await expect(readiness(page)).toContainText('1 object failed to get ready');
    await link(page, 'Undo this run…').click();
    await undoButton(page).click();
    await expectVerdict(page, '1 written.');
    const image = '.spec.template.spec.containers[0].image';
    expect(await kubectlIn(cluster, 'default').get('deployment/web', image)).toBe('web:1');
    await controller.succeed(2);
    await expect(readiness(page)).toHaveText('Everything is ready');
  } finally {
    await page.goto('about:blank');
    await cluster.stop();
  }
});

test('the sandbox says why its workloads stay progressing', async ({ page, open }) => {
  await open();
  await applyOnPage(page, deployment('web'), 1);
  await expect(readiness(page)).toContainText('The sandbox runs no Pods');
});
