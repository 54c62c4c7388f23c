/** Merges the values of a request, in the order in which Helm does. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isObject, type Json, type JsonObject, type JsonPath } from '@fieldwork/json';
import { valueAt } from '@fieldwork/json';
import type { Diagnostic, Location } from '@fieldwork/manifest';
import { readDocumentsAsync } from '@fieldwork/manifest/thread';
import { failure, fault, RenderError } from '../errors.ts';
import { MEBIBYTE } from '../limits.ts';
import {
  assignmentsIn,
  BadAssignment,
  createAssigner,
  jsonValueOf,
  type SetFlag,
} from './assignments.ts';
import { leavesOf, merged, type Leaf } from './tree.ts';

const MOST_TEXT = 4 * MEBIBYTE;
const MOST_DOCUMENTS = 200;

export interface ValuesRequest {
  values?: { name: string; text: string }[];
  set?: string[];
  setString?: string[];
  setJson?: string[];
  setLiteral?: string[];
  setFile?: { key: string; text: string }[];
}

export interface GivenValues {
  values: JsonObject;
  /** What --set gave as whole numbers. To a template, any other number is a float. */
  integers: Leaf[];
  /** Where a values file has the value, if it came from one. */
  locate(path: JsonPath): Location | undefined;
  warnings: Diagnostic[];
}

function refuseOversized({ values = [], setFile = [], ...request }: ValuesRequest): void {
  const texts = [
    [...values, ...setFile].map(({ text }) => text),
    setFile.map(({ key }) => key),
    request.set,
    request.setString,
    request.setJson,
    request.setLiteral,
  ].flat();
  if (texts.reduce((sum, text) => sum + (text?.length ?? 0), 0) <= MOST_TEXT) return;
  const limit = `${MOST_TEXT / MEBIBYTE} MiB`;
  throw new RenderError('limit-exceeded', `The values are over the limit of ${limit}.`);
}

async function readFiles({ values = [] }: ValuesRequest, signal?: AbortSignal) {
  const { documents, diagnostics } = await readDocumentsAsync(values, signal);
  for (const { value, locate } of documents) {
    if (isObject(value)) continue;
    const message = 'Values are a map, with lines such as "replicas: 2".';
    diagnostics.push(fault('invalid-values', message, locate([])));
  }
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw failure('The chart', errors.slice(0, 100));
  return { documents, warnings: diagnostics };
}

export async function readValues(
  request: ValuesRequest,
  signal?: AbortSignal,
): Promise<GivenValues> {
  refuseOversized(request);
  const { documents, warnings } = await readFiles(request, signal);
  let values: JsonObject = {};
  let merges = 0;
  function merge(later: Json) {
    if (++merges > MOST_DOCUMENTS) {
      throw new RenderError(
        'limit-exceeded',
        `Values may come in ${MOST_DOCUMENTS} parts at most.`,
      );
    }
    if (isObject(later)) values = merged(values, later);
  }
  for (const { value } of documents) {
    await nextTurn();
    merge(value);
  }

  const assign = createAssigner();
  const integers: Leaf[] = [];
  function set(text: string, flag: SetFlag, content?: string) {
    if (flag === '--set-json' && text.trimStart().startsWith('{')) return merge(jsonValueOf(text));
    for (const { path, value } of assignmentsIn(text, flag)) {
      values = assign(values, path, content ?? value) as JsonObject;
      for (const leaf of flag === '--set' ? leavesOf(value, path) : []) {
        if (typeof leaf.value === 'number' || typeof leaf.value === 'bigint') integers.push(leaf);
      }
    }
  }
  function each<Item>(flag: string, items: Item[] | undefined, work: (item: Item) => void) {
    for (const [index, item] of items?.entries() ?? []) {
      try {
        work(item);
      } catch (error) {
        if (!(error instanceof BadAssignment)) throw error;
        const which = items?.length === 1 ? flag : `${flag} number ${index + 1}`;
        throw new RenderError('invalid-request', `${which} ${error.message}.`);
      }
    }
  }
  each('--set-json', request.setJson, (text) => set(text, '--set-json'));
  each('--set', request.set, (text) => set(text, '--set'));
  each('--set-string', request.setString, (text) => set(text, '--set-string'));
  each('--set-file', request.setFile, ({ key, text }) => set(`${key}=`, '--set-string', text));
  each('--set-literal', request.setLiteral, (text) => set(text, '--set-literal'));

  const locate = (path: JsonPath) =>
    documents.findLast(({ value }) => valueAt(value, path) !== undefined)?.locate(path);
  return { values, integers, locate, warnings };
}
