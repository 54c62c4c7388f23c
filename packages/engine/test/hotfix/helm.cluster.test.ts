// What Fieldwork says that Helm will do is compared with what the real Helm then does.
import { describe, expect, test } from 'vitest';
import { customKind } from '../consequences/fixtures.ts';
import { codesOf } from '../harness.ts';
import { configMap, deployment, secret } from '../objects.ts';
import { chartOf, lacksHelm, setUpRelease } from '../release/support.ts';
import { byText, FORCE, foretold, hotfixesOf, partOf, RECORD, withPod } from './support.ts';

const author = async () => ({ user: 'ada', message: 'Stop the crash' });
const web = (image = 'web:1') => deployment('web', { image, replicas: 0 });
const main = (rest) => withPod(web(), { containers: [{ name: 'main', ...rest }] });
const containerOf = (live) => live.spec.template.spec.containers[0];

async function installed(objects, major = 4) {
  const t = await setUpRelease({ author });
  const chart = await chartOf(objects);
  const upgrade = async (next) => t.helmUpgrade(next ? await chartOf(next) : chart, [], major);
  await upgrade();
  return { ...t, upgrade, hotfixes: hotfixesOf(t) };
}

describe.skipIf(await lacksHelm())('a hotfix on a release', () => {
  test('Helm 4 fails on a hotfix until it is returned, and the return can be undone', async () => {
    const t = await installed(web());
    const { planned, applied } = await t.previewAndApply(main({ image: 'web:2' }), FORCE);
    expect(foretold(planned)).toEqual([
      expect.stringMatching(/^risk: Helm \(release app\) will fail/),
    ]);
    expect(foretold(await t.plan(main({ image: 'web:3' }), { patch: true }))).toEqual(
      foretold(planned),
    );
    expect(applied.step.action).toBe('configured');
    expect(codesOf(applied.step)).toEqual(['hotfix']);
    expect(applied.landed).toHaveLength(1);
    expect((await t.get(web())).spec.template.metadata.annotations).toBeUndefined();
    await expect(t.upgrade()).rejects.toThrow(/conflict/);
    await t.apply(main({ image: 'web:3' }), FORCE);
    const listed = await t.hotfixes.list();
    expect(listed).toMatchObject([
      {
        tool: { tool: 'Helm', name: 'app' },
        state: 'outstanding',
        notes: [{ by: 'ada', why: 'Stop the crash' }, { by: 'ada' }],
        fields: [{ type: 'changed', before: 'web:1', after: 'web:3' }],
        next: [expect.stringContaining('will fail')],
      },
    ]);

    const returned = await t.hotfixes.giveBack(web());
    expect(codesOf(returned.planned.step)).toEqual(['not-in-source']);
    expect(returned.planned.step.ownershipOnly).toBe(true);
    expect(returned.planned.step.diff.before.metadata.annotations[RECORD]).toMatch(
      /^\(record of a hotfix by ada at \S+\)$/,
    );
    const live = await t.get(web());
    expect(containerOf(live).image).toBe('web:3');
    expect(live.metadata.annotations[RECORD]).toBeUndefined();
    expect(await t.hotfixes.managers(web())).toEqual(['helm']);
    expect(await t.hotfixes.list()).toEqual([]);

    expect((await t.undo(returned)).actions).toEqual(['configured']);
    expect(await t.hotfixes.list()).toEqual(listed);
    expect((await t.hotfixes.giveBack(web(), { revert: true })).summary.ok).toBe(true);
    expect(containerOf(await t.get(web())).image).toBe('web:1');
    expect(await t.hotfixes.managers(web())).toEqual(['helm']);
    await t.upgrade(web('web:4'));
    expect((await t.preview(t.hotfixes.returning(web()))).step.error.message).toMatch(/no hotfix/);
  });

  test.each([3, 4])('Helm %i keeps what is added, and puts back what is removed', async (major) => {
    const settings = configMap('settings', { a: '1', b: '2' });
    const t = await installed([web(), settings], major);
    const added = main({ env: [{ name: 'DEBUG', value: '1' }], imagePullPolicy: 'Never' });
    const { planned } = await t.previewAndApply(
      [added, partOf(settings, { data: { a: null } })],
      FORCE,
    );
    expect(foretold(planned).toSorted(byText)).toEqual([
      expect.stringMatching(/^note: .* will leave this and 1 other field for ever/),
      expect.stringMatching(/^note: .* will write this back at its next upgrade/),
    ]);
    await t.upgrade();
    expect((await t.get(settings)).data).toEqual({ a: '1', b: '2' });
    expect(containerOf(await t.get(web()))).toMatchObject(containerOf(added));
    expect((await t.hotfixes.list()).map(({ state }) => state)).toEqual([
      'overwritten',
      'outstanding',
    ]);

    await t.hotfixes.giveBack(web(), { revert: true });
    await t.hotfixes.giveBack(settings, { revert: true });
    expect(containerOf(await t.get(web())).env).toBeUndefined();
    expect(containerOf(await t.get(web())).imagePullPolicy).toBe('IfNotPresent');
    expect(await t.hotfixes.managers(web())).toEqual(['helm']);
    expect(await t.hotfixes.managers(settings)).toEqual(['helm']);
  });

  test('Helm 3 writes a value back, except in a custom resource', async () => {
    const { crd, of } = customKind('Queue');
    const queue = of('jobs', { size: 1 });
    const t = await installed(configMap('first', {}), 3);
    await t.applyAs('admin', crd);
    await t.kubectl(['wait', '--for=condition=Established', `crd/${crd.metadata.name}`]);
    await t.upgrade([web(), queue]);
    const { planned } = await t.previewAndApply(
      [main({ image: 'web:2' }), of('jobs', { size: 5 })],
      FORCE,
    );
    expect(foretold(planned).toSorted(byText)).toEqual([
      expect.stringContaining('will leave this until the chart changes it'),
      expect.stringContaining('will write this back at its next upgrade'),
    ]);
    await t.upgrade([web(), queue]);
    expect(containerOf(await t.get(web())).image).toBe('web:1');
    expect((await t.get(queue)).spec.size).toBe(5);
    await t.remove(crd);
  });

  test.each([3, 4])('it is noticed when a chart of Helm %i has caught up', async (major) => {
    const t = await installed(web(), major);
    await t.apply(main({ image: 'web:2' }), FORCE);
    await t.upgrade(web('web:2'));
    expect(await t.hotfixes.list()).toMatchObject([{ state: 'in-source', next: [] }]);
    expect((await t.hotfixes.giveBack(web(), { revert: true })).step.notices).toEqual([]);
    expect(containerOf(await t.get(web())).image).toBe('web:2');
    expect(await t.hotfixes.managers(web())).toEqual(['helm']);
    await t.upgrade(web('web:3'));
  });

  test('no secret value is recorded, listed or exported, and a revert reads the release', async () => {
    const door = secret('door', { stringData: { password: 'sesame-one', user: 'porter' } });
    const env = (value) => ({ env: [{ name: 'DB_PASSWORD', value }] });
    const t = await installed([
      door,
      deployment('web', { replicas: 0, container: env('sesame-old') }),
    ]);
    const patches = [
      partOf(door, { stringData: { password: 'sesame-two' } }),
      main(env('sesame-new')),
    ];
    const { planned, applied } = await t.previewAndApply(patches, FORCE);
    expect(applied.actions).toEqual(['configured', 'configured']);
    const records = await Promise.all([door, web()].map(async (o) => (await t.get(o)).metadata));
    const exports = [await t.hotfixes.export(door), await t.hotfixes.export(web())];
    expect(exports.map(({ withheld }) => withheld.length)).toEqual([1, 1]);
    const listed = await t.hotfixes.list();
    expect(listed.map(({ state }) => state)).toEqual(['outstanding', 'outstanding']);
    const returned = [
      await t.hotfixes.giveBack(door, { revert: true }),
      await t.hotfixes.giveBack(web(), { revert: true }),
    ];
    const shown = [
      records,
      exports,
      listed,
      [planned, applied, ...returned].map(({ text }) => text),
    ];
    expect(JSON.stringify(shown)).not.toMatch(/sesame|c2VzYW1l/);
    expect(atob((await t.get(door)).data.password)).toBe('sesame-one');
    expect(containerOf(await t.get(web()))).toMatchObject(env('sesame-old'));
    await t.upgrade();
  });

  test.each([
    [4, 'sesame-one', 'overwritten'],
    [4, 'sesame-two', 'in-source'],
    [3, 'sesame-one', 'overwritten'],
    [3, 'sesame-two', 'in-source'],
  ])('Helm %i meets no conflict in stringData, and its %s is %s', async (major, next, state) => {
    const door = (password) => secret('door', { stringData: { password } });
    const t = await installed(door('sesame-one'), major);
    const { planned } = await t.previewAndApply(door('sesame-two'), FORCE);
    expect(foretold(planned)).toEqual([expect.stringContaining('back at its next upgrade')]);
    expect(await t.hotfixes.list()).toMatchObject([{ state: 'outstanding' }]);
    await t.upgrade(door(next));
    expect(atob((await t.get(door(''))).data.password)).toBe(next);
    expect(await t.hotfixes.list()).toMatchObject([{ state }]);
    await t.hotfixes.giveBack(door(''));
    expect(await t.hotfixes.managers(door(''))).toEqual(['helm']);
  });

  test('each sentence names its field, and none foretells a conflict after a transfer', async () => {
    const settings = configMap('settings', { a: '1' });
    const t = await installed(settings);
    await t.apply(configMap('settings', { a: '2', b: '2' }), FORCE);
    expect((await t.hotfixes.list())[0].next).toEqual([
      expect.stringContaining('a conflict on .data.a,'),
      expect.stringContaining('will leave .data.b for ever'),
    ]);
    const edit = { type: 'transfer', fields: ['.data'], from: 'fieldwork', to: 'helm' };
    await t.run({
      kind: 'ownership',
      request: { ...t.hotfixes.returning(settings).request, edit },
    });
    expect((await t.hotfixes.list())[0].next).toEqual([
      expect.stringContaining('will write this and 1 other field back'),
    ]);
    await t.upgrade();
    expect((await t.get(settings)).data).toEqual({ a: '1' });
  });

  test.each([null, 'no record', '[]'])(
    'a patch whose record is %j is still found',
    async (text) => {
      const t = await installed(web());
      await t.apply(main({ image: 'web:2' }), FORCE);
      await t.updateAs('kubectl-annotate', web(), {
        metadata: { annotations: { [RECORD]: text } },
      });
      expect((await t.hotfixes.list()).flatMap(({ fields }) => fields)).toMatchObject([
        { before: 'web:1', after: 'web:2' },
      ]);
      if (text) await t.hotfixes.giveBack(web());
      await t.hotfixes.giveBack(web(), { revert: true });
      expect(await t.hotfixes.list()).toEqual([]);
      expect(await t.hotfixes.managers(web())).toEqual(['helm']);
    },
  );

  test("kubectl's edits are listed and returned, and a restart is none", async () => {
    const t = await installed(web());
    await t.kubectl(['rollout', 'restart', 'deploy/web']);
    await t.kubectl(['create', 'configmap', 'loose', '--from-literal=a=1']);
    await t.kubectl(['label', 'configmap/loose', 'a=b']);
    expect(await t.hotfixes.list()).toEqual([]);
    await t.kubectl(['set', 'image', 'deploy/web', 'main=web:2']);
    await t.kubectl(['set', 'env', 'deploy/web', 'DEBUG=1']);
    await t.kubectl(['scale', 'deploy/web', '--replicas=1']);
    const [edit, ...others] = await t.hotfixes.list();
    expect(others).toEqual([]);
    expect(edit.notes.map(({ by }) => by).toSorted(byText)).toEqual([
      'kubectl-scale',
      'kubectl-set',
    ]);
    expect(edit.fields.map(({ before, after }) => [before, after])).toEqual(
      expect.arrayContaining([
        [0, 1],
        ['web:1', 'web:2'],
        [undefined, { name: 'DEBUG', value: '1' }],
      ]),
    );
    await expect(t.upgrade()).rejects.toThrow(/conflict/);
    await t.hotfixes.giveBack(web(), { revert: true });
    const live = await t.get(web());
    expect([live.spec.replicas, containerOf(live).image, containerOf(live).env]).toEqual([
      0,
      'web:1',
      undefined,
    ]);
    expect(await t.hotfixes.managers(web())).toEqual(['helm', 'kubectl-rollout']);
    await t.upgrade(web('web:3'));
  });

  test.each([
    [false, 2],
    [true, 3],
  ])(
    'a count that the chart leaves to an autoscaler is not reset (revert: %s)',
    async (revert, count) => {
      const scaled = deployment('web');
      const t = await installed(scaled);
      await t.updateAs('hpa', scaled, { spec: { replicas: 3 } }, '/scale');
      await t.apply(partOf(scaled, { spec: { replicas: 2 } }), FORCE);
      await t.hotfixes.giveBack(scaled, { revert });
      await t.upgrade();
      expect((await t.get(scaled)).spec.replicas).toBe(count);
      expect(await t.hotfixes.managers(scaled)).toEqual(['helm']);
    },
  );

  test('undoing a hotfix leaves no record', async () => {
    const t = await installed(web());
    await t.undo(await t.apply(main({ image: 'web:2' }), FORCE));
    expect(await t.hotfixes.list()).toEqual([]);
    expect(await t.hotfixes.managers(web())).toEqual(['helm']);
  });

  test('of two hotfixes, undoing either leaves the other listed', async () => {
    const settings = configMap('settings', { a: '1', b: '1' });
    const t = await installed(settings);
    const fix = (data) => t.apply(configMap('settings', data), FORCE);
    const outstanding = async () =>
      (await t.hotfixes.list()).flatMap(({ fields }) =>
        fields.filter(({ state }) => state === 'outstanding').map(({ field }) => field),
      );
    const first = await fix({ a: '2' });
    await t.undo(await fix({ b: '2' }));
    expect(await outstanding()).toEqual(['.data.a']);
    await fix({ b: '3' });
    expect((await t.undo(first)).actions).toEqual(['conflict']);
    await t.undo(first, { forceConflicts: true });
    expect((await t.get(settings)).data).toEqual({ a: '1', b: '3' });
    expect(await outstanding()).toEqual(['.data.b']);
  });

  test("another manager's field goes back to it, where Helm would remove it", async () => {
    const settings = configMap('settings', { a: '1' });
    const t = await installed(settings);
    await t.updateAs('injector', settings, { data: { b: '1' } });
    await t.apply(configMap('settings', { b: '2' }), FORCE);
    await t.hotfixes.giveBack(settings);
    await t.upgrade();
    expect((await t.get(settings)).data).toEqual({ a: '1', b: '2' });
    expect(await t.hotfixes.managers(settings)).toEqual(['helm', 'injector']);
  });
});
