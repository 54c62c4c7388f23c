import { printYaml } from '@fieldwork/manifest';
import { toYaml } from '../workload.ts';
import { keys, list, MIB, mostObjects, object, times } from './inputs.ts';

const HEAD = printYaml(object('ConfigMap', 'c-0', {}));

/** Long texts, of which the cluster sees at most one object. */
export function readingCases({ measure, namespace }) {
  /** The whole text is read, and one object of it previewed. */
  const read = (name: string, manifest: string, status?: number) =>
    measure(name, 'plan', { namespace, manifest, only: [`${namespace}/configmap/c-0`] }, status);

  return {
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
    'A Secret on one line': (name) =>
      read(
        name,
        `${HEAD}---\n${JSON.stringify(object('Secret', 's', { stringData: keys(10_000, 'a'.repeat(80)) }))}`,
      ),
    async 'An edit of 5,000 opened objects'(name) {
      const manifest = toYaml(mostObjects().slice(0, 5000));
      const request = { namespace, manifest, base: manifest, only: [`${namespace}/configmap/c-0`] };
      await measure(name, 'plans', { change: { kind: 'apply', request } });
    },
  };
}
