/** A chart that a platform team lists in the catalogue. */
import { createHash } from 'node:crypto';
import { dirname, resolve } from 'node:path';
import { child, isObject, objectAt, stringAt, type JsonObject } from '@fieldwork/json';
import type { Diagnostic } from '@fieldwork/manifest';
import type { Document } from '@fieldwork/manifest/documents';
import { fault, RenderError } from '../errors.ts';
import { fixedValuesOf } from '../values/fixed.ts';
import { holdsPlaceholder } from '../values/restore.ts';
import type { Track } from '../watch.ts';
import { chartAt, describeChart, type Chart } from './chart.ts';
import { referencedChart, type Reference } from './pull.ts';

export interface CatalogueChart {
  title: string;
  description: string;
  /** The chart's own name. */
  chart: string;
  version: string;
  appVersion?: string;
  digest: string;
  fixed: JsonObject;
  /** A chart in a registry is pulled at its first use, so that an outage there stops no server. */
  open: () => Promise<Chart>;
}

const FIELDS = new Map([
  ['title', 'string'],
  ['description', 'string'],
  ['chart', 'string'],
  ['version', 'string'],
  ['repository', 'string'],
  ['plainHttp', 'boolean'],
  ['fixed', 'object'],
]);
const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  boolean: 'true or false',
  object: 'a map',
};
const EXACT_VERSION = /^v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/;
const PULL_MS = 120_000;

const isRemote = ({ value }: Document) =>
  stringAt(value, 'repository') !== undefined || !!stringAt(value, 'chart')?.includes('://');

function* faultsIn(document: Document): Generator<Diagnostic> {
  const { value, locate } = document;
  const at = (message: string, ...path: (string | number)[]) =>
    fault('invalid-entry', message, locate(path));
  for (const [key, given] of Object.entries(objectAt(value) ?? {})) {
    const type = FIELDS.get(key);
    if (!type)
      yield at(`"${key}" is not supported here. Use ${[...FIELDS.keys()].join(', ')}.`, key);
    else if (type === 'object' ? !isObject(given) : typeof given !== type) {
      yield at(`${key} must be ${TYPE_NAMES[type]}.`, key);
    }
  }
  if (isRemote(document) && !EXACT_VERSION.test(stringAt(value, 'version') ?? '')) {
    yield at('A chart that is pulled needs its exact version, such as 1.2.3.', 'version');
  } else if (!isRemote(document) && child(value, 'version') !== undefined) {
    yield at('A folder or an archive has its own version. Leave this out.', 'version');
  }
  for (const { path, value: fixed } of fixedValuesOf(objectAt(value, 'fixed') ?? {})) {
    if (holdsPlaceholder(fixed))
      yield at('This is a placeholder. Write the value.', 'fixed', ...path);
    if (path.lastIndexOf('global') > 0) {
      yield at("Anyone's top-level global would replace this. Fix it there.", 'fixed', ...path);
    }
  }
}

function pulledOnce(source: Reference): () => Promise<Chart> {
  let pulling: Promise<Chart> | undefined;
  return () =>
    (pulling ??= referencedChart(source, { signal: AbortSignal.timeout(PULL_MS) }).catch(
      (error: Error) => {
        pulling = undefined;
        if (error.name !== 'TimeoutError') throw error;
        throw new RenderError('render-failed', "The chart's repository did not answer in time.");
      },
    ));
}

export async function readChartEntry(
  { path, text }: { path: string; text: string },
  document: Document,
  track: Track,
): Promise<{ entry?: CatalogueChart; faults: Diagnostic[] }> {
  const faults = [...faultsIn(document)];
  if (faults.length > 0) return { faults };
  const field = (key: string) => stringAt(document.value, key);
  const [reference = '', version = ''] = [field('chart'), field('version')];
  const hash = createHash('sha256').update(text);
  const entryOf = (
    about: { name: string; version: string; appVersion?: string; description?: string },
    open: CatalogueChart['open'],
  ) => ({
    title: field('title') ?? about.name,
    description: field('description') ?? about.description ?? '',
    chart: about.name,
    version: about.version,
    appVersion: about.appVersion,
    digest: hash.digest('hex').slice(0, 12),
    fixed: objectAt(document.value, 'fixed') ?? {},
    open,
  });
  if (isRemote(document)) {
    const plainHttp = child(document.value, 'plainHttp') === true;
    const open = pulledOnce({ reference, version, repository: field('repository'), plainHttp });
    const name = /([^/?]*)\/*(?:\?.*)?$/.exec(reference)?.[1] ?? '';
    return { entry: entryOf({ name, version }, open), faults };
  }
  try {
    const location = resolve(dirname(path), reference);
    await track(location, { deep: true });
    const chart = await chartAt(location, { copy: true });
    for (const { name, bytes } of chart.files)
      hash.update(`${name} ${bytes.length} `).update(bytes);
    const about = await describeChart(chart);
    if (!about.name || !about.version) {
      throw new RenderError('invalid-request', 'Its Chart.yaml needs a name and a version.');
    }
    return { entry: entryOf(about, async () => chart), faults };
  } catch (error) {
    if (!(error instanceof RenderError)) throw error;
    const [{ location, message } = { message: error.message }] = error.diagnostics;
    const why = location ? `${location.file}:${location.line}: ${message}` : message;
    return { faults: [fault('invalid-entry', why, document.locate(['chart']))] };
  }
}
