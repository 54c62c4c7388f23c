import { expect, test } from 'vitest';
import { codesOf, isWrite, setUp } from './harness.ts';
import { configMap, deployment, service } from './objects.ts';

const clientSide = (t, objects, ...flags) => t.kubectl(['apply', ...flags, '-f', '-'], objects);
const managers = (live) =>
  live.metadata.managedFields
    .filter((e) => !e.subresource)
    .map((e) => `${e.manager} ${e.operation}`)
    .sort();

test("the preview shows what adoption deletes and resets, and the result is kubectl's", async () => {
  const [t, oracle] = [await setUp(), await setUp()];
  const env = [
    { name: 'KEPT', value: '1' },
    { name: 'DROPPED', value: '2' },
  ];
  for (const each of [t, oracle]) {
    await clientSide(each, deployment('web', { replicas: 3, container: { env } }));
    await each.updateAs('other', deployment('web'), { metadata: { labels: { theirs: 'x' } } });
  }
  const mine = deployment('web', { image: 'web:2', container: { env: env.slice(0, 1) } });
  const { planned, applied } = await t.previewAndApply(mine);
  expect(planned.step).toMatchObject({
    action: 'configured',
    verification: 'predicted',
    conflicts: [],
  });
  expect(codesOf(planned.step)).toEqual(['adoption']);
  expect(planned.step.changes.map(({ type, path }) => `${type} ${path.at(-1)}`).sort()).toEqual([
    'changed f:image',
    'changed f:replicas',
    'removed f:kubectl.kubernetes.io/last-applied-configuration',
    'removed k:{"name":"DROPPED"}',
  ]);
  expect(planned.step.ownership.released).toContainEqual(
    expect.objectContaining({ field: '.spec.replicas', fate: 'default', value: 1 }),
  );
  expect(applied.step.action).toBe('configured');

  await oracle.kubectl(
    ['apply', '--server-side', '--force-conflicts', '--field-manager=fieldwork', '-f', '-'],
    mine,
  );
  const [ours, theirs] = [await t.get(mine), await oracle.get(mine)];
  expect(ours.spec).toEqual(theirs.spec);
  expect(ours.metadata.labels).toEqual({ theirs: 'x' });
  expect(managers(ours)).toEqual(managers(theirs));
  expect((await t.plan(mine)).step).toMatchObject({ action: 'unchanged', verification: 'server' });
});

test('a Service keeps its address and ports', async () => {
  const t = await setUp();
  const mine = service('s', { type: 'NodePort' });
  await clientSide(t, mine);
  const { spec } = await t.get(mine);
  const { applied } = await t.previewAndApply(mine);
  expect(applied.step).toMatchObject({
    action: 'configured',
    ownership: { released: [{ fate: 'deleted' }] },
  });
  expect((await t.get(mine)).spec).toEqual(spec);
});

test("other managers' fields still conflict, and so do a controller's that applies client-side", async () => {
  const t = await setUp();
  await clientSide(t, configMap('edited', { a: '1', b: '1' }));
  await t.updateAs('other', configMap('edited'), { data: { b: 'theirs' } });
  await clientSide(t, configMap('synced', { a: '1' }), '--field-manager=argocd-controller');
  const { steps } = await t.apply([
    configMap('edited', { a: '2', b: '2' }),
    configMap('synced', { a: '2' }),
  ]);
  expect(
    steps.map(({ conflicts }) => conflicts.map((c) => `${c.field} ${c.owners[0].manager}`)),
  ).toEqual([['.data.b other'], ['.data.a argocd-controller']]);
});

test('interrupted between its writes, it says so, and applying again finishes it', async () => {
  const t = await setUp({ proxied: true });
  await clientSide(t, configMap('c', { kept: '1', dropped: '2' }));
  t.proxy.intercept((request, { respond }) => {
    if (isWrite(request) && request.headers['content-type'].includes('apply-patch'))
      respond({ status: 403, body: 'no' });
  });
  const { step, writes } = await t.apply(configMap('c', { kept: '1' }));
  expect(step).toMatchObject({
    action: 'failed',
    written: 'partly',
    error: { message: expect.stringContaining('change of owners') },
  });
  expect(writes.map((w) => `${w.intent.verb} ${w.outcome.landed}`)).toEqual([
    'set-owners yes',
    'apply no',
  ]);
  t.proxy.intercept();
  await t.apply(configMap('c', { kept: '1' }));
  expect((await t.get(configMap('c'))).data).toEqual({ kept: '1' });
});

test('no value is written if the real dry run is not what was predicted', async () => {
  const t = await setUp({ proxied: true });
  await clientSide(t, configMap('c', { a: '1' }));
  t.proxy.intercept(async (request, { forward }) => {
    if (isWrite(request))
      await forward().then(() => t.applyAs('fieldwork', configMap('c', { a: '1', late: 'x' })));
  });
  expect((await t.apply(configMap('c', { a: '2' }))).step).toMatchObject({
    action: 'failed',
    error: { code: 'mispredicted' },
  });
  expect((await t.get(configMap('c'))).data).toEqual({ a: '1', late: 'x' });
});

test('a field dropped from a list item with a defaulted key is previewed as reset', async () => {
  const t = await setUp();
  await clientSide(t, service('s', { ports: [{ name: 'p81', port: 81, targetPort: 8080 }] }));
  const { planned, applied } = await t.previewAndApply(
    service('s', { ports: [{ name: 'p81', port: 81 }] }),
  );
  expect(planned.step.changes).toContainEqual(expect.objectContaining({ before: 8080, after: 81 }));
  expect(applied.actions).toEqual(['configured']);
});
