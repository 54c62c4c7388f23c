import { stringAt } from '@fieldwork/json';
import { uniqueName } from '@fieldwork/testbed';
import { expect, onTestFinished, test, vi } from 'vitest';
import { configMap, defineGoose, manager, proxiedConfigMaps } from './support.ts';

async function watching(apiVersion = 'v1', kind = 'ConfigMap') {
  const context = await proxiedConfigMaps();
  const { client, direct } = context;
  const resource = await vi.waitFor(() => direct.resolve(apiVersion, kind), { timeout: 60_000 });
  const collection = { ...context.collection, resource };
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const stream = client.watch(collection, { labelSelector: 'test=yes', signal: stop.signal });
  const events = stream[Symbol.asyncIterator]();
  async function next(count = 1) {
    const seen = [];
    while (seen.length < count) {
      const { value } = await events.next();
      seen.push(`${value.type} ${stringAt(value.object, 'metadata', 'name') ?? ''}`.trim());
    }
    return seen;
  }
  async function put(name: string, text = '') {
    const target = { ...collection, name };
    const body = { ...configMap(name, { text }), apiVersion, kind };
    const { object } = await direct.write.apply(target, body, manager);
    const uid = stringAt(object, 'metadata', 'uid')!;
    return () => direct.write.delete(target, { uid, propagation: 'Background' });
  }
  return { ...context, stop, next, put };
}

test('gives the state, then each change, until aborted', async () => {
  const { next, put, stop } = await watching();
  const remove = await put('a');
  expect(await next(2)).toEqual(['changed a', 'synced']);
  await put('b', '李\u2028\n'.repeat(50_000));
  await remove();
  expect(await next(2)).toEqual(['changed b', 'deleted a']);
  const pending = next();
  stop.abort('enough');
  await expect(pending).rejects.toBe('enough');
});

test('resumes after resets and a cut event, with nothing lost or repeated', async () => {
  const { next, put, proxy } = await watching();
  expect(await next()).toEqual(['synced']);
  let resetLatest = () => {};
  let count = 0;
  proxy.intercept((_, { reset, respond }) => {
    resetLatest = reset;
    count++;
    if (count === 2) reset();
    if (count === 3)
      respond({ body: '{"type":"DELETED","object":{"metadata":{}}}\n', truncate: true });
  });
  await put('a');
  expect(await next()).toEqual(['changed a']);
  resetLatest();
  await put('b');
  expect(await next()).toEqual(['changed b']);
  expect(proxy.requests.map(({ url }) => url.includes('watch=true'))).toEqual([
    false,
    true,
    true,
    true,
    true,
  ]);
});

test('lists anew when its version has expired, and reports what went meanwhile', async () => {
  const group = `${uniqueName('kube')}.test`;
  await defineGoose(group);
  const { next, put, proxy } = await watching(`${group}/v1`, 'Goose');
  const remove = await put('a');
  expect(await next(2)).toEqual(['changed a', 'synced']);
  await remove();
  await put('b');
  // This version is older than the kind, so the real server declares it expired.
  proxy.intercept((request) => {
    request.url = request.url.replace(/resourceVersion=\d+/, 'resourceVersion=1');
    proxy.intercept();
  });
  expect(await next(3)).toEqual(['deleted a', 'changed b', 'synced']);
  await put('c');
  expect(await next()).toEqual(['changed c']);
});

test('ends with the refusal when access is lost', async () => {
  const { next, proxy } = await watching();
  await next();
  proxy.intercept((_, { respond }) => respond({ status: 403 }));
  await expect(next()).rejects.toMatchObject({ status: 403 });
});

test('ends when its cluster is closed', async () => {
  const { next, put, cluster } = await watching();
  await next();
  await put('a');
  await next();
  cluster.close();
  await expect(next()).rejects.toMatchObject({ name: 'ConnectionError' });
});
