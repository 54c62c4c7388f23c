import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { kindListSchema, sessionSchema, streamEventSchema } from '@fieldwork/api';
import { sharedCluster } from '@fieldwork/testbed';
import { expect, onTestFinished, test, vi } from 'vitest';
import {
  actionsOf,
  allEvents,
  CLUSTER,
  configMap,
  configMapNames,
  configMaps,
  deployment,
  holdingProxy,
  serve,
  tempFolder,
} from './support.ts';

const cluster = sharedCluster();

test('a plan writes and records nothing, and its fingerprints bind the apply', async () => {
  const server = await serve(cluster.kubeconfig);
  const namespace = await cluster.namespace();
  const planned = await server.plan({ manifest: configMap('a'), namespace });
  for (const event of planned) streamEventSchema.parse(event);
  expect(await configMapNames(cluster, namespace)).toEqual([]);
  expect(await server.get('/runs')).toEqual({ runs: [] });

  const { id, fingerprint } = planned.find((event) => event.type === 'object');
  const options = { namespace, fingerprints: { [id]: fingerprint } };
  const edited = await server.apply({ manifest: configMap('a', { key: 'other' }), ...options });
  expect(actionsOf(edited)).toEqual({ a: 'stale' });

  await server.stop();
  const restarted = await serve(cluster.kubeconfig, { dataDir: server.dataDir });
  const applied = await restarted.apply({ manifest: configMap('a'), ...options });
  expect(actionsOf(applied)).toEqual({ a: 'created' });
  expect(applied.at(-1)).toMatchObject({ type: 'summary', ok: true });
});

test('64-bit integers stay exact in the stream and in its replay', async () => {
  const server = await serve(cluster.kubeconfig);
  const manifest = `${deployment()}      terminationGracePeriodSeconds: 9007199254740993\n`;
  const events = await server.apply({ manifest, namespace: await cluster.namespace() });
  const { spec } = events.find((event) => event.type === 'object').diff.after.spec.template;
  expect(spec.terminationGracePeriodSeconds).toBe(9007199254740993n);
  expect(await server.events(`/runs/${events[0].run}/events`)).toEqual(events);
});

test.each([
  ['unreadable', 'a: [', 422, 'invalid-manifest'],
  ['of another group', deployment(), 403, 'not-allowed'],
])('a manifest that is %s is refused with its line', async (_, manifest, status, code) => {
  const server = await serve(cluster.kubeconfig, { config: { allowedGroups: ['core'] } });
  const body = { manifest, allowGroups: ['apps', 'core'] };
  const response = await server.request(`${CLUSTER}/apply`, { body });
  const diagnostics = [{ location: { line: 1 } }];
  expect(await response.json()).toMatchObject({ status, code, diagnostics });
  expect(await server.get('/runs')).toEqual({ runs: [] });
});

test('a result arrives while a later write is held, and the run outlives its client', async () => {
  const proxy = await holdingProxy(cluster, ({ url }) => url.includes('/deployments/'));
  const server = await serve(proxy.kubeconfig);
  const client = new AbortController();
  const body = {
    manifest: `${deployment()}---\n${configMap('a')}`,
    namespace: await cluster.namespace(),
  };
  let run;
  for await (const event of await server.stream(`${CLUSTER}/apply`, {
    body,
    signal: client.signal,
  })) {
    run ??= event.run;
    if (event.type === 'object') break;
  }
  await proxy.holding;
  client.abort();
  expect(await server.get(`/runs/${run}`)).toMatchObject({ status: 'running', changed: 1 });

  const following = await server.stream(`/runs/${run}/events`);
  proxy.release();
  expect(actionsOf(await allEvents(following))).toEqual({ a: 'created', web: 'created' });
  expect(await server.get(`/runs/${run}`)).toMatchObject({ status: 'succeeded', changed: 2 });
});

