import { lacksPostgres, sharedCluster, startPostgres } from '@fieldwork/testbed';
import { expect, onTestFinished, test, vi } from 'vitest';
import {
  actionsOf,
  configMap,
  configMapNames,
  deployment,
  holdingProxy,
  serve,
} from './support.ts';

test.skipIf(await lacksPostgres())(
  'a run that loses its database writes no more, and still says what it wrote',
  async () => {
    vi.stubEnv('FIELDWORK_SECRET_KEY', 'a key for the test of a database outage');
    onTestFinished(() => void vi.unstubAllEnvs());
    const postgres = await startPostgres();
    onTestFinished(() => postgres.stop());
    const cluster = sharedCluster();
    const namespace = await cluster.namespace();
    const proxy = await holdingProxy(cluster, ({ url }) => url.includes('configmaps'));
    const config = { database: { url: await postgres.database() } };
    const server = await serve(proxy.kubeconfig, { config });
    const body = { namespace, manifest: `${deployment()}---\n${configMap('settings')}` };

    const applying = server.apply(body);
    await proxy.holding;
    await postgres.halt();
    proxy.release();
    const events = await applying;
    expect(actionsOf(events)).toEqual({ settings: 'created', web: 'failed' });
    expect(events.find(({ error }) => error)).toMatchObject({
      written: 'no',
      error: { code: 'journal' },
    });
    expect(events.slice(-2)).toMatchObject([
      { code: 'history-incomplete' },
      { type: 'summary', ok: false, unknown: [] },
    ]);
    expect(await configMapNames(cluster, namespace)).toEqual(['settings']);

    const expected = { settings: 'unchanged', web: 'created' };
    expect(actionsOf(await server.plan(body))).toEqual(expected);
    await postgres.restart();
    expect(actionsOf(await server.apply(body))).toEqual(expected);
  },
);
