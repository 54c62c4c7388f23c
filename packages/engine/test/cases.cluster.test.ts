import { readFileSync } from 'node:fs';
import { uniqueName } from '@fieldwork/testbed';
import { expect, test } from 'vitest';
import { codesOf, managersOf, setUp } from './harness.ts';
import { configMap, deployment, object, secret } from './objects.ts';

const read = (name) =>
  readFileSync(new URL(`fixtures/cases/${name}.yaml`, import.meta.url), 'utf8');
const lineAt = (text, { location }) => text.split('\n')[location.line - 1].trim();

test('big-integer: exact in the cluster and in the diff', async () => {
  const t = await setUp();
  const { planned } = await t.previewAndApply(read('big-integer'));
  expect(planned.text).toContain('"activeDeadlineSeconds":9007199254740993');
  const { stdout } = await t.kubectl([
    'get',
    'job/big-integer',
    '-o',
    'jsonpath={.spec.activeDeadlineSeconds}',
  ]);
  expect(stdout).toBe('9007199254740993');
  const { step } = await t.plan(
    read('big-integer').replace(': 9007199254740993', ': 9007199254740992'),
  );
  expect(step.changes).toMatchObject([{ before: 9007199254740993n, after: 9007199254740992n }]);
});

test('client-side-leftover: the dropped key is previewed as removed, and is', async () => {
  const t = await setUp();
  const old = configMap('client-side-leftover', { kept: 'here', dropped: 'old' });
  await t.kubectl(['apply', '-f', '-'], old);
  const { planned } = await t.previewAndApply(read('client-side-leftover'));
  expect(planned.step.changes).toContainEqual(
    expect.objectContaining({ type: 'removed', field: '.data.dropped' }),
  );
  const live = await t.get(old);
  expect(live.data).toEqual({ kept: 'here' });
  expect(managersOf(live)).toEqual(['fieldwork']);
});

test('dates-stay-text', async () => {
  const t = await setUp();
  await t.apply(read('dates-stay-text'));
  expect(await t.get(configMap('dates-stay-text'))).toMatchObject({
    metadata: { labels: { released: '2024-03-09' } },
    data: { expires: '2031-01-02T03:04:05Z', opens: '12:30', spaced: '2031-01-02 03:04:05' },
  });
});

test("duplicate-env: bad input, in the server's words, on its line", async () => {
  const t = await setUp();
  const text = read('duplicate-env');
  const { error } = (await t.apply(text)).step;
  expect(error).toMatchObject({
    code: 'invalid',
    message: expect.stringContaining('duplicate entries for key [name="MODE"]'),
  });
  expect(lineAt(text, error.causes[0])).toBe('env:');
  expect(await t.get(deployment('duplicate-env'))).toBeUndefined();
});

test('empty-list-no-op: unchanged, and not written', async () => {
  const t = await setUp();
  const policy = object('networking.k8s.io/v1', 'NetworkPolicy', 'empty-list-no-op');
  await t.apply(read('empty-list-no-op'));
  const before = await t.get(policy);
  expect((await t.apply(read('empty-list-no-op'))).actions).toEqual(['unchanged']);
  expect(await t.get(policy)).toEqual(before);
});

test('exported-object: cleaned, with a notice', async () => {
  const t = await setUp();
  const text = read('exported-object').replace('namespace: default', `namespace: ${t.namespace}`);
  const { step } = await t.apply(text);
  expect([step.action, ...codesOf(step)]).toEqual(['created', 'export-cleaned']);
  expect((await t.get(configMap('exported-object'))).data).toEqual({ colour: 'green' });
  expect((await t.apply(text)).actions).toEqual(['unchanged']);
});

test('list-kinds: a result for each item', async () => {
  const t = await setUp();
  const { steps } = await t.apply(read('list-kinds'));
  expect(steps.map(({ ref, action }) => `${ref.kind} ${action}`)).toEqual([
    'ConfigMap created',
    'ServiceAccount created',
    'ConfigMap created',
  ]);
  expect((await t.get(configMap('list-kinds-c'))).data).toEqual({ from: 'typed-list' });
});

test('new-namespace: previews, and applies in one pass', async () => {
  const t = await setUp();
  const namespace = uniqueName('case');
  const { planned } = await t.previewAndApply(
    read('new-namespace').replaceAll('case-new-namespace', namespace),
  );
  expect(planned.steps.map(({ verification }) => verification)).toEqual(['server', 'stand-in']);
  expect((await t.get(configMap('inside', {}, { namespace }))).data).toEqual({ colour: 'green' });
});

test('octal-file-mode', async () => {
  const t = await setUp();
  await t.apply(read('octal-file-mode'));
  const { volumes } = (await t.get(deployment('octal-file-mode'))).spec.template.spec;
  expect(volumes.map((volume) => (volume.configMap ?? volume.secret).defaultMode)).toEqual([
    420, 256, 493,
  ]);
});

test('scaled-replicas: a conflict; omitted they stay, forced they return', async () => {
  const t = await setUp();
  const text = read('scaled-replicas');
  const replicas = async () => (await t.get(deployment('scaled-replicas'))).spec.replicas;
  await t.apply(text);
  await t.kubectl(['scale', 'deployment/scaled-replicas', '--replicas=5']);
  expect((await t.apply(text)).step.conflicts).toMatchObject([
    { field: '.spec.replicas', owners: [{ manager: 'kubectl', subresource: 'scale' }] },
  ]);
  expect((await t.apply(text.replace('  replicas: 2\n', ''))).summary.ok).toBe(true);
  expect(await replicas()).toBe(5);
  await t.apply(text, { forceConflicts: true });
  expect(await replicas()).toBe(2);
});

test('secret-string-data: stored and owned as data, so a renamed key leaves nothing behind', async () => {
  const t = await setUp();
  const text = read('secret-string-data');
  await t.apply(text);
  expect((await t.apply(text)).actions).toEqual(['unchanged']);
  await t.apply(text.replace('  phrase:', '  renamed:'));
  expect((await t.get(secret('secret-string-data'))).data).toEqual({
    renamed: 'bWFkZS11cC1uZXctdmFsdWU=',
  });
});

test('yes-no-booleans: read as kubectl does, with a warning and a fix', async () => {
  const t = await setUp();
  const text = read('yes-no-booleans');
  const { steps, diagnostics } = await t.apply(text, { continueOnError: true });
  expect(await t.get(object('v1', 'ServiceAccount', 'yes-no-booleans'))).toMatchObject({
    automountServiceAccountToken: false,
    metadata: { annotations: { quoted: 'no', true: 'key' } },
  });
  expect(steps[1].error.message).toContain('.data.country: expected string');
  expect(lineAt(text, steps[1].error.causes[0])).toBe('country: NO');
  expect(diagnostics.filter(({ fix }) => fix).map((d) => lineAt(text, d))).toEqual([
    'on: key',
    'country: NO',
  ]);
});
