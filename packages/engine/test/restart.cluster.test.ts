import { expect, test } from 'vitest';
import { engineOn, managersOf, setUp } from './harness.ts';
import { configMap, deployment, secret } from './objects.ts';

const STAMP = 'kubectl.kubernetes.io/restartedAt';
const RESTART = { restart: ['deployment/web'] };

const env = (value) => configMap('env', { a: value });
const web = (options = {}) =>
  deployment('web', { container: { envFrom: [{ configMapRef: { name: 'env' } }] }, ...options });
const annotationsOf = async (t) => (await t.get(web())).spec.template.metadata.annotations;
const entryOf = (object, manager, operation) =>
  object.metadata.managedFields.find((e) => e.manager === manager && e.operation === operation);

async function started(options = {}) {
  const t = await setUp();
  await t.apply([env('1'), web()], options);
  return t;
}

test.each([
  ['in a step of its own', [env('2')]],
  ['in the step that the manifest has for it', [env('2'), web()]],
  ['beside a change outside its template', [web({ minReadySeconds: 1 }), env('2')]],
])('a workload is restarted %s, after its values and once only', async (_, manifest) => {
  const t = await started();
  const { planned, applied } = await t.previewAndApply(manifest, RESTART);
  expect(applied.results).toEqual({
    'ConfigMap/env': 'configured',
    'Deployment/web': 'configured',
  });
  expect(applied.steps.flatMap((step) => step.notices)).toEqual([]);
  expect(planned.text).toContain('(assigned when applied)');
  expect(applied.writes[0].intent.ref.kind).toBe('ConfigMap');

  const { [STAMP]: time } = await annotationsOf(t);
  expect(Math.abs(Date.parse(time) - Date.now())).toBeLessThan(600_000);
  expect(managersOf(await t.get(web()), 'f:spec', 'f:selector')).toEqual(['fieldwork']);
  const again = await t.apply([env('2'), web({ minReadySeconds: 2 })]);
  expect(again.steps[1].changes.map(({ field }) => field)).toEqual(['.spec.minReadySeconds']);
  expect(await annotationsOf(t)).toEqual({ [STAMP]: time });
});

test('its fingerprint holds no time, and a second restart makes the first plan stale', async () => {
  const t = await started();
  const { fingerprints } = await t.plan(env('1'), RESTART);
  const now = Date.now;
  Date.now = () => now() + 5000;
  const later = await t.plan(env('1'), RESTART).finally(() => (Date.now = now));
  expect(later.fingerprints).toEqual(fingerprints);

  await t.apply(env('1'), { ...RESTART, fingerprints });
  const first = await annotationsOf(t);
  const repeated = await t.apply(env('1'), { ...RESTART, fingerprints });
  expect(repeated.results['Deployment/web']).toBe('stale');
  await t.apply(env('1'), RESTART);
  expect(await annotationsOf(t)).not.toEqual(first);
});

test('it takes turns with kubectl, and leaves every applier its fields', async () => {
  const t = await setUp();
  const theirs = entryOf(await t.applyAs('helm', web()), 'helm', 'Apply');
  await t.kubectl(['rollout', 'restart', 'deployment/web']);
  const byKubectl = await annotationsOf(t);
  const { applied } = await t.previewAndApply(env('2'), RESTART);
  expect(applied.summary.ok).toBe(true);
  expect(Object.keys(await annotationsOf(t))).toEqual([STAMP]);
  expect(await annotationsOf(t)).not.toEqual(byKubectl);
  expect(entryOf(await t.get(web()), 'helm', 'Apply')).toEqual(theirs);
});

test('an annotation that a manifest states stays with that manifest', async () => {
  const t = await setUp();
  const exported = web();
  exported.spec.template.metadata.annotations = { [STAMP]: '2020-01-01T00:00:00Z' };
  await t.apply([env('1'), exported]);
  await t.previewAndApply([env('2'), exported], RESTART);
  expect(await annotationsOf(t)).toEqual({
    [STAMP]: '2020-01-01T00:00:00Z',
    'fieldwork/restartedAt': expect.any(String),
  });
  expect((await t.plan(exported)).actions).toEqual(['unchanged']);
});

test('a workload that gets new Pods anyway is not rolled twice', async () => {
  const t = await started();
  const { applied } = await t.previewAndApply([env('2'), web({ image: 'web:2' })], RESTART);
  expect(applied.landed.map(({ intent }) => intent.verb)).toEqual(['apply', 'apply']);
  expect(await annotationsOf(t)).toBeUndefined();
});

