import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { scrubberOf } from '@fieldwork/fields';
import {
  child,
  isEqual,
  listAt,
  objectAt,
  parseJson,
  parseJsonInSteps,
  runInSlices,
} from '@fieldwork/json';
import { stringAt, stringifyJson, withEdits, type JsonObject } from '@fieldwork/json';
import type { ClusterClient } from '@fieldwork/kube';
import type { Diagnostic } from '@fieldwork/manifest';
import { RenderError } from '../errors.ts';
import { textFile, textOf, writeFiles } from '../files.ts';
import { findHelm } from '../programs.ts';
import { environmentFor, run, withFolder, type RunOptions } from '../run.ts';
import { readValues, type ValuesRequest } from '../values/given.ts';
import { holdsPlaceholder } from '../values/restore.ts';
import { merged } from '../values/tree.ts';
import { asSecret, notesOf } from '../values/withhold.ts';
import { textsIn } from './archive.ts';
import { metadataOf, writeChart, type Chart } from './chart.ts';
import { crdsOf, isCrdFile, kindsDefinedIn, type CrdFile } from './crds.ts';
import { kindsNamedIn, unknownKindsIn } from './discovery.ts';
import { helmFailure, helmWarnings } from './messages.ts';
import { ClusterProxy } from './proxy.ts';
import { withClosedSchemas } from './schemaGuard.ts';
import { settleValues, valuesText, withReused, type Reuse } from './values.ts';

/** One revision in a release's history. */
export interface PastRevision {
  revision: number;
  status: string;
  /** Helm's JSON. */
  record: JsonObject;
  /** The Secret that holds it. */
  secret: JsonObject;
}

export interface RenderRequest extends ValuesRequest, Reuse {
  release: { namespace: string; name: string };
  chart: Chart;
  fixed?: JsonObject;
  skipSchemaValidation?: boolean;
}

export interface RenderOptions extends RunOptions {
  client: ClusterClient;
  /** Oldest first. It is awaited late, so that it can arrive while helm starts. */
  history: Promise<PastRevision[]>;
}

export interface Rendering {
  /** The coming release, as helm prints it. It holds Secret values. */
  release: JsonObject;
  crds: CrdFile[];
  /** With Secret values hidden. */
  notes?: string;
  diagnostics: Diagnostic[];
}

/** Helm names the unknown kinds of the new manifest first, and then those of the last one. */
const ATTEMPTS = 3;
/** Shorter values occur in any message. A short credential is hidden all the same. */
const DISTINCTIVE_LENGTH = 4;

/** The revision that an upgrade starts from: the last that succeeded, or else the last. */
export function presentOf<Revision extends PastRevision>(
  history: Revision[],
): Revision | undefined {
  if (history.at(-1)?.status === 'uninstalled') return undefined;
  return history.findLast(({ status }) => status === 'deployed') ?? history.at(-1);
}

function helmEnvironment(options: RunOptions, folder: string): NodeJS.ProcessEnv {
  const inherited: NodeJS.ProcessEnv = environmentFor(options, folder);
  if (!/^(?:secrets?)?$/.test(inherited.HELM_DRIVER ?? '')) {
    const message =
      'Fieldwork keeps releases in Secrets, as Helm does by default. Unset HELM_DRIVER.';
    throw new RenderError('invalid-request', message);
  }
  return {
    ...Object.fromEntries(Object.entries(inherited).filter(([name]) => !name.startsWith('HELM_'))),
    KUBECONFIG: join(folder, 'kubeconfig'),
    KUBECACHEDIR: join(folder, 'cache'),
    HELM_PLUGINS: join(folder, 'plugins'),
    // It is short-lived, so collecting garbage would only slow it.
    GOGC: '400',
    HELM_QPS: '10000',
    HELM_BURST_LIMIT: '10000',
  };
}

const kubeconfigFor = (server: string) =>
  stringifyJson({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: 'render', cluster: { server } }],
    contexts: [{ name: 'render', context: { cluster: 'render' } }],
    'current-context': 'render',
  });

/** An error can quote any value, and the release that would tell which are secret does not exist. */
const everythingIn = (values: JsonObject) =>
  asSecret(values, ({ value }) => typeof value === 'string' && value.length >= DISTINCTIVE_LENGTH);

