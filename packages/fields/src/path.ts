import {
  canonicalJson,
  child,
  isObject,
  parseJson,
  withEdits,
  type Json,
  type JsonObject,
  type JsonPath,
} from '@fieldwork/json';
import { findKey, findValue } from './listIndex.ts';

/**
 * A field as managedFields spells it, one segment a level: `f:NAME` for a map key, `k:{…}` for the
 * list item with those keys, `v:VALUE` for a member of a set, `i:N` for a position. Unlike the
 * server's printed paths it is unambiguous. The JSON in it is canonical, so text equality is enough.
 */
export type FieldPath = readonly string[];

export type Segment =
  | { type: 'field'; name: string }
  | { type: 'key'; key: JsonObject }
  | { type: 'value'; value: Json }
  | { type: 'index'; index: number };

export const fieldSegment = (name: string): string => `f:${name}`;
export const keySegment = (key: JsonObject): string => `k:${canonicalJson(key)}`;
export const valueSegment = (value: Json): string => `v:${canonicalJson(value)}`;

/** A path through maps alone. */
export const fieldPath = (...names: string[]): FieldPath => names.map(fieldSegment);

/**
 * The manifest reader's limit on nesting does not reach the JSON inside a segment, so this does.
 */
const MAX_SEGMENT_DEPTH = 200;

function isDeeperThan(levels: number, value: Json): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((each) => isDeeperThan(levels - 1, each));
}

/** Undefined for text that is no segment; pasted managedFields can hold anything. */
export function parseSegment(segment: string): Segment | undefined {
  const rest = segment.slice(2);
  if (segment.startsWith('f:')) return { type: 'field', name: rest };
  if (/^i:\d+$/.test(segment)) return { type: 'index', index: Number(rest) };
  try {
    const value = /^[kv]:/.test(segment) ? parseJson(rest) : undefined;
    if (value === undefined || isDeeperThan(MAX_SEGMENT_DEPTH, value)) return undefined;
    if (segment.startsWith('v:')) return { type: 'value', value };
    return isObject(value) ? { type: 'key', key: value } : undefined;
  } catch {
    return undefined;
  }
}

/** A list item's key as the server nearly always writes it, in which there is nothing to escape or sort. */
const PLAIN_KEY = /^k:\{"\w+":"[\w./:-]*"\}$/;

/** The server escapes `<`, `>` and `&` inside keys and values; we do not. */
export function canonicalSegment(segment: string): string {
  if (segment.startsWith('f:') || PLAIN_KEY.test(segment)) return segment;
  const parsed = parseSegment(segment);
  if (parsed?.type === 'key') return keySegment(parsed.key);
  return parsed?.type === 'value' ? valueSegment(parsed.value) : segment;
}

/** For use as a map key. */
export const pathId = (path: FieldPath): string => JSON.stringify(path);

/** Whether `path` is `ancestor` or lies below it. */
export function isWithin(path: FieldPath, ancestor: FieldPath): boolean {
  return ancestor.length <= path.length && ancestor.every((segment, i) => segment === path[i]);
}

export const isListItem = (path: FieldPath): boolean => path.at(-1)?.startsWith('f:') === false;

/** Whether a field is one of the keys of the list item that it is in. */
export function isListKey(path: FieldPath): boolean {
  const parent = parseSegment(path.at(-2) ?? '');
  return parent?.type === 'key' && Object.hasOwn(parent.key, path.at(-1)?.slice(2) ?? '');
}

/** As the API server prints it: `.spec.containers[name="web"].image`. Two paths can print alike. */
export function formatPath(path: FieldPath): string {
  return path.map(formatSegment).join('');
}

function formatSegment(text: string): string {
  const segment = parseSegment(text);
  switch (segment?.type) {
    case 'field':
      return `.${segment.name}`;
    case 'key': {
      const pairs = Object.entries(segment.key).map(([k, v]) => `${k}=${canonicalJson(v)}`);
      return `[${pairs.join(',')}]`;
    }
    case 'value':
      return `[=${canonicalJson(segment.value)}]`;
    case 'index':
      return `[${segment.index}]`;
    case undefined:
      return `[${text}]`;
  }
}

export interface ResolveOptions {
  /** Lets a list item match although it omits key fields that the server defaults (`protocol`). */
  defaultedKeys?: boolean;
}

/** Where a field is in this value, if it is there. */
export function resolvePath(
  root: Json | undefined,
  path: FieldPath,
  options: ResolveOptions = {},
): JsonPath | undefined {
  const resolved: (string | number)[] = [];
  let node = root;
  for (const text of path) {
    const step = findStep(node, parseSegment(text), options);
    node = step === undefined ? undefined : child(node, step);
    if (step === undefined || node === undefined) return undefined;
    resolved.push(step);
  }
  return resolved;
}

export function fieldValue(
  root: Json | undefined,
  path: FieldPath,
  options: ResolveOptions = {},
): Json | undefined {
  let node = root;
  for (const text of path) {
    const step = findStep(node, parseSegment(text), options);
    node = step === undefined ? undefined : child(node, step);
    if (node === undefined) break;
  }
  return node;
}

/** Whether a field was there before, and is not afterwards. */
export const wasRemoved = (before: Json, after: Json, path: FieldPath): boolean =>
  !resolvePath(after, path) && resolvePath(before, path) !== undefined;

export function withoutFields(object: JsonObject, fields: readonly FieldPath[]): JsonObject {
  const places = fields.map((path) => resolvePath(object, path)).filter((at) => at !== undefined);
  return withEdits(
    object,
    places.map((path) => ({ path })),
  );
}

function findStep(
  node: Json | undefined,
  segment: Segment | undefined,
  { defaultedKeys }: ResolveOptions,
): string | number | undefined {
  if (segment?.type === 'field') return segment.name;
  if (!segment || !Array.isArray(node)) return undefined;
  if (segment.type === 'index') return segment.index;
  if (segment.type === 'value') return findValue(node, segment.value);
  return findKey(node, segment.key, defaultedKeys);
}
