import { parseJson, valueAt, type JsonObject } from '@fieldwork/json';
import { sharedCluster, uniqueName } from '@fieldwork/testbed';
import { expect, test } from 'vitest';
import { previewOnly } from '../src/index.ts';
import { configMap, manager, proxied, proxiedConfigMaps } from './support.ts';

const metadataOf = (object: JsonObject) => object.metadata as { uid: string; name: string };

test('applies, reads, patches, creates and deletes over one connection', async () => {
  const { client, proxy, collection, target } = await proxiedConfigMaps();
  expect(await client.get(target)).toBeUndefined();
  const first = await client.write.apply(target, configMap('a', { k: '1' }), manager);
  const again = await client.write.apply(target, configMap('a', { k: '1' }), manager);
  expect([first.created, again.created]).toEqual([true, false]);
  await client.write.patch(target, { type: 'merge', body: { data: { m: '2' } } }, manager);
  const operations = [{ op: 'remove', path: '/data/k' }];
  await client.write.patch(target, { type: 'json', operations }, manager);
  expect((await client.get(target))?.data).toEqual({ m: '2' });
  expect((await client.write.create(collection, configMap('b'), manager)).created).toBe(true);
  const deletion = { uid: metadataOf(first.object).uid, propagation: 'Background' } as const;
  await expect(client.write.delete(target, { ...deletion, uid: 'other' })).rejects.toMatchObject({
    status: 409,
  });
  await client.write.delete(target, deletion);
  expect(await client.get(target)).toBeUndefined();
  expect(proxy.connections).toBe(1);
});

test('a preview client has no way to write', async () => {
  const { client, collection, target } = await proxiedConfigMaps();
  const { object } = await client.write.apply(target, configMap('a', { k: '1' }), manager);
  const preview = previewOnly(client);
  expect('write' in preview).toBe(false);
  await preview.dryRun.apply(target, configMap('a', { k: '2' }), manager);
  await preview.dryRun.patch(target, { type: 'merge', body: { data: null } }, manager);
  await preview.dryRun.create(collection, configMap('b'), manager);
  await preview.dryRun.delete(target, { uid: metadataOf(object).uid, propagation: 'Foreground' });
  expect((await preview.list(collection, { labelSelector: 'test=yes' })).items).toEqual([object]);
});

test('conflicts carry their causes, and force wins them', async () => {
  const { client, target } = await proxiedConfigMaps();
  await client.write.apply(target, configMap('a', { k: '1' }), { fieldManager: 'other & co' });
  const body = configMap('a', { k: '2' });
  await expect(client.write.apply(target, body, manager)).rejects.toMatchObject({
    status: 409,
    reason: 'Conflict',
    causes: [
      { reason: 'FieldManagerConflict', field: '.data.k', message: 'conflict with "other & co"' },
    ],
  });
  const { object } = await client.write.apply(target, body, { ...manager, force: true });
  expect(object.data).toEqual({ k: '2' });
});

test('a Status without a reason keeps its message', async () => {
  const { client, target } = await proxiedConfigMaps();
  await expect(
    client.dryRun.apply(target, { ...configMap('a'), bogus: 1 }, manager),
  ).rejects.toMatchObject({
    status: 500,
    reason: undefined,
    message: expect.stringContaining('.bogus: field not declared in schema'),
  });
});

test('every character survives an apply, a create and a patch', async () => {
  const { client, collection, target } = await proxiedConfigMaps();
  const points = Array.from({ length: 0x10000 }, (_, point) => point);
  const characters = points
    .filter((p) => p < 0xd800 || p > 0xdfff)
    .map((p) => String.fromCodePoint(p));
  const text = `${characters.join(' ')} 😀 \\ud800`;
  await client.write.apply(target, configMap('a', { text }), manager);
  await client.write.patch(target, { type: 'merge', body: { data: { patched: text } } }, manager);
  await client.write.create(collection, configMap('b', { text }), manager);
  const { items } = await client.list(collection, { labelSelector: 'test=yes' });
  expect(items.map((item) => item.data)).toEqual([{ text, patched: text }, { text }]);
});

test('64-bit integers are exact', async () => {
  const { client, collection } = await proxiedConfigMaps();
  const target = {
    ...collection,
    resource: await client.resolve('apps/v1', 'ControllerRevision'),
    name: 'a',
  };
  const revision = 2n ** 63n - 1n;
  const body = {
    apiVersion: 'apps/v1',
    kind: 'ControllerRevision',
    metadata: { name: 'a' },
    revision,
    data: {},
  };
  await client.write.apply(target, body, manager);
  expect((await client.get(target))?.revision).toBe(revision);
  const stored = await sharedCluster().kubectl([
    'get',
    '-n',
    target.namespace,
    'controllerrevision/a',
    '-ojson',
  ]);
  expect(stored.stdout).toContain('"revision": 9223372036854775807');
});