async function renderIn(
  folder: string,
  proxy: ClusterProxy,
  request: RenderRequest,
  options: RenderOptions,
): Promise<Rendering> {
  const { release, fixed = {}, skipSchemaValidation } = request;
  const presentRecord = async () => presentOf(await options.history)?.record;
  const given = await readValues(request, options.signal);
  await nextTurn();
  const needsPresent = !isEqual(fixed, {}) || holdsPlaceholder(given.values);
  await nextTurn();
  const final = await settleValues(given, request, {
    fixed,
    present: needsPresent ? await presentRecord() : undefined,
    latest: needsPresent ? (await options.history).at(-1)?.record : undefined,
  });
  const chart = request.chart.isUpload
    ? { ...request.chart, files: withClosedSchemas(request.chart.files) }
    : request.chart;
  const env = helmEnvironment(options, folder);
  const program = await findHelm(options);
  const address = await proxy.listen();
  await writeFiles(folder, [textFile('kubeconfig', kubeconfigFor(address))]);

  async function helm(args: string[], input: string) {
    const common = [`--namespace=${release.namespace}`, '--values=-'];
    const output = await run([...program, ...args, ...common], { env, input }, options);
    // A chart must never be rendered as if what it looked for were not there.
    if (proxy.failure) throw proxy.failure;
    return output;
  }

  async function explain(stderr: string) {
    const present = (await presentRecord()) ?? {};
    const values = [given.values, final.values, objectAt(present, 'config') ?? {}];
    const quotable = await Promise.all(values.map(everythingIn));
    const scrub = scrubberOf([...quotable, ...proxy.secretsRead()]);
    const text = stderr.replaceAll(address, '').replaceAll(folder, '');
    return helmFailure(text, {
      chartName: (await metadataOf(chart)).name,
      files: chart.files,
      given,
      scrub,
    });
  }

  const crds = await crdsOf(chart, async (outline) => {
    const present = await presentRecord();
    const keepsDefaults = final.flags.includes('--reuse-values');
    const values = merged(
      (keepsDefaults && objectAt(present, 'chart', 'values')) || {},
      final.flags.includes('--reset-values')
        ? final.values
        : withReused(final.values, request, present),
    );
    const version = stringAt(parseJson((await proxy.read('/version')).text), 'gitVersion');
    const path = await writeChart(folder, 'outline', outline);
    const args = ['template', release.name, path, '--include-crds', `--kube-version=${version}`];
    const { ok, stdout, stderr } = await helm(args, await valuesText({ ...final, values }));
    if (!ok) throw await explain(stderr);
    return stdout;
  });
  if (crds.length > 0) {
    // On an install, helm has made the CRDs by the time it renders.
    proxy[(await presentRecord()) ? 'accepted' : 'installing'] = await kindsDefinedIn(
      crds,
      options.signal,
    );
  }

  const args = [
    'upgrade',
    release.name,
    chart.folder ?? (await writeChart(folder, 'chart', chart)),
    '--install',
    '--dry-run=server',
    '--output=json',
    // The plan's dry runs check more, and say where.
    '--disable-openapi-validation',
    ...(skipSchemaValidation ? ['--skip-schema-validation'] : []),
    ...final.flags,
  ];
  await nextTurn();
  const input = await valuesText(final);
  await nextTurn();
  const likely = kindsNamedIn([input, ...textsIn(chart.files)]);
  for (let attempt = 1; ; attempt++) {
    // Helm can cache nothing while a file has the place of its folder.
    await rm(join(folder, 'cache'), { recursive: true, force: true });
    await writeFiles(folder, [textFile('cache', '')]);
    let opening: Promise<void> | undefined;
    const openCache = async () => {
      const manifest = stringAt(await presentRecord(), 'manifest') ?? '';
      for (const kind of kindsNamedIn([manifest])) likely.add(kind);
      await rm(join(folder, 'cache'));
    };
    proxy.shortcut = { likely, allowCache: () => (opening ??= openCache()) };
    const { ok, stdout, stderr } = await helm(args, input);
    if (ok) {
      const printed = objectAt(await runInSlices(parseJsonInSteps(stdout))) ?? {};
      await nextTurn();
      const warnings = [...final.warnings, ...helmWarnings(stderr)];
      return finish(printed, { request, crds, proxy, warnings }, options);
    }
    const unknown = unknownKindsIn(stderr);
    if (unknown.length === 0 || attempt === ATTEMPTS) throw await explain(stderr);
    proxy.accepted = [...proxy.accepted, ...unknown];
  }
}

async function finish(
  printed: JsonObject,
  parts: { request: RenderRequest; crds: CrdFile[]; proxy: ClusterProxy; warnings: Diagnostic[] },
  options: RenderOptions,
): Promise<Rendering> {
  const history = await options.history;
  const { request, crds, proxy, warnings } = parts;
  const schema = request.chart.files.find(({ name }) => name === 'values.schema.json');
  const release = withEdits(printed, [
    // After an uninstall that kept the history, a dry run counts from 1 and a real install does not.
    { path: ['version'], value: (history.at(-1)?.revision ?? 0) + 1 },
    // The record gets the schema as it was written, and not as helm was given it.
    ...(schema && request.chart.isUpload && stringAt(printed, 'chart', 'schema')
      ? [{ path: ['chart', 'schema'], value: Buffer.from(textOf(schema)).toString('base64') }]
      : []),
  ]);
  // Helm's own list leaves out what .helmignore names.
  const loaded = new Set(listAt(release, 'chart', 'files').map((file) => stringAt(file, 'name')));
  const isDeprecated = child(objectAt(release, 'chart', 'metadata'), 'deprecated') === true;
  const deprecation: Diagnostic[] = isDeprecated
    ? [{ severity: 'warning', code: 'deprecated-chart', message: 'This chart is deprecated.' }]
    : [];
  return {
    release,
    crds: crds.filter(({ name }) => !isCrdFile(name) || loaded.has(name)),
    notes: await notesOf(release, options.signal, () => proxy.secretsRead()),
    diagnostics: [...warnings, ...deprecation],
  };
}

/** Has helm render the release's next revision. Nothing is written, and nothing could be. */
export async function renderChart(request: RenderRequest, options: RenderOptions) {
  const proxy = new ClusterProxy(options.client, async () => {
    const history = await options.history;
    // Helm decodes every record that it is given, and needs only these.
    const needed = new Set([presentOf(history), history.at(-1)]);
    return [...needed].flatMap((each) => (each ? [each.secret] : []));
  });
  try {
    return await withFolder((folder) => renderIn(folder, proxy, request, options));
  } finally {
    proxy.close();
  }
}