test('it follows a migration from client-side apply', async () => {
  const t = await setUp();
  await t.kubectl(['apply', '-f', '-'], web());
  const { applied } = await t.previewAndApply([env('2'), web()], RESTART);
  expect(applied.summary.ok).toBe(true);
  expect(await annotationsOf(t)).toHaveProperty([STAMP]);
});

test('it is held back by a value that it reads and that was not written, and by no other', async () => {
  const t = await started();
  const options = { ...RESTART, continueOnError: true };
  const held = await t.apply({ ...env('2'), bogus: true }, options);
  expect(held.steps[1]).toMatchObject({
    action: 'skipped',
    reason: `Not restarted, because ${t.namespace}/configmap/env, which it reads, was not written.`,
  });
  expect(await annotationsOf(t)).toBeUndefined();

  const only = [`${t.namespace}/configmap/env`, held.steps[1].id, `${t.namespace}/secret/other`];
  const done = await t.apply([env('2'), secret('other', { bogus: true })], { ...options, only });
  expect(done.actions).toEqual(['configured', 'failed', 'configured']);
});

test('it makes the workload no member of the bundle, and keeps no member from being pruned', async () => {
  const t = await started();
  await t.previewAndApply(env('2'), { ...RESTART, bundle: 'values' });
  expect((await t.get(web())).metadata.labels).toBeUndefined();
  const pruned = await t.apply(env('2'), { bundle: 'values', prune: true });
  expect(pruned.results).toEqual({ 'ConfigMap/env': 'unchanged' });

  await t.apply([configMap('kept', {}), web()], { bundle: 'app' });
  await t.apply(configMap('other', {}), { ...RESTART, fieldManager: 'someone' });
  const plan = await t.plan(configMap('kept', {}), { ...RESTART, bundle: 'app', prune: true });
  expect(plan.results['Deployment/web']).toBe('deleted');
  expect(plan.diagnostics).toMatchObject([{ code: 'not-restarted' }]);
});

test('an undo puts the values back first, and then rolls the Pods again', async () => {
  const t = await started();
  const undone = await t.undo(await t.apply(env('2'), RESTART));
  expect(undone.summary.ok).toBe(true);
  expect(undone.writes[0].intent.ref.kind).toBe('ConfigMap');
  expect(undone.planned.consequences).toMatchObject([{ code: 'restarts', pods: 1 }]);
  expect(await annotationsOf(t)).toBeUndefined();
  expect(entryOf(await t.get(web()), 'fieldwork', 'Update')).toBeUndefined();
});

test('it passes the guards, and is waited for', async () => {
  const t = await started();
  const seen = new Set();
  const guard = (step, evaluate) => (seen.add(step.ref.kind), evaluate());
  const engine = await engineOn(t.cluster.kubeconfig, t.namespace, { guards: [guard] });
  const { summary } = await engine.apply(env('2'), { ...RESTART, wait: true, timeoutSeconds: 0.5 });
  expect([...seen]).toContain('Deployment');
  expect(summary).toMatchObject({ ok: false, readiness: { timedOut: true } });
});

test('a workload that is missing or paused stops the whole run', async () => {
  const t = await setUp();
  await t.apply(web({ paused: true }));
  const { steps } = await t.apply(env('1'), { restart: ['deploy/web', 'sts/db'] });
  expect(steps.map(({ action, error }) => error?.message ?? action)).toEqual([
    'skipped',
    'It is paused, so it cannot be restarted. Resume it first.',
    'It does not exist, so it cannot be restarted.',
  ]);
});

test.each([
  [{ restart: ['web'] }, 'expected KIND/NAME'],
  [{ restart: ['deployment/..'] }, 'expected KIND/NAME'],
  [{ restart: ['job/web'] }, 'only a Deployment, StatefulSet or DaemonSet'],
  [{ ...RESTART, subresource: 'status' }, 'cannot restart anything'],
  [{ ...RESTART, allowGroups: ['core'] }, 'not allowed here'],
  [
    { restart: ['b/deployment/web'], namespace: 'a', enforceNamespace: true },
    'not in the namespace',
  ],
])('%j is refused', async (request, message) => {
  const t = await setUp();
  await expect(t.plan(env('1'), request)).rejects.toThrow(message);
});
