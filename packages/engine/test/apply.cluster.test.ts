import { printYaml } from '@fieldwork/manifest';
import { uniqueName } from '@fieldwork/testbed';
import { describe, expect, test } from 'vitest';
import { codesOf, engineOn, fieldsIn, isWrite, managersOf, setUp } from './harness.ts';
import {
  configMap,
  deployment,
  inNamespace,
  job,
  namespaceObject,
  object,
  role,
  roleBinding,
  service,
  widgets,
} from './objects.ts';

describe('actions', () => {
  test('created, unchanged, then configured with exactly that diff', async () => {
    const t = await setUp({ proxied: true });
    const bundle = (image) => [deployment('web', { image }), service('web')];
    expect((await t.previewAndApply(bundle('web:1'))).applied.actions).toEqual([
      'created',
      'created',
    ]);

    t.proxy.requests.length = 0;
    expect((await t.previewAndApply(bundle('web:1'))).applied.actions).toEqual([
      'unchanged',
      'unchanged',
    ]);
    const planned = await t.plan(bundle('web:2'));
    expect(t.proxy.requests.filter(isWrite)).toEqual([]);

    expect(planned.actions).toEqual(['configured', 'unchanged']);
    expect(planned.step.changes).toMatchObject([
      {
        field: '.spec.template.spec.containers[name="main"].image',
        before: 'web:1',
        after: 'web:2',
      },
    ]);
    expect(planned.text).not.toMatch(/managedFields|resourceVersion|"generation"/);
    const applied = await t.apply(bundle('web:2'), { fingerprints: planned.fingerprints });
    expect(applied.step).toMatchObject({
      action: 'configured',
      written: 'yes',
      changes: planned.step.changes,
      notices: [],
    });
    expect(applied.summary).toMatchObject({
      ok: true,
      counts: { configured: 1, unchanged: 1 },
      namespaces: [t.namespace],
    });
  });

  test('gaining or giving up a field with no change in value is ownership only', async () => {
    const t = await setUp();
    await t.applyAs('other', configMap('c', { a: '1', b: '2' }));
    const gain = await t.apply(configMap('c', { a: '1', b: '2' }));
    expect(gain.step).toMatchObject({ action: 'configured', ownershipOnly: true, changes: [] });
    expect(fieldsIn(gain.step.ownership.shared)).toEqual(['.data.a', '.data.b']);

    const release = await t.apply(configMap('c', { a: '1' }));
    expect(release.step).toMatchObject({ action: 'configured', ownershipOnly: true });
    expect(release.step.ownership.released).toMatchObject([
      { field: '.data.b', fate: 'kept', owners: [{ manager: 'other' }] },
    ]);
    expect(managersOf(await t.get(configMap('c')), 'f:data', 'f:b')).toEqual(['other']);
  });

  test('a dropped field is shown as deleted, or with the default that it falls back to', async () => {
    const t = await setUp();
    await t.apply(deployment('web', { replicas: 3, minReadySeconds: 5 }));
    const { step } = await t.plan(deployment('web'));
    expect(step.ownership.released).toMatchObject([
      { field: '.spec.minReadySeconds', fate: 'deleted' },
      { field: '.spec.replicas', fate: 'default', value: 1 },
    ]);
  });

  test('reordering a keyed list is a change', async () => {
    const t = await setUp();
    const withEnv = (...names) =>
      deployment('web', { container: { env: names.map((name) => ({ name, value: 'x' })) } });
    await t.apply(withEnv('A', 'B'));
    expect((await t.apply(withEnv('B', 'A'))).step).toMatchObject({
      action: 'configured',
      changes: [{ type: 'reordered' }],
    });
  });

  test('many objects of a kind are read with one capped list', async () => {
    const t = await setUp({ proxied: true });
    const many = (count, prefix) =>
      Array.from({ length: count }, (_, i) => configMap(`${prefix}${i}`, { a: '1' }));
    await t.apply([...many(30, 'a'), ...many(10, 'z')]);
    const reads = () =>
      t.proxy.requests.splice(0).filter((r) => r.method === 'GET' && r.url.includes('/configmaps'));
    reads();
    expect(new Set((await t.plan(many(30, 'a'))).actions)).toEqual(new Set(['unchanged']));
    expect(reads()).toHaveLength(1);
    // These lie beyond the list's cap, and must not be taken for missing.
    expect(new Set((await t.plan(many(10, 'z'))).actions)).toEqual(new Set(['unchanged']));
    reads();
    await t.plan(many(3, 'a'));
    const names: string[] = reads().map(({ url }) => url.split('/').at(-1));
    expect(names.sort()).toEqual(['a0', 'a1', 'a2']);
  });

  test.each(['system:Odd Name?#é', 'UPPER'])('a Role may be named %s', async (name) => {
    const t = await setUp();
    expect((await t.apply(role(name))).actions).toEqual(['created']);
    expect((await t.apply(role(name))).actions).toEqual(['unchanged']);
  });
});

