import fc from 'fast-check';
import { configMap, deployment, service } from './objects.ts';

// Random objects, and random histories of several managers writing to them.

const some = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 3 });
const value = fc.constantFrom('1', '2');
const mapOf = (...keys) =>
  some(fc.dictionary(fc.constantFrom(...keys), value, { minKeys: 1, noNullPrototype: true }));
const listOf = (names, item) =>
  some(
    fc.shuffledSubarray(names, { minLength: 1 }).chain((chosen) => fc.tuple(...chosen.map(item))),
  );
const metadata = fc.record({
  labels: mapOf('tier', 'example.com/team'),
  annotations: mapOf('note'),
});

const container = fc.record({
  args: some(fc.array(value, { minLength: 1, maxLength: 2 })),
  env: listOf(['A', 'B', 'C'], (name) => fc.record({ name: fc.constant(name), value })),
  ports: listOf([80, 81], (port) =>
    fc.record({ containerPort: fc.constant(port), name: some(value.map((v) => `p${port}-${v}`)) }),
  ),
  resources: some(fc.record({ limits: fc.record({ cpu: fc.constantFrom('0.5', '1') }) })),
});

const kinds = {
  ConfigMap: fc
    .tuple(mapOf('a', 'b.c', 'd'), metadata)
    .map(([data, meta]) => configMap('x', data, meta)),
  Deployment: fc
    .tuple(
      fc.record({
        replicas: some(fc.integer({ min: 0, max: 3 })),
        image: value.map((v) => `web:${v}`),
        container,
      }),
      mapOf('disk', 'zone'),
      metadata,
    )
    .map(([spec, nodeSelector, meta]) => {
      // Paused, so that the controller leaves the annotations alone while a test compares them.
      const made = deployment('x', { ...spec, paused: true });
      Object.assign(made.metadata, meta);
      made.spec.template.spec.nodeSelector = nodeSelector;
      return made;
    }),
  Service: fc
    .record({
      selector: mapOf('app', 'tier'),
      sessionAffinity: some(fc.constant('None')),
      ports: fc.subarray([80, 81], { minLength: 1 }).chain((ports) =>
        fc.tuple(
          ...ports.map((port) =>
            fc.record({
              name: fc.constant(`p${port}`),
              port: fc.constant(port),
              targetPort: some(fc.constantFrom(8080, 'web')),
            }),
          ),
        ),
      ),
    })
    .map((spec) => service('x', spec)),
};

const WRITERS = ['fieldwork', 'fieldwork', 'applier', 'second-applier', 'updater'];

/** Earlier writes, and the manifest that is then ours to apply. */
export function histories({ clientSide = false } = {}) {
  const writer = fc.constantFrom(...WRITERS, ...(clientSide ? ['client-side', 'client-side'] : []));
  return fc.constantFrom('ConfigMap', 'Deployment', 'Deployment', 'Service').chain((kind) =>
    fc.record({
      writes: fc.array(fc.tuple(writer, kinds[kind]), { maxLength: 4 }),
      mine: kinds[kind],
    }),
  );
}

export const settings = (numRuns) => ({
  seed: Number(process.env.FIELDWORK_SEED ?? 20261225),
  numRuns,
  endOnFailure: true,
});
export const resolutions = fc.infiniteStream(fc.constantFrom('take', 'leave', 'share'));

export const choose = ({ conflicts }, stream) =>
  conflicts.map(({ path, options }) => {
    const wish = stream.next().value;
    return { path, resolution: options.includes(wish) ? wish : 'take' };
  });

let count = 0;

/** Plays a history under a new name, and returns our manifest under that name. */
export async function play(t, { writes, mine }) {
  const name = `x${count++}`;
  const named = (object) =>
    JSON.parse(JSON.stringify({ ...object, metadata: { ...object.metadata, name } }));
  for (const [writer, object] of writes) {
    const body = named(object);
    const write =
      writer === 'client-side'
        ? t.kubectl(['apply', '--validate=false', '-f', '-'], body)
        : writer === 'updater'
          ? t.cluster.request('PATCH', `${await t.urlOf(body)}?fieldManager=updater`, {
              body,
              contentType: 'application/strategic-merge-patch+json',
            })
          : t.applyAs(writer, body);
    // A random write may be invalid; the history goes on without it.
    await write.catch(() => {});
  }
  return named(mine);
}

/** An object without what the server keeps for itself, worked out apart from the code under test. */
export function plainContent(object) {
  if (!object) return undefined;
  const {
    status: _status,
    metadata: { name, namespace, labels, annotations },
    ...rest
  } = object;
  return JSON.parse(
    JSON.stringify({ ...rest, metadata: { name, namespace, labels, annotations } }),
  );
}

/** Each owner's fields as the server prints them, straight from the raw managedFields. */
export function rawOwnership(object) {
  const print = (key) =>
    key.startsWith('f:')
      ? `.${key.slice(2)}`
      : `[${Object.entries(JSON.parse(key.slice(2)))
          .map(([k, v]) => `${k}=${JSON.stringify(v)}`)
          .join(',')}]`;
  const walk = (node, path) => {
    const below = Object.keys(node).filter((key) => key !== '.');
    const own = '.' in node || below.length === 0 ? [path] : [];
    return [...own, ...below.flatMap((key) => walk(node[key], path + print(key)))];
  };
  return (object?.metadata.managedFields ?? [])
    .filter(({ subresource }) => subresource !== 'status')
    .flatMap(({ manager, operation, fieldsV1 }) =>
      walk(fieldsV1, '').map((path) => `${manager}/${operation} ${path}`),
    )
    .sort();
}
