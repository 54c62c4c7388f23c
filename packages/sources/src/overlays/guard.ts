/**
 * Kustomize fetches any path that looks like an address, and has no flag against it. So it gets a copy
 * of an upload that holds only the files reached from the overlay, with each kustomization written
 * anew and every path in it spelt `./…`, which is never an address.
 */
import { posix } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  isObject,
  listAt,
  runInSlices,
  type Json,
  type JsonObject,
  type JsonPath,
} from '@fieldwork/json';
import { printYamlInSteps, type Location } from '@fieldwork/manifest';
import type { Document } from '@fieldwork/manifest/documents';
import { failure, fault, placeIn, RenderError } from '../errors.ts';
import { quoted, textFile, textOf, type File } from '../files.ts';
import { MEBIBYTE } from '../limits.ts';
import type { ReadText } from './reading.ts';
import {
  BUILT_IN,
  folded,
  KUSTOMIZATION_NAMES,
  PATHS,
  ruleFor,
  WITHOUT_PATHS,
} from './kustomization.ts';
import type { Role, Rule } from './kustomization.ts';

type MapDocument = Document & { value: JsonObject };

const LOOKS_REMOTE = /^(?:[a-z+]+:\/\/|git::|[\w-]+@|github\.com[/:])/i;
const USE_COMMAND = 'Render it on your own machine, with "fieldwork diff -k".';
const DEEPEST = 50;
const MOST_PATHS = 20_000;
/** Of kustomizations and transformers, counted each time that one is named. */
const MOST_PARSED = 4 * MEBIBYTE;
const VALUES_BETWEEN_PAUSES = 200;

function refuse(message: string, location: Location): never {
  throw failure('The overlay', [fault('not-allowed', message, location)], 'not-allowed');
}

function fail(message: string, location: Location): never {
  throw failure('The overlay', [fault('kustomize', message, location)]);
}

/** One at a time, since the depth and the names of written files depend on the order. */
async function mapInTurn<Item, Result>(
  items: Item[],
  change: (item: Item, index: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const [index, item] of items.entries()) results.push(await change(item, index));
  return results;
}