describe('invented values', () => {
  test('a new Job applies, although each dry run gives it another selector', async () => {
    const t = await setUp();
    const { planned, applied } = await t.previewAndApply(job('once'));
    expect(Object.values(planned.step.diff.after.spec.selector.matchLabels)).toEqual([
      '(assigned when applied)',
    ]);
    expect(applied.actions).toEqual(['created']);
    expect((await t.plan(job('twice'))).fingerprints).toEqual(
      (await t.plan(job('twice'))).fingerprints,
    );
  });

  test('addresses and ports are facts only once they are allocated', async () => {
    const t = await setUp();
    const ports = [
      { name: 'a', port: 80 },
      { name: 'b', port: 81 },
    ];
    const first = await t.previewAndApply(
      service('s', { type: 'NodePort', ports: ports.slice(0, 1) }),
    );
    expect(first.planned.step.diff.after.spec).toMatchObject({
      clusterIP: '(assigned when applied)',
      clusterIPs: ['(assigned when applied)'],
    });
    const { spec } = await t.get(service('s'));
    expect(first.applied.step.diff.after.spec.clusterIP).toBe(spec.clusterIP);

    const second = await t.previewAndApply(service('s', { type: 'NodePort', ports }));
    expect(second.planned.step.diff.after.spec.ports.map((p) => p.nodePort)).toEqual([
      spec.ports[0].nodePort,
      '(assigned when applied)',
    ]);
    expect(second.applied.step).toMatchObject({ action: 'configured', notices: [] });
  });
});

describe('namespaces', () => {
  test('the chosen namespace fills in, and every one touched is listed', async () => {
    const t = await setUp();
    const [chosen, own] = [await t.cluster.namespace('a'), await t.cluster.namespace('b')];
    const global = inNamespace(
      'ignored',
      object('rbac.authorization.k8s.io/v1', 'ClusterRole', uniqueName('r')),
    );
    const { steps, summary } = await t.plan(
      [configMap('x', {}), inNamespace(own, configMap('y', {})), global],
      { namespace: chosen },
    );
    expect(steps.map(({ ref }) => ref.namespace)).toEqual([chosen, own, undefined]);
    expect(summary.namespaces).toEqual([chosen, own]);
  });

  test("an enforced namespace that differs from an object's own is refused", async () => {
    const t = await setUp();
    const bundle = [configMap('x', {}), inNamespace('default', configMap('y', {}))];
    await expect(
      t.apply(bundle, { namespace: t.namespace, enforceNamespace: true }),
    ).rejects.toThrow(/"default", does not match/);
    expect(await t.get(configMap('x'))).toBeUndefined();
  });
});

describe('refusals', () => {
  test('one invalid object means nothing is written, unless the rest is asked for', async () => {
    const t = await setUp({ proxied: true });
    const bundle = [configMap('good', { a: '1' }), deployment('bad', { replicas: -1 })];
    const blocked = await t.apply(bundle);
    expect(blocked.actions).toEqual(['skipped', 'failed']);
    expect(blocked.summary).toMatchObject({ ok: false, stopped: 'preflight' });
    expect(t.proxy.requests.filter(isWrite)).toEqual([]);
    expect((await t.apply(bundle, { continueOnError: true })).actions).toEqual([
      'created',
      'failed',
    ]);
  });

  test('another API group is refused before anything reaches the cluster', async () => {
    const t = await setUp({ proxied: true, allowedGroups: ['core', 'batch'] });
    await expect(t.apply([configMap('c', {}), deployment('d')])).rejects.toThrow(/API group apps/);
    await expect(t.plan(job('j'), { allowGroups: [''] })).rejects.toThrow(/API group batch/);
    await expect(t.plan(deployment('d'), { allowGroups: ['apps'] })).rejects.toThrow(
      /API group apps/,
    );
    expect(t.proxy.requests).toEqual([]);
  });

  test.each([
    ['aps/v1', 'Deployment', 'unknown-group', 1],
    ['apps/v1beta1', 'Deployment', 'unknown-version', 1],
    ['apps/v1', 'Deploymnet', 'unknown-kind', 2],
  ])('%s %s is an %s, on line %d', async (apiVersion, kind, code, line) => {
    const t = await setUp();
    const { error } = (await t.plan(printYaml(object(apiVersion, kind, 'x')))).step;
    expect(error).toMatchObject({ code, causes: [{ location: { line } }] });
    expect(error.message).toMatch(/apps\/v1\b|Deployment/);
  });

  test.each([
    ['a negative count', { replicas: -1 }, ['replicas: -1']],
    [
      'an item of a list',
      { container: { ports: [{ containerPort: 80 }, { containerPort: 70000 }] } },
      ['- containerPort: 70000'],
    ],
    [
      'every unknown field',
      { replica: 1, pause: true, container: { imagee: 'x' } },
      ['imagee: x', 'pause: true', 'replica: 1'],
    ],
    ['a wrong type', { container: { workingDir: 5 } }, ['workingDir: 5']],
    ['a bad quantity', { container: { resources: { limits: { cpu: 'lots' } } } }, ['cpu: lots']],
  ])('the error for %s lands on its line', async (_, spec, expected) => {
    const t = await setUp();
    const text = `# first\n${printYaml(deployment('d', spec))}`;
    const { error } = (await t.plan(text)).step;
    expect(error.code).toBe('invalid');
    expect(
      error.causes.map(({ location }) => text.split('\n')[location.line - 1].trim()).sort(),
    ).toEqual(expected);
  });

  test('an identical duplicate is applied once; a differing one is refused, naming both places', async () => {
    const t = await setUp();
    const twice = await t.apply([
      configMap('c', { a: '1' }),
      inNamespace(t.namespace, configMap('c', { a: '1' })),
    ]);
    expect(twice.actions).toEqual(['created']);
    expect(twice.diagnostics).toMatchObject([{ code: 'duplicate-object' }]);
    const files = ['1', '2'].map((a) => ({
      name: `${a}.yaml`,
      text: printYaml(configMap('c', { a })),
    }));
    await expect(t.plan('', { files })).rejects.toThrow(/1\.yaml:1 and at 2\.yaml:1/);
  });

  test.each(['', '# nothing\n---\n', 'a: [', 'just words'])('%j is refused', async (text) => {
    const t = await setUp();
    await expect(t.apply(text)).rejects.toMatchObject({ code: 'invalid-manifest' });
  });
});