test('a NetworkPolicy keeps its `from`', async () => {
  const { client, collection } = await proxiedConfigMaps();
  const type = { apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy' };
  const target = {
    ...collection,
    resource: await client.resolve(type.apiVersion, type.kind),
    name: 'a',
  };
  const ingress = [{ from: [{ podSelector: { matchLabels: { app: 'web' } } }] }];
  await client.write.apply(
    target,
    { ...type, metadata: { name: 'a' }, spec: { podSelector: {}, ingress } },
    manager,
  );
  const stored = await sharedCluster().kubectl([
    'get',
    '-n',
    target.namespace,
    'netpol/a',
    '-ojson',
  ]);
  expect(valueAt(parseJson(stored.stdout), ['spec', 'ingress'])).toEqual(ingress);
  expect(valueAt(await client.get(target), ['spec', 'ingress'])).toEqual(ingress);
});

test('warnings arrive with their object', async () => {
  const { client, collection } = await proxiedConfigMaps();
  const target = { ...collection, resource: await client.resolve('v1', 'Service'), name: 'a' };
  const spec = { clusterIP: 'None', sessionAffinity: 'ClientIP', externalName: 'a.test' };
  const body = { apiVersion: 'v1', kind: 'Service', metadata: { name: 'a' }, spec };
  expect((await client.dryRun.apply(target, body, manager)).warnings).toContain(
    'spec.externalName is ignored when spec.type is not "ExternalName"',
  );
});

test('every name that Kubernetes allows reaches its own object', async () => {
  const { client, collection } = await proxiedConfigMaps();
  const resource = await client.resolve('rbac.authorization.k8s.io/v1', 'Role');
  const names = ['system:foo', 'MyRole', 'a b', 'a?b=c', 'a#b', 'a+b&c;d', '李😀', '...', 'a\\b'];
  for (const name of names) {
    const target = { ...collection, resource, name };
    await client.write.apply(
      target,
      { apiVersion: resource.apiVersion, kind: 'Role', metadata: { name } },
      manager,
    );
    expect(metadataOf((await client.get(target))!).name).toBe(name);
  }
});

test('no name, namespace or subresource can lead to another URL', async () => {
  const { client, proxy, target } = await proxiedConfigMaps();
  for (const bad of ['', '.', '..', 'a/b', '../secrets/a', '%2e%2e', '\ud800']) {
    const calls = [
      client.get({ ...target, name: bad }),
      client.get({ ...target, namespace: bad }),
      client.list({ ...target, namespace: bad }),
      client.write.delete({ ...target, name: bad }, { uid: 'a', propagation: 'Background' }),
      client.write.apply(target, configMap('a'), { ...manager, subresource: bad }),
    ];
    await Promise.all(calls.map((call) => expect(call).rejects.toThrow('may not')));
  }
  await expect(client.get({ ...target, namespace: undefined })).rejects.toThrow(
    'needs a namespace',
  );
  expect(proxy.requests).toEqual([]);
});

test('lists in pages, and metadata alone on request', async () => {
  const { client, collection } = await proxiedConfigMaps();
  for (const name of ['a', 'b'])
    await client.write.create(collection, configMap(name, { k: 'v' }), manager);
  const options = { labelSelector: 'test in (yes)', limit: 1, metadataOnly: true };
  const first = await client.list(collection, options);
  const second = await client.list(collection, { ...options, continue: first.continue });
  expect([...first.items, ...second.items]).toEqual(
    ['a', 'b'].map((name) => ({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: expect.objectContaining({ name, managedFields: expect.any(Array) }),
    })),
  );
  expect((await client.list(collection)).continue).toBeUndefined();
});

test('an object of a kind that is no longer served is absent', async () => {
  const { client } = await proxied();
  const resource = { ...(await client.resolve('v1', 'Node')), group: `${uniqueName('gone')}.test` };
  expect(await client.get({ resource, name: 'a' })).toBeUndefined();
});

test('long answers, and a list too long to parse at once, are read whole', async () => {
  const { client, collection, target } = await proxiedConfigMaps();
  const names = ['a', 'b', 'c', 'd', 'e', 'f'];
  const dataOf = (name) => ({ k: `${name.repeat(900_000)}"é😀\n` });
  const written = await Promise.all(
    names.map((name) =>
      client.write.apply({ ...target, name }, configMap(name, dataOf(name)), manager),
    ),
  );
  const objects = written.map(({ object }) => object);
  expect(objects.map(({ data }) => data)).toEqual(names.map(dataOf));
  expect(await Promise.all(names.map((name) => client.get({ ...target, name })))).toEqual(objects);
  expect((await client.list(collection, { labelSelector: 'test=yes' })).items).toEqual(objects);
});
