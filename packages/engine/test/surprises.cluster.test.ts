import { uniqueName } from '@fieldwork/testbed';
import { expect, test } from 'vitest';
import { setUp } from './harness.ts';
import { inNamespace, namespaceObject, object, secret } from './objects.ts';

const limitRange = object('v1', 'LimitRange', 'l', {
  spec: { limits: [{ type: 'Container', default: { cpu: '1' } }] },
});
const account = object('v1', 'ServiceAccount', 'runner');
const pod = object('v1', 'Pod', 'p', {
  spec: { serviceAccountName: 'runner', containers: [{ name: 'main', image: 'web:1' }] },
});

test('a key that was applied as stringData is shown to stay when it is dropped', async () => {
  const t = await setUp();
  await t.applyAs('fieldwork', secret('s', { stringData: { a: 'x', b: 'y' } }));
  const { planned } = await t.previewAndApply(secret('s', { stringData: { a: 'x' } }));
  expect(planned.step.ownership.released).toMatchObject([
    { field: '.data.b', fate: 'kept', owners: [] },
  ]);
  expect(Object.keys((await t.get(secret('s'))).data)).toEqual(['a', 'b']);
});

test("a stand-in namespace's LimitRange adds nothing to the preview", async () => {
  const t = await setUp();
  await t.apply([limitRange, account]);
  const name = uniqueName('new');
  const { steps } = await t.plan([inNamespace(name, pod), namespaceObject(name)]);
  expect(steps[0].verification).toBe('stand-in');
  expect(JSON.stringify(steps[0].diff)).not.toContain('cpu');
});

test('a Pod is told of a LimitRange that is written before it', async () => {
  const t = await setUp();
  await t.apply(account);
  const { planned, applied } = await t.previewAndApply([pod, limitRange]);
  expect(planned.step.notices[0].message).toContain('may add resource defaults');
  expect(applied.actions).toEqual(['created', 'created']);
});
