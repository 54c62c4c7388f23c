import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { printYaml } from '@fieldwork/manifest';
import { TOKEN } from '../support/server.ts';
import { startFieldwork } from './contenders.ts';
import { printTable } from './timings.ts';
import { toYaml, workload } from './workload.ts';

const MIB = 2 ** 20;
const times = (count: number, make) => Array.from({ length: count }, (_, n) => make(n));
const keys = (count: number, value: string) =>
  Object.fromEntries(times(count, (n) => [`key-${n}`, value]));
const object = (kind: string, name: string, content: object) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name },
  ...content,
});
const configMap = (name: string, data: object) => object('ConfigMap', name, { data });
const list = (items: object[]) => ({ apiVersion: 'v1', kind: 'List', items });
/** 10,000 objects, which take just under 32 MiB as YAML or JSON. */
const mostObjects = () => times(10_000, (n) => configMap(`c-${n}`, keys(75, 'v'.repeat(26))));
const HEAD = printYaml(object('ConfigMap', 'c-0', {}));
const upload = (files: Record<string, string>) =>
  Object.entries(files).map(([name, text]) => ({
    name,
    base64: Buffer.from(text).toString('base64'),
  }));

/** The longest that each of the worst requests within the limits holds up all others. */
export async function stalls({ cluster, folder }) {
  const fieldwork = await startFieldwork(cluster.kubeconfig, folder);
  const namespace = await cluster.namespace('bench');
  const wanted = new RegExp(process.env.FIELDWORK_BENCH_ROWS ?? '');
  const rows: string[][] = [];

  /** Returns the lines of the answer. A quick failure must not be taken for a short stall. */
  async function measure(name: string, path: string, body?: object | string, status = 200) {
    const text = typeof body === 'object' ? JSON.stringify(body) : body;
    const url = `/api/v1${path.startsWith('/') ? '' : '/clusters/sandbox/'}${path}`;
    await fieldwork.longestStall();
    const start = performance.now();
    const response = await fetch(new URL(url, fieldwork.url), {
      method: text ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' },
      body: text,
    });
    const answer = await response.text();
    const seconds = (performance.now() - start) / 1000;
    const longest = await fieldwork.longestStall();
    const lines = answer.trim().split('\n');
    const last = JSON.parse(lines.at(-1)!);
    // After 20 s of work the status has been sent, and a refusal is the only line.
    const isAsExpected =
      (last.type === 'problem' ? last.status : response.status) === status && last.ok !== false;
    assert(isAsExpected, `${name}: ${answer.slice(0, 500)} … ${answer.slice(-500)}`);
    const size = `${((text ?? answer).length / MIB).toFixed(1)} MiB`;
    rows.push([name, size, `${seconds.toFixed(1)} s`, `${longest.toFixed(0)} ms`]);
    return lines.map((line) => JSON.parse(line));
  }
  /** The whole text is read, and one object of it previewed. */
  const read = (name: string, manifest: string, status?: number) =>
    measure(name, 'plan', { namespace, manifest, only: [`${namespace}/configmap/c-0`] }, status);

  async function wholeRun(name: string, first: object[], second: object[]) {
    const change = (objects) => ({
      kind: 'apply',
      request: { namespace, manifest: toYaml(objects) },
    });
    await measure(`${name}: creating`, 'changes/apply', { change: change(first) });
    const saved = await measure(`${name}: saving a plan`, 'plans', { change: change(second) });
    const { plan } = saved.find(({ type }) => type === 'plan');
    const events = await measure(`${name}: applying that plan`, 'plans/apply', { plan });
    const runId = events.at(-1).run;
    await measure(`${name}: reading the run`, `/runs/${runId}`);
    await measure(`${name}: replaying the run`, `/runs/${runId}/events`);
    await measure(`${name}: the inventory`, `ownership/inventory?namespace=${namespace}`);
    await measure(`${name}: undoing the run`, 'undo/apply', { run: runId });
  }

  async function oneLargeObject(name: string, kind: string, section: string) {
    const large = (value: string) => [object(kind, 'large', { [section]: keys(10_000, value) })];
    await wholeRun(name, large('a'.repeat(90)), large('b'.repeat(90)));
    const ref = { apiVersion: 'v1', kind, namespace, name: 'large' };
    await measure(`${name}: opening it`, `object?${new URLSearchParams(ref)}`);
    await measure(`${name}: as a manifest`, `object/manifest?${new URLSearchParams(ref)}`);
  }

  const chart = (name: string, files: Record<string, string>, values = '') =>
    measure(name, 'charts/render', {
      release: { namespace, name: 'bench' },
      chart: {
        files: upload({ 'Chart.yaml': 'apiVersion: v2\nname: bench\nversion: 1.0.0\n', ...files }),
      },
      values: [{ name: 'values.yaml', text: values }],
    });

  const CASES: Record<string, (name: string) => Promise<unknown>> = {
    'A List of 10,000 in YAML': (name) => read(name, printYaml(list(mostObjects()))),
    'A List of 10,000 in JSON': (name) => read(name, JSON.stringify(list(mostObjects()))),
    async 'A manifest of 29 MiB'(name) {
      const manifest = toYaml([
        object('Secret', 's', { stringData: { k: 'v' } }),
        ...mostObjects().slice(0, -1),
      ]);
      const request = { namespace, manifest, only: [`${namespace}/configmap/c-0`] };
      const change = { kind: 'apply', request };
      await measure(`${name}: saving a plan`, 'plans', { change });
      const events = await measure(`${name}: applying`, 'changes/apply', { change });
      await measure(`${name}: reading the run`, `/runs/${events.at(-1).run}`);
    },
    '10,000 documents': (name) => read(name, toYaml(mostObjects())),
    'One huge scalar, refused': (name) =>
      read(name, `${HEAD}data:\n  k: |\n${`    ${'é'.repeat(75)}\n`.repeat(400_000)}`, 413),
    'A syntax error at the end, refused': (name) =>
      read(name, `${printYaml(list(mostObjects().slice(0, 3000)))}\tbad: {{ x }}`, 422),
    'Aliases for 30 MiB': (name) =>
      read(
        name,
        `# ${'x'.repeat(3 * MIB)}\napiVersion: v1\nkind: List\nshared: &d ${JSON.stringify(keys(200, 'v'))}\nitems:\n${times(3000, (n) => `- {apiVersion: v1, kind: ConfigMap, metadata: {name: c-${n}}, data: *d}\n`).join('')}`,
      ),
    'A body of 20 million values, refused': (name) =>
      measure(name, 'plan', `{"only":[${'[],'.repeat(20_000_000)}[]]}`, 413),
    'A ConfigMap of 10,000 keys': (name) => oneLargeObject(name, 'ConfigMap', 'data'),
    'A Secret of 10,000 keys': (name) => oneLargeObject(name, 'Secret', 'stringData'),
    async '30 ConfigMaps of 10,000 keys'(name) {
      const request = (value: string) => ({
        namespace,
        manifest: toYaml(times(30, (n) => configMap(`large-${n}`, keys(10_000, value.repeat(80))))),
      });
      await measure(`${name}: creating`, 'apply', request('a'));
      await measure(`${name}: previewing`, 'plan', request('b'));
      const { run } = (await measure(`${name}: changing`, 'apply', request('b'))).at(-1);
      await measure(`${name}: replaying the run`, `/runs/${run}/events`);
      await measure(`${name}: undoing the run`, 'undo/apply', { run });
    },
    'A Secret on one line': (name) =>
      read(
        name,
        `${HEAD}---\n${JSON.stringify(object('Secret', 's', { stringData: keys(10_000, 'a'.repeat(80)) }))}`,
      ),
    '10,000 objects': (name) => {
      // A cluster has addresses for few Services.
      const objects = (version: number) =>
        workload(15_000, { version }).filter(({ kind }) => kind !== 'Service');
      return wholeRun(name, objects(0), objects(1));
    },
    'A chart with 28 MiB of files': (name) =>
      chart(
        name,
        Object.fromEntries(times(7, (n) => [`files/${n}`, randomBytes(2 * MIB).toString('hex')])),
      ),
    'A chart with 10 MiB of CRDs': (name) => {
      const crd = (n: number) => ({
        apiVersion: 'apiextensions.k8s.io/v1',
        kind: 'CustomResourceDefinition',
        metadata: { name: `kind${n}s.example.com` },
        spec: { group: 'example.com', schema: keys(12_000, 'words '.repeat(11).trim()) },
      });
      return chart(
        name,
        Object.fromEntries(times(10, (n) => [`crds/${n}.yaml`, printYaml(crd(n))])),
      );
    },
    'A chart with 4 MiB of values': (name) =>
      chart(name, {}, printYaml(keys(90_000, 'v'.repeat(30)))),
    'A chart with 4 MiB of nested values': (name) =>
      chart(name, {}, printYaml({ a: { b: keys(80_000, 'v'.repeat(30)) } })),
    'An overlay of 4 MiB': (name) =>
      measure(name, '/overlays/render', {
        files: upload({
          'kustomization.yaml': 'resources: [all.yaml]\n',
          'all.yaml': toYaml(times(200, (n) => configMap(`c-${n}`, keys(500, 'v'.repeat(26))))),
        }),
      }),
    'A kustomization of 4 MiB': (name) =>
      measure(name, '/overlays/render', {
        files: upload({
          'kustomization.yaml': printYaml({
            configMapGenerator: times(200, (n) => ({
              name: `c-${n}`,
              literals: times(480, (key) => `key-${key}=${'v'.repeat(26)}`),
            })),
          }),
        }),
      }),
  };
  try {
    await fieldwork.call('plan', { namespace, manifest: toYaml(workload(50)) }, { created: 50 });
    for (const [name, run] of Object.entries(CASES)) {
      if (!wanted.test(name)) continue;
      await run(name).catch((error) => {
        console.error(error);
        process.exitCode = 1;
      });
    }
  } finally {
    await fieldwork.stop();
    printTable('Stalls', ['Request', 'Body or answer', 'Takes', 'Longest stall'], rows);
  }
}
