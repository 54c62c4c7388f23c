/** Kustomize names no line, and quotes whatever it could not read: a Secret's literals too. */
import { posix } from 'node:path';
import { HIDDEN, maskProse } from '@fieldwork/fields';
import { fenceFault, type Diagnostic } from '@fieldwork/manifest';
import { readDocumentsAsync, readManifestAsync } from '@fieldwork/manifest/thread';
import { fault, placeIn } from '../errors.ts';
import { KUSTOMIZATION_NAMES } from './kustomization.ts';

const LONGEST = 1500;

/** Each keeps its first group, and hides the rest. */
const QUOTATIONS = [
  /(literal sources? )[^]*/,
  /(invalid utf8 bytes|is not a valid key name)[^]*/,
  /(patch: )"(?:[^"\\]|\\.)*"/g,
  /(patch from |\bmap(?=\[)|(?=\{))[^]*/,
  /(cannot (?:unmarshal|decode) !!\w+ )`[^`]*`/g,
  /(invalid map key: |unknown anchor |invalid character )[^]*/,
  // A patch that is written inline, where a path was expected.
  /()(?:"[^"]*\\n[^]*|'[^']*\n[^]*)/,
];

function withoutValues(text: string): string {
  const hidden = QUOTATIONS.reduce((left, each) => left.replace(each, `$1${HIDDEN}`), text);
  return maskProse(hidden.split('\n')[0] ?? '').slice(0, LONGEST);
}

export interface Folder {
  /** As Kustomize spells it in its messages. */
  root: string;
  /** The overlay, below `root`. */
  overlay: string;
  /** A file below or beside `root`, under the name that the person knows it by. */
  read(path: string): Promise<{ name: string; text: string } | undefined>;
}

const errorsIn = ({ diagnostics }: { diagnostics: Diagnostic[] }) =>
  diagnostics.filter(({ severity }) => severity === 'error').slice(0, 20);

const wordsOf = (message: string) => message.slice(0, LONGEST).match(/[\w./-]*[\w/]/g) ?? [];

/** The fences in the files that a message about unreadable YAML names. */
async function fencesInNamed(message: string, where: string, folder: Folder) {
  if (!/yaml: |unable to parse|MalformedYAML/.test(message)) return [];
  const names = new Set(wordsOf(message).filter((word) => /\.(?:ya?ml|json)$/.test(word)));
  const files = await Promise.all([...names].map((name) => folder.read(posix.join(where, name))));
  const byName = new Map(files.map((file) => [file?.name, file && fenceFault(file)]));
  return [...byName.values()].filter((found) => found !== undefined);
}

/** The first line of a kustomization that has something which the message names. */
function lineOf(kustomization: string, message: string, resource?: string): number {
  const lines = kustomization.split('\n');
  const words = wordsOf(message);
  const candidates = [
    /unknown field "(\w+)"|Kustomization\.(\w+)/.exec(message)?.findLast(Boolean),
    /^(apiVersion|kind) (?:for|should)/.exec(message)?.[1],
    resource?.replace(/^\.\//, ''),
    ...words.filter((word) => /\.[a-z]+$/.test(word)).map((word) => posix.basename(word)),
    message.includes('literal') ? 'literals' : /patch/i.exec(message)?.[0].toLowerCase(),
  ];
  const indexes = candidates.map((word) =>
    word ? lines.findIndex((each) => each.includes(word)) : -1,
  );
  return (indexes.find((index) => index >= 0) ?? 0) + 1;
}

/** Some builds of kubectl write their error as a log entry: quoted, or indented if it has several lines. */
function errorIn(stderr: string): string {
  const [, quoted, indented] =
    /"command failed" err=(?:"(.*)"$|<\n([^]*)\n >$)/m.exec(stderr) ?? [];
  return (
    quoted?.replace(/\\(["\\])/g, '$1') ??
    indented?.replace(/^\t/gm, '') ??
    /^error: (.*)/ims.exec(stderr)?.[1] ??
    stderr
  );
}

export async function kustomizeFaults(stderr: string, folder: Folder): Promise<Diagnostic[]> {
  const whole = errorIn(stderr).trim();
  // A failure in a base is wrapped in one message for each kustomization that leads there.
  const bases = whole.matchAll(
    /(?:recursed accumulation of|couldn't make target for) path '([^']*)': /g,
  );
  const base = [...bases].at(-1);
  const where = base?.[1] ? posix.relative(folder.root, base[1]) : folder.overlay;
  const innermost = base ? whole.slice(base.index + base[0].length) : whole;
  const text = innermost
    .replace(/^Failed to read kustomization file under .*\n/, '')
    .replaceAll(`${folder.root}/`, '')
    .replaceAll(`'${folder.root}'`, "'.'");
  const files = await Promise.all(
    KUSTOMIZATION_NAMES.map((name) => folder.read(posix.join(where, name))),
  );
  const kustomization = files.find(Boolean);
  const message = withoutValues(text);
  if (!kustomization) return [fault('kustomize', message)];
  // An upload's kustomization is written anew, so its own fences are not always the cause.
  const ownFence = /invalid Kustomization: .*yaml: /.test(text) && fenceFault(kustomization);
  const ofFences = ownFence ? [ownFence] : await fencesInNamed(text, where, folder);
  if (ofFences.length > 0) return ofFences;
  const ofSyntax = errorsIn(await readDocumentsAsync([kustomization]));
  if (ofSyntax.length > 0) return ofSyntax;

  const resource = /accumulating resources from '([^'\n]*)'/.exec(text)?.[1];
  const named = resource && (await folder.read(posix.join(where, resource)));
  // Kustomize counts lines from the start of a document, and not of its file.
  const ofResource =
    named && /yaml:|missing/.test(text) ? errorsIn(await readManifestAsync([named])) : [];
  if (ofResource.length > 0) return ofResource;
  const place = placeIn(kustomization.name, lineOf(kustomization.text, text, resource));
  return [fault('kustomize', message, place)];
}

/** Such as that a field is deprecated. */
export function kustomizeWarnings(stderr: string): Diagnostic[] {
  const messages = Array.from(stderr.matchAll(/^# Warning: (.*)/gm), ([, text = '']) => text);
  return [...new Set(messages)].map((text) => ({
    severity: 'info',
    code: 'kustomize',
    message: withoutValues(text),
  }));
}
