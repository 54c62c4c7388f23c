import { describe, expect, test } from 'vitest';
import { codesOf, isWrite, managersOf, setUp } from './harness.ts';
import { configMap, deployment, widgets } from './objects.ts';

const subresources = {
  status: {},
  scale: { specReplicasPath: '.spec.size', statusReplicasPath: '.status.size' },
};

describe('status', () => {
  test('is written alone through its subresource, and flagged as ignored otherwise', async () => {
    const t = await setUp();
    const { crd, widget } = widgets();
    const { steps } = await t.apply([
      crd(undefined, { subresources }),
      widget('w', { size: 1 }, { status: { phase: 'Early' } }),
    ]);
    expect(codesOf(steps[1])).toContain('status-ignored');
    expect((await t.get(widget('w'))).status).toBeUndefined();

    const ready = widget(
      'w',
      { size: 9 },
      { status: { phase: 'Ready' }, metadata: { name: 'w', labels: { a: 'b' } } },
    );
    const { applied } = await t.previewAndApply(ready, { subresource: 'status' });
    expect(applied.step).toMatchObject({
      action: 'configured',
      subresource: 'status',
      changes: [{ field: '.status.phase' }],
    });
    const live = await t.get(ready);
    expect(live).toMatchObject({ spec: { size: 1 }, status: { phase: 'Ready' } });
    expect(managersOf(live, 'f:metadata')).toEqual([]);
    expect((await t.apply(ready, { subresource: 'status' })).actions).toEqual(['unchanged']);
  });

  test('is an ordinary field of a kind without that subresource', async () => {
    const t = await setUp();
    const { crd, widget } = widgets();
    const inPhase = (phase) => widget('w', {}, { status: { phase } });
    await t.apply([crd(), inPhase('A')]);
    expect((await t.apply(inPhase('B'))).step).toMatchObject({
      changes: [{ field: '.status.phase', after: 'B' }],
      notices: [],
    });
  });
});

describe('scale', () => {
  const scale = { subresource: 'scale' };

  test.each([5, 0])(
    'to %d changes replicas alone, after a conflict with their owner',
    async (replicas) => {
      const t = await setUp();
      await t.apply(deployment('web', { replicas: 2 }));
      const wanted = deployment('web', { replicas, image: 'ignored:1' });
      expect((await t.apply(wanted, scale)).step).toMatchObject({
        action: 'conflict',
        conflicts: [{ field: '.spec.replicas', live: 2 }],
      });
      const { applied } = await t.previewAndApply(wanted, { ...scale, forceConflicts: true });
      expect(applied.step).toMatchObject({
        action: 'configured',
        changes: [{ field: '.spec.replicas', after: replicas }],
      });
      expect((await t.get(wanted)).spec).toMatchObject(deployment('web', { replicas }).spec);
      expect((await t.apply(wanted, scale)).actions).toEqual(['unchanged']);
    },
  );

  test('without a count is an error, not a scale to 0', async () => {
    const t = await setUp();
    await t.apply(deployment('web'));
    await t.apply(deployment('web', { replicas: 3 }), scale);
    expect((await t.apply(deployment('web'), scale)).actions).toEqual(['failed']);
    expect((await t.get(deployment('web'))).spec.replicas).toBe(3);
  });

  test('of a custom resource uses the field that its CRD names', async () => {
    const t = await setUp();
    const { crd, widget } = widgets();
    await t.apply([crd(undefined, { subresources }), widget('w', { size: 1 })]);
    expect((await t.apply(widget('w', { size: 4 }), scale)).actions).toEqual(['conflict']);
    expect(
      (await t.previewAndApply(widget('w', { size: 4 }), { ...scale, forceConflicts: true }))
        .applied.actions,
    ).toEqual(['configured']);
    expect((await t.apply(widget('w', { size: 5 }), scale)).actions).toEqual(['configured']);
    expect((await t.get(widget('w'))).spec.size).toBe(5);
  });

  test('of a custom resource is not guessed when reading its CRD fails', async () => {
    const t = await setUp({ proxied: true });
    const { crd, widget } = widgets();
    const properties = { size: { type: 'integer' }, replicas: { type: 'integer' } };
    await t.apply([crd(properties, { subresources }), widget('w', { size: 1, replicas: 1 })]);
    t.proxy.intercept(({ url }, { respond }) => {
      if (url.includes('/customresourcedefinitions/')) respond({ status: 500, body: 'broken' });
    });
    const manifest = widget('w', { size: 1, replicas: 0 });
    expect((await t.apply(manifest, { ...scale, forceConflicts: true })).actions).toEqual([
      'failed',
    ]);
    expect((await t.get(manifest)).spec).toEqual({ size: 1, replicas: 1 });
  });
});

test('another subresource, one that the kind lacks, or a missing parent writes nothing', async () => {
  const t = await setUp({ proxied: true });
  await t.applyAs('other', configMap('c', {}));
  for (const subresource of ['proxy', '', '..']) {
    await expect(t.apply(configMap('c', { a: '1' }), { subresource })).rejects.toThrow(
      /only to status or scale/,
    );
  }
  expect(
    (await t.apply(configMap('c', { a: '1' }), { subresource: 'status' })).step.error.code,
  ).toBe('no-subresource');
  expect(
    (await t.apply(deployment('d', { replicas: 1 }), { subresource: 'scale' })).step.error.code,
  ).toBe('not-found');
  expect(t.proxy.requests.filter(isWrite)).toEqual([]);
});