/** Before version 5, Kustomize took the value of a variable without one from its own environment. */
function refuseBareVariables(name: string, text: string): void {
  const index = text
    .split('\n')
    .findIndex((line) => /^\s*[^\s#]/.test(line) && !line.includes('='));
  if (index >= 0) refuse('Write this line as NAME=VALUE.', placeIn(name, index + 1));
}

function rulesOf({ value: { apiVersion, kind }, locate }: MapDocument): Rule {
  const rules = apiVersion === 'builtin' && typeof kind === 'string' && ruleFor(BUILT_IN, kind);
  return rules || refuse('An upload cannot run a plugin, a function or Helm.', locate(['kind']));
}

export class OverlayCopy {
  readonly #uploads: Map<string, File>;
  readonly #used = new Map<string, File>();
  /** These replace an uploaded file of the same name, whatever else it is used as. */
  readonly #written = new Map<string, File>();
  readonly #seen = new Set<string>();
  readonly #read: ReadText;
  #depth = 0;
  #paths = 0;
  #parsed = 0;
  #values = 0;

  constructor(uploads: File[], read: ReadText) {
    this.#read = read;
    this.#uploads = new Map(uploads.map((file) => [file.name, file]));
  }

  get files(): File[] {
    return [...new Map([...this.#used, ...this.#written]).values()];
  }

  kustomizationIn(folder: string): File | undefined {
    const [file, other] = KUSTOMIZATION_NAMES.flatMap(
      (name) => this.#uploads.get(posix.join(folder, name)) ?? [],
    );
    if (file && other) fail(`${file.name} is in the same folder. Keep one.`, placeIn(other.name));
    return file;
  }

  /** Adds a kustomization, with all that it names. */
  async add(file: File): Promise<void> {
    if (!this.#isFirstUse(file, 'kustomization')) return;
    const document = await this.#kustomization(file);
    const copy = await this.#deeper(file, () =>
      this.#copy(document, PATHS, posix.dirname(file.name)),
    );
    const text = await runInSlices(printYamlInSteps(copy));
    this.#written.set(file.name, textFile(file.name, text));
  }

  #isFirstUse({ name }: File, use: string): boolean {
    const before = this.#seen.size;
    return this.#seen.add(`${use} ${name}`).size > before;
  }

  async #deeper<Result>(file: File, work: () => Promise<Result>): Promise<Result> {
    if (++this.#depth > DEEPEST) fail('Kustomizations are nested too deeply.', placeIn(file.name));
    const result = await work();
    this.#depth--;
    return result;
  }

  async #isInline(text: string): Promise<boolean> {
    return isObject((await this.#read({ text })).documents[0]?.value);
  }

  async #mapsIn(file: File): Promise<MapDocument[]> {
    this.#parsed += file.bytes.length;
    if (this.#parsed > MOST_PARSED) {
      const limit = `${MOST_PARSED / MEBIBYTE} MiB`;
      throw new RenderError('limit-exceeded', `The kustomizations are over the limit of ${limit}.`);
    }
    const { documents, diagnostics } = await this.#read({ name: file.name, text: textOf(file) });
    const errors = diagnostics.filter(({ severity }) => severity === 'error');
    if (errors.length > 0) throw failure('The overlay', errors.slice(0, 100));
    return documents.map(({ value, locate }) =>
      isObject(value) ? { value, locate } : fail('Expected a map of fields.', locate([])),
    );
  }

  async #kustomization(file: File): Promise<MapDocument> {
    const [document, other] = await this.#mapsIn(file);
    if (!document) fail('This kustomization is empty.', placeIn(file.name));
    if (other) fail('Kustomize would ignore this second document.', other.locate([]));
    for (const key of Object.keys(document.value)) {
      const [field, place] = [folded(key), document.locate([key])];
      if (field.startsWith('helm')) refuse('An uploaded overlay cannot run Helm.', place);
      if (ruleFor(PATHS, field) || WITHOUT_PATHS.has(field)) continue;
      fail(`A kustomization has no field ${quoted(key)}.`, place);
    }
    return document;
  }

  #copy({ value, locate }: MapDocument, rules: Rule, folder: string): Promise<Json> {
    const copy = async (node: Json, rule: Rule | undefined, path: JsonPath): Promise<Json> => {
      if (++this.#values % VALUES_BETWEEN_PAUSES === 0) await nextTurn();
      if (rule === undefined || node === null || node === '') return node;
      if (Array.isArray(node))
        return mapInTurn(node, (item, index) => copy(item, rule, [...path, index]));
      if (typeof rule === 'string') {
        if (typeof node !== 'string') fail('Expected a path.', locate(path));
        return this.#path(node, rule, folder, locate(path));
      }
      if (!isObject(node)) return node;
      const entries = await mapInTurn(
        Object.entries(node),
        async ([key, each]) =>
          [key, await copy(each, ruleFor(rule, folded(key)), [...path, key])] as const,
      );
      return Object.fromEntries(entries);
    };
    return copy(value, rules, []);
  }

  /** What to write in a path's place. */
  async #path(written: string, role: Role, folder: string, place: Location): Promise<string> {
    const [, key = '', path = written] = (role === 'data' && /^([^=]*=)(.*)$/s.exec(written)) || [];
    if (role === 'plugin') {
      const configurations = await mapInTurn(
        await this.#plugins(path, folder, place),
        async (each) =>
          runInSlices(printYamlInSteps(await this.#copy(each, rulesOf(each), folder))),
      );
      return this.#write(folder, configurations.join('---\n'));
    }
    if (role === 'patch' && (await this.#isInline(path))) return this.#write(folder, path);
    const { name, file, kustomization } = this.#find(path, folder, place);
    if (kustomization && role !== 'resource') fail(`${quoted(path)} is a folder.`, place);
    if (kustomization) await this.add(kustomization);
    else if (file && this.#isFirstUse(file, role)) this.#use(file, role);
    return `${key}./${posix.relative(`/${folder}`, `/${name}`)}`;
  }

  #find(path: string, folder: string, place: Location) {
    if (++this.#paths > MOST_PATHS) fail('This overlay names too many files.', place);
    // The address is not quoted, since it may hold a token.
    if (LOOKS_REMOTE.test(path)) refuse(`An upload cannot fetch an address. ${USE_COMMAND}`, place);
    const name = posix.join(folder, path, '.');
    if (posix.isAbsolute(path) || name.split('/')[0] === '..') {
      const advice = 'Give the folder that holds both the overlay and its bases.';
      refuse(`${quoted(path)} is outside the uploaded folder. ${advice}`, place);
    }
    const [file, kustomization] = [this.#uploads.get(name), this.kustomizationIn(name)];
    if (file || kustomization) return { name, file, kustomization };
    // Anything else may be a mistyped patch, with a Secret in it.
    const what = /^[\w./-]+$/.test(path) ? quoted(path) : 'This';
    return fail(`${what} is neither an uploaded file nor a folder with a kustomization.`, place);
  }

  /** A generator's file is data, and keeps its bytes. Any other is text, however it was saved. */
  #use(file: File, role: Role): void {
    if (role === 'data') return void this.#used.set(file.name, file);
    const text = textOf(file).replaceAll(/\r\n?/g, '\n');
    if (role === 'env') refuseBareVariables(file.name, text);
    if (!this.#used.has(file.name)) this.#used.set(file.name, textFile(file.name, text));
  }

  /** Text that Kustomize cannot read inline is tried as a path, so it is given a file instead. */
  #write(folder: string, text: string): string {
    const file = textFile(posix.join(folder, `.inline-${this.#written.size}.yaml`), text);
    this.#written.set(file.name, file);
    return `./${posix.basename(file.name)}`;
  }

  /** The configurations of generators and transformers: inline, in a file, or in a folder. */
  async #plugins(path: string, folder: string, place: Location): Promise<MapDocument[]> {
    if (await this.#isInline(path)) {
      const inline = await this.#mapsIn(textFile(place.file ?? '', path));
      return inline.map(({ value }) => ({ value, locate: () => place }));
    }
    const { name, file, kustomization } = this.#find(path, folder, place);
    if (!kustomization) return file ? this.#mapsIn(file) : [];
    const { value, locate } = await this.#kustomization(kustomization);
    // Anything more could change a configuration after it has been checked.
    const other = Object.keys(value).find(
      (key) => !['apiVersion', 'kind', 'resources'].includes(key),
    );
    if (other) {
      const message = `In an upload, a folder of transformers may only list resources. ${USE_COMMAND}`;
      refuse(message, locate([other]));
    }
    const listed = await this.#deeper(kustomization, () =>
      mapInTurn(listAt(value, 'resources'), async (each, index) =>
        typeof each === 'string' ? this.#plugins(each, name, locate(['resources', index])) : [],
      ),
    );
    return listed.flat();
  }
}
