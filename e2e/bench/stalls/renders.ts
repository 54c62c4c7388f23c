import { randomBytes } from 'node:crypto';
import { printYaml } from '@fieldwork/manifest';
import { toYaml, workload } from '../workload.ts';
import { configMap, keys, MIB, times, upload } from './inputs.ts';

const CHART = { 'Chart.yaml': 'apiVersion: v2\nname: bench\nversion: 1.0.0\n' };

/** Charts, releases and overlays. */
export function renderCases({ measure, namespace }) {
  const release = { namespace, name: 'bench' };
  const chart = (name: string, files: Record<string, string>, values = '') =>
    measure(name, 'charts/render', {
      release,
      chart: { files: upload({ ...CHART, ...files }) },
      values: [{ name: 'values.yaml', text: values }],
    });

  async function wholeRelease(name: string, filesOf: (version: number) => Record<string, string>) {
    const run = (what: string, kind: string, request: object) =>
      measure(`${name}: ${what}`, 'changes/apply', { change: { kind, request } });
    for (const [version, what] of ['installing', 'upgrading'].entries()) {
      const [{ rendered }] = await chart(`${name}: rendering for ${what}`, filesOf(version));
      await run(what, 'release', { release, rendered });
    }
    for (const path of ['bundle', 'bundle/revisions', 'bundle/compare', 'bundle/values'])
      await measure(`${name}: ${path}`, `${path}?${new URLSearchParams(release)}`);
    const installed = { release, chart: { installed: true } };
    await measure(`${name}: showing its chart`, 'charts/show', installed);
    await measure(`${name}: rendering its chart`, 'charts/render', installed);
    await run('rolling back', 'rollback', { bundle: release });
    await run('uninstalling', 'delete-bundle', { bundle: release, type: 'release' });
  }

  const overlay = (name: string, files: Record<string, string>, status?: number) =>
    measure(name, '/overlays/render', { files: upload(files) }, status);
  const resources = () => toYaml(times(200, (n) => configMap(`c-${n}`, keys(500, 'v'.repeat(26)))));
  const generators = () =>
    printYaml({
      configMapGenerator: times(200, (n) => ({
        name: `c-${n}`,
        literals: times(480, (key) => `key-${key}=${'v'.repeat(26)}`),
      })),
    });
  const OF_ALL = { 'kustomization.yaml': 'resources: [all.yaml]\n' };

  return {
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
    'A release of 3,000 objects': (name) =>
      wholeRelease(name, (version) => ({
        'templates/all.yaml': toYaml(
          workload(4500, { version }).filter(({ kind }) => kind !== 'Service'),
        ),
      })),
    'A release with 4 MiB of defaults': (name) =>
      wholeRelease(name, (version) => ({
        'values.yaml': printYaml(keys(90_000, `${version}`.repeat(29) + 'v')),
        'templates/all.yaml': toYaml(workload(1, { version })),
        'templates/NOTES.txt': 'Installed.',
      })),
    'A release of 4 MiB with notes': (name) =>
      wholeRelease(name, (version) => ({
        'templates/all.yaml': resources(),
        'templates/NOTES.txt': `Version ${version} is installed.`,
      })),
    'A Chart.yaml of 4 MiB': (name) =>
      chart(name, {
        'Chart.yaml':
          CHART['Chart.yaml'] + printYaml({ annotations: keys(90_000, 'v'.repeat(28)) }),
      }),
    'An overlay of 4 MiB': (name) => overlay(name, { ...OF_ALL, 'all.yaml': resources() }),
    'An overlay of 4 MiB, refused': (name) =>
      overlay(name, { ...OF_ALL, 'all.yaml': `${resources()}---\nkind: ConfigMap\n` }, 422),
    'A kustomization of 4 MiB': (name) => overlay(name, { 'kustomization.yaml': generators() }),
    'A kustomization of 4 MiB, refused': (name) =>
      overlay(name, { 'kustomization.yaml': `${generators()}resources: [none.yaml]\n` }, 422),
  };
}