describe('notices', () => {
  test("the server's warnings are shown on their object", async () => {
    const t = await setUp();
    const { steps } = await t.apply([
      configMap('c', {}),
      service('s'),
      deployment('d', { container: { resources: { limits: { memory: '100m' } } } }),
    ]);
    expect(steps[0].notices).toEqual([]);
    expect(steps[2].notices).toMatchObject([
      { code: 'server-warning', message: expect.stringContaining('fractional byte') },
    ]);
  });

  test.each([
    ['Helm (release shop)', 'x', { annotations: { 'meta.helm.sh/release-name': 'shop' } }],
    ['Argo CD', 'argocd-controller', {}],
    ['Flux (apps)', 'x', { labels: { 'kustomize.toolkit.fluxcd.io/name': 'apps' } }],
  ])('an object of %s carries a warning', async (tool, manager, metadata) => {
    const t = await setUp();
    await t.applyAs(manager, configMap('c', { a: '1' }, metadata));
    const { step } = await t.plan(configMap('c', { b: '2' }));
    expect(step.notices).toMatchObject([
      { code: 'managed-elsewhere', message: expect.stringContaining(tool) },
    ]);
  });

  test('an object that is being deleted says so', async () => {
    const t = await setUp();
    await t.applyAs('other', configMap('c', {}, { finalizers: ['example.com/hold'] }));
    await t.remove(configMap('c'));
    expect(codesOf((await t.plan(configMap('c', { a: '1' }))).step)).toEqual(['terminating']);
  });
});

test('someone who may patch but not read can apply, and is shown nothing of the object', async () => {
  const t = await setUp();
  await t.applyAs('other', configMap('c', { theirs: 'private-marker' }));
  const user = await t.cluster.user([
    {
      namespace: t.namespace,
      rules: [{ apiGroups: [''], resources: ['configmaps'], verbs: ['create', 'patch'] }],
    },
  ]);
  const engine = await engineOn(user.kubeconfig, t.namespace);
  const { planned, applied } = await engine.previewAndApply([
    configMap('c', { mine: '1' }),
    configMap('new', {}),
  ]);
  expect(applied.actions).toEqual(['configured', 'created']);
  expect(planned.text + applied.text + JSON.stringify(applied.writes)).not.toContain(
    'private-marker',
  );
  expect((await t.get(configMap('c'))).data).toEqual({ mine: '1', theirs: 'private-marker' });
});

test('stages run in order, whatever the order of the text', async () => {
  const t = await setUp({ proxied: true });
  const fresh = uniqueName('staged');
  const { crd, widget } = widgets();
  const policy = object('admissionregistration.k8s.io/v1', 'ValidatingAdmissionPolicy', fresh, {
    spec: {
      matchConstraints: {
        resourceRules: [
          {
            apiGroups: ['unused.example.com'],
            apiVersions: ['v1'],
            operations: ['CREATE'],
            resources: ['things'],
          },
        ],
      },
      validations: [{ expression: 'true' }],
    },
  });
  const bundle = [
    policy,
    widget('w', { size: 1 }),
    roleBinding('b', 'Role', 'r'),
    role('r'),
    crd(),
    namespaceObject(fresh),
  ];
  const { applied } = await t.previewAndApply(bundle, { namespace: fresh });
  expect(applied.actions).toEqual(Array(6).fill('created'));
  const order: string[] = t.proxy.requests
    .filter(isWrite)
    .map(({ url }) => url.split('?')[0].split('/').at(-2));
  expect([order.slice(0, 2).sort(), ...order.slice(2)]).toEqual([
    ['customresourcedefinitions', 'namespaces'],
    'roles',
    'rolebindings',
    'widgets',
    'validatingadmissionpolicies',
  ]);
});
