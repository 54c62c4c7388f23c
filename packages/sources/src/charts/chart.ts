/** A chart from an upload, a folder, an archive or a release's record, in one form. */
import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { child, listAt, objectAt, runInSlices, stringAt, type JsonObject } from '@fieldwork/json';
import { printYamlInSteps } from '@fieldwork/manifest';
import { readDocumentsAsync } from '@fieldwork/manifest/thread';
import { failure, RenderError } from '../errors.ts';
import { Allowance, bytesOf, filesOf, readFolder, safeName } from '../files.ts';
import { textFile, textOf, writeFiles, type Upload } from '../files.ts';
import { secretInChart, secretInRelease, withheld } from '../values/withhold.ts';
import {
  mapFiles,
  pack,
  packed,
  textsIn,
  unpack,
  withSubcharts,
  type ChartFile,
} from './archive.ts';
import { parseSchema } from './schemaGuard.ts';

export interface Chart {
  files: ChartFile[];
  /** Helm follows .helmignore in a folder, and not in an archive. */
  form: 'folder' | 'archive';
  /** Present if helm is to read a folder where it is. `files` then lacks the rest of that folder. */
  folder?: string;
  /** Anyone may have written it, so it must not reach outside itself. */
  isUpload: boolean;
}

const PART_OF_CHART =
  /^(?:Chart\.yaml|requirements\.yaml|values\.(?:yaml|schema\.json)|README\.md|\.helmignore|(?:crds|charts|templates)(?:\/|$))/i;

const fileOf = (files: ChartFile[], name: string) => files.find((file) => file.name === name);

function chartOf(files: ChartFile[], rest: Omit<Chart, 'files'>): Chart {
  if (fileOf(files, 'Chart.yaml')) return { files, ...rest };
  throw new RenderError('invalid-request', 'This is not a chart: it has no Chart.yaml.');
}

export async function uploadedChart(source: { archive: string } | { files: Upload[] }) {
  const allowance = new Allowance(true);
  if ('archive' in source) {
    const name = 'The archive';
    const bytes = await runInSlices(bytesOf({ name, base64: source.archive }, allowance));
    return chartOf(await unpack({ name, bytes }, allowance), { form: 'archive', isUpload: true });
  }
  const given = await runInSlices(filesOf(source.files, allowance));
  // A browser names a dropped folder's files with that folder in front.
  const folder = `${given[0]?.name.split('/')[0]}/`;
  const files = given.every(({ name }) => name.startsWith(folder))
    ? given.map((file) => ({ ...file, name: file.name.slice(folder.length) }))
    : given;
  return chartOf(await withSubcharts(files, allowance), { form: 'folder', isUpload: true });
}

/** A folder or an archive on this machine. A copy stays as it is when the files change. */
export async function chartAt(path: string, { copy = false } = {}): Promise<Chart> {
  const allowance = new Allowance(false);
  try {
    if (!(await stat(path)).isDirectory()) {
      const files = await unpack({ name: basename(path), bytes: await readFile(path) }, allowance);
      return chartOf(files, { form: 'archive', isUpload: false });
    }
    const files = await readFolder(path, (name) => {
      // A mounted ConfigMap has a second copy of its files in `..data`.
      if (/(?:^|\/)(?:\.\.|\.git$)/.test(name)) return false;
      return copy || PART_OF_CHART.test(name);
    });
    const folder = copy ? undefined : path;
    return chartOf(await withSubcharts(files, allowance), {
      form: 'folder',
      folder,
      isUpload: false,
    });
  } catch (error) {
    const { code, path: file = path } = error as NodeJS.ErrnoException;
    if (error instanceof RenderError || !code) throw error;
    throw new RenderError('invalid-request', `Cannot read ${file} (${code}).`);
  }
}