test('cancelling lets writes in flight finish, and skips the rest', async () => {
  const proxy = await holdingProxy(cluster, () => true);
  const server = await serve(proxy.kubeconfig);
  const namespace = await cluster.namespace();
  const applying = server.apply({ manifest: `${deployment()}---\n${configMap('a')}`, namespace });
  await proxy.holding;
  const [{ id }] = (await server.get('/runs')).runs;
  expect((await server.request(`/runs/${id}/cancel`, { method: 'POST' })).status).toBe(202);
  proxy.release();
  const events = await applying;
  expect(actionsOf(events)).toEqual({ a: 'created', web: 'skipped' });
  expect(events.at(-1).stopped).toBe('cancelled');
  expect((await server.get(`/runs/${id}`)).status).toBe('cancelled');
});

test('stopping the server lets a run finish', async () => {
  const proxy = await holdingProxy(cluster, () => true);
  const server = await serve(proxy.kubeconfig);
  const namespace = await cluster.namespace();
  const applying = server.apply({ manifest: configMaps(40), namespace });
  await proxy.holding;
  const stopping = server.stop();
  await expect(fetch(`${server.origin}/healthz`)).rejects.toThrow('fetch failed');
  proxy.release();
  expect((await applying).at(-1)).toMatchObject({ ok: true, counts: { created: 40 } });
  await stopping;
});

test('a plan stops when its client leaves', async () => {
  const proxy = await cluster.proxy();
  onTestFinished(() => proxy.close());
  const server = await serve(proxy.kubeconfig);
  const client = new AbortController();
  const dryRuns = () => proxy.requests.filter(({ url }) => url.includes('dryRun')).length;
  proxy.delay(100);
  const body = { manifest: configMaps(400), namespace: await cluster.namespace() };
  await server.request(`${CLUSTER}/plan`, { body, signal: client.signal });
  await vi.waitUntil(dryRuns, { timeout: 30_000 });
  client.abort();
  await server.apply({ ...body, manifest: configMap('later') });
  const settled = dryRuns();
  await server.get(`${CLUSTER}/identity`);
  expect(dryRuns()).toBe(settled);
  expect(settled).toBeLessThan(400);
});

test('the pickers work for a context with a slash, whose user may not list namespaces', async () => {
  const user = await cluster.user([]);
  const name = 'arn:aws:eks:eu-west-1:1:cluster/prod';
  const config = JSON.parse(await readFile(user.kubeconfig, 'utf8'));
  config.contexts[0].name = name;
  const file = join(await tempFolder(), 'kubeconfig');
  await writeFile(file, JSON.stringify(config));

  const server = await serve(file);
  const base = `/clusters/${encodeURIComponent(name)}`;
  expect(sessionSchema.parse(await server.get('/session')).currentCluster).toBe(name);
  expect((await server.get(`${base}/identity`)).username).toBe(user.username);
  expect(await server.get(`${base}/namespaces`)).toEqual({ names: ['default'], complete: false });
  const { kinds } = kindListSchema.parse(await server.get(`${base}/kinds`));
  expect(kinds.find(({ kind }) => kind === 'Deployment').subresources).toContain('scale');
});

test('schemas are revalidated by their hash', async () => {
  const server = await serve(cluster.kubeconfig);
  const path = `${CLUSTER}/schemas?apiVersion=apps/v1`;
  const first = await server.request(path);
  expect((await first.json()).schemas).toHaveProperty(['io.k8s.api.apps.v1.Deployment']);
  const headers = { 'if-none-match': first.headers.get('etag'), 'cache-control': 'max-age=0' };
  expect((await server.request(path, { headers })).status).toBe(304);
  expect(await server.get(`${CLUSTER}/schemas?apiVersion=no/v1`)).toEqual({
    hash: '',
    schemas: {},
  });
});

test("the cluster's 401 is not mistaken for ours", async () => {
  const proxy = await cluster.proxy();
  onTestFinished(() => proxy.close());
  proxy.intercept((_, { respond }) => respond({ status: 401, body: 'token expired' }));
  expect(await (await serve(proxy.kubeconfig)).get(`${CLUSTER}/identity`)).toMatchObject({
    status: 502,
    code: 'cluster-unauthorized',
    detail: expect.stringContaining('token expired'),
  });
});
