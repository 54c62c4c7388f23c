import { randomBytes } from 'node:crypto';
import { stringifyJson } from '@fieldwork/json';
import { loadKubeconfig } from '@fieldwork/kube';
import { sharedCluster } from '@fieldwork/testbed';
import { onTestFinished as onThisTestFinished } from 'vitest';
import { execute, preview as previewChange } from '../src/index.ts';

const fingerprintKey = randomBytes(32);

export const toText = (manifest) =>
  typeof manifest === 'string'
    ? manifest
    : [manifest]
        .flat()
        .map((o) => stringifyJson(o))
        .join('\n');

export const manifestApply = (request) => ({ kind: 'apply', request });
export const ownershipEdit = (request) => ({ kind: 'ownership', request });
export const bundleDeletion = (request) => ({ kind: 'delete-bundle', request });

/** A finished stream, with its steps in the plan's order. */
export async function collect(stream, onEvent = (_event) => {}) {
  const events = [];
  for await (const event of stream) {
    events.push(event);
    await Promise.resolve(onEvent(event));
  }
  const steps = events.filter((e) => e.type === 'object').sort((a, b) => a.index - b.index);
  return {
    events,
    steps,
    step: steps[0],
    actions: steps.map((step) => step.action),
    /** By `Kind/name`, without a bundle's parent and Lease. */
    results: Object.fromEntries(
      steps
        .filter(({ role }) => role !== 'parent' && role !== 'lease')
        .map(({ ref, action }) => [`${ref.kind}/${ref.name}`, action]),
    ),
    summary: events.at(-1),
    diagnostics: events.filter((e) => e.type === 'diagnostic'),
    consequences: events.filter((e) => e.type === 'consequence'),
    fingerprints: Object.fromEntries(
      steps.filter((s) => s.fingerprint).map((s) => [s.id, s.fingerprint]),
    ),
    text: stringifyJson(events),
  };
}

/** The engine on one kubeconfig, with `namespace` as the context's. A concurrent test passes its own `onTestFinished`. */
export async function engineOn(
  kubeconfig,
  namespace,
  { requestTimeoutSeconds = 60, onTestFinished = onThisTestFinished, ...extra } = {},
) {
  const [cluster] = (
    await loadKubeconfig({ path: kubeconfig, requestTimeoutMs: requestTimeoutSeconds * 1000 })
  ).clusters;
  onTestFinished(() => cluster.close());
  const client = cluster.client();
  const pastRuns = [];
  const pastRun = async (id) => pastRuns[id];
  const environment = { cluster: cluster.name, namespace, fingerprintKey, pastRun, ...extra };

  const preview = (change, { onEvent } = {}) =>
    collect(previewChange(change, client, environment), onEvent);
  async function run(change, { signal, onEvent, journal, fingerprints, ...options } = {}) {
    const writes = [];
    const memory = {
      intend: async (intent) => void writes.push({ intent, intendedAt: new Date().toISOString() }),
      record: async (outcome) => {
        writes.find(
          ({ intent }) => intent.step === outcome.step && intent.sequence === outcome.sequence,
        ).outcome = outcome;
      },
    };
    const steps = Object.entries(fingerprints ?? {}).map(([id, fingerprint]) => ({
      id,
      fingerprint,
    }));
    const stream = execute(
      fingerprints ? { change, steps } : change,
      client,
      { ...environment, signal },
      { ...options, run: 'test', journal: { begin: async () => ({ ...memory, ...journal }) } },
    );
    const done = await collect(stream, onEvent);
    // A write that meets a controller's write of the status is refused, and sent again.
    const landed = writes.filter(({ outcome }) => outcome?.landed === 'yes');
    return { ...done, writes, landed };
  }
  const propose = (manifest, options) => manifestApply({ manifest: toText(manifest), ...options });
  const engine = {
    client,
    preview,
    run,
    plan: (manifest, options = {}) => preview(propose(manifest, options), options),
    apply: (manifest, options = {}) => run(propose(manifest, options), options),
    /** The undo of a finished run, as a change. */
    undoOf({ writes }, { bundle, ...request } = {}) {
      const past = writes.map(({ intent, intendedAt, outcome }) => ({
        ...intent,
        intendedAt,
        landed: 'unknown',
        ...outcome,
      }));
      pastRuns.push({
        bundle,
        writes: past,
        isOthersCreation: async () => false,
        formerUids: async () => [],
      });
      return { kind: 'undo', request: { run: String(pastRuns.length - 1), ...request } };
    },
    /** Previews an undo, and runs it with the fingerprints. */
    async undo(done, options = {}) {
      const planned = await preview(engine.undoOf(done, options));
      const { fingerprints } = planned;
      return {
        ...(await run(engine.undoOf(done, options), { ...options, fingerprints })),
        planned,
      };
    },
    /** As the page does it: preview, then apply with the fingerprints. */
    async previewAndApply(manifest, options = {}) {
      const planned = await engine.plan(manifest, options);
      return {
        planned,
        applied: await engine.apply(manifest, { ...options, fingerprints: planned.fingerprints }),
      };
    },
  };
  return engine;
}

/** The engine in a new namespace, and ways for others to read and write there behind its back. */
export async function setUp({ proxied = false, cluster = sharedCluster(), ...options } = {}) {
  const namespace = await cluster.namespace('engine');
  const proxy = proxied ? await cluster.proxy() : undefined;
  (options.onTestFinished ?? onThisTestFinished)(() => proxy?.close());
  const engine = await engineOn((proxy ?? cluster).kubeconfig, namespace, options);

  async function urlOf({ apiVersion, kind, metadata }) {
    const { group, plural, namespaced } = await engine.client.resolve(apiVersion, kind);
    const scope = namespaced ? `/namespaces/${metadata.namespace ?? namespace}` : '';
    return `/${group ? 'apis' : 'api'}/${apiVersion}${scope}/${plural}/${encodeURIComponent(metadata.name)}`;
  }
  async function send(method, object, suffix, request) {
    const { status, body } = await cluster.request(method, (await urlOf(object)) + suffix, request);
    if (status === 404 && method === 'GET') return undefined;
    if (status >= 300) throw new Error(stringifyJson(body));
    return body;
  }
  return {
    ...engine,
    cluster,
    namespace,
    proxy,
    urlOf,
    kubectl: (args, input) =>
      cluster.kubectl(['-n', namespace, ...args], { input: input && toText(input) }),
    get: (object) => send('GET', object, ''),
    remove: (object) => send('DELETE', object, ''),
    applyAs: (manager, object, subresource = '') =>
      send('PATCH', object, `${subresource}?fieldManager=${manager}&force=true`, {
        body: object,
        contentType: 'application/apply-patch+yaml',
      }),
    updateAs: (manager, object, patch, subresource = '') =>
      send('PATCH', object, `${subresource}?fieldManager=${manager}`, {
        body: patch,
        contentType: 'application/merge-patch+json',
      }),
  };
}

export const isWrite = ({ method, url }) =>
  method !== 'GET' && !url.includes('dryRun') && !url.includes('reviews');

export const codesOf = (step) => step.notices.map(({ code }) => code);
export const fieldsIn = (list) => list.map(({ field }) => field);

/** The managers whose raw managedFields have this path. */
export function managersOf(object, ...segments) {
  return object.metadata.managedFields
    .filter((entry) => segments.reduce((node, segment) => node?.[segment], entry.fieldsV1))
    .map((entry) => entry.manager)
    .sort();
}