/** The chart that a release was rendered from. Helm records no subchart. */
export async function chartInRecord(
  record: JsonObject,
  { isUpload, isShown }: Record<string, boolean>,
  signal?: AbortSignal,
) {
  const chart = objectAt(record, 'chart') ?? {};
  const manifests = [record, ...listAt(record, 'hooks')];
  const hasSubcharts =
    ['metadata', 'lock'].some((part) => listAt(chart, part, 'dependencies').length > 0) ||
    manifests.some((each) => /^[^/]+\/charts\//.test(stringAt(each, 'path') ?? '')) ||
    /^# Source: [^/\n]+\/charts\//m.test(stringAt(record, 'manifest') ?? '');
  if (hasSubcharts) {
    const message =
      "This release's chart has subcharts, which Helm does not keep in the cluster. Give the chart itself.";
    throw new RenderError('invalid-request', message);
  }
  const defaults = objectAt(chart, 'values') ?? {};
  const schema = stringAt(chart, 'schema');
  // After --reuse-values, the defaults in a record include the values of the revision before.
  const values = isShown
    ? await withheld(defaults, await secretInRelease(record, signal))
    : defaults;
  const files = [
    textFile('Chart.yaml', await runInSlices(printYamlInSteps(child(chart, 'metadata') ?? {}))),
    textFile('values.yaml', await runInSlices(printYamlInSteps(values))),
    ...(schema ? [{ name: 'values.schema.json', bytes: Buffer.from(schema, 'base64') }] : []),
    ...[...listAt(chart, 'templates'), ...listAt(chart, 'files')].map((file) => ({
      name: safeName(stringAt(file, 'name') ?? ''),
      bytes: Buffer.from(stringAt(file, 'data') ?? '', 'base64'),
    })),
  ];
  // Whoever may write the record could add an archive, whose schema would go unchecked.
  const own = files.filter(({ name }) => !/^charts\/.*(?<!\.prov)$/is.test(name));
  return chartOf(own, { form: 'archive', isUpload: isUpload ?? true });
}

/** Writes the chart below `parent`, and gives the path for helm. */
export async function writeChart(parent: string, name: string, { files, form }: Chart) {
  if (form === 'folder') await writeFiles(join(parent, name), await packed(files));
  else await writeFiles(parent, [{ name: `${name}.tgz`, bytes: await pack(files) }]);
  return join(parent, form === 'folder' ? name : `${name}.tgz`);
}

export async function metadataOf({ files }: Chart) {
  const file = fileOf(files, 'Chart.yaml') ?? textFile('Chart.yaml', '');
  const source = textOf(file);
  const { documents, diagnostics } = await readDocumentsAsync([{ name: file.name, text: source }]);
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw failure('The chart', errors);
  const text = (key: string) => {
    const value = child(documents[0]?.value, key);
    return value === undefined || typeof value === 'object' ? undefined : `${value}`;
  };
  return {
    name: text('name') ?? '',
    version: text('version') ?? '',
    appVersion: text('appVersion'),
    description: text('description') ?? '',
  };
}

/** Nothing for a chart without subcharts. */
export function digestOfSubcharts({ files }: Chart): string | undefined {
  const digest = (content: Buffer | string) => createHash('sha256').update(content).digest('hex');
  const lines: string[] = [];
  mapFiles(files, ({ bytes }, path) => {
    if (path.startsWith('charts/')) lines.push(`${digest(bytes)} ${path}`);
    return undefined;
  });
  return lines.length > 0 ? digest(lines.toSorted().join('\n')) : undefined;
}

/** What a form needs. Whoever fills it in may have no right to the secrets among the `fixed` values. */
export async function describeChart(chart: Chart, fixed: JsonObject = {}) {
  const [defaults, schemaFile] = ['values.yaml', 'values.schema.json'].map((name) =>
    fileOf(chart.files, name),
  );
  const readme = chart.files.find(({ name }) => name.toLowerCase() === 'readme.md');
  const schema = schemaFile?.bytes.length ? objectAt(parseSchema(schemaFile)) : undefined;
  return {
    ...(await metadataOf(chart)),
    defaults: defaults ? textOf(defaults) : '',
    schema,
    fixed: await withheld(fixed, secretInChart(schema, textsIn(chart.files))),
    readme: readme?.bytes.toString(),
  };
}
