import {
  child,
  isEqual,
  isObject,
  objectAt,
  omit,
  type Json,
  type JsonObject,
} from '@fieldwork/json';
import { FieldSet } from './fieldSet.ts';
import { fieldSegment, keySegment, parseSegment, valueSegment, type FieldPath } from './path.ts';

/** A `reordered` list keeps its items, in another order; `before` and `after` name them. */
export interface FieldChange {
  type: 'added' | 'removed' | 'changed' | 'reordered';
  path: FieldPath;
  before?: Json;
  after?: Json;
}

/**
 * The fields in which two values differ. Lists are matched item by item where `shape`, the union of
 * the object's managedFields, shows their keys; any other list is one field. A map that appears or
 * disappears is reported key by key, so a change reads the same whether or not it has siblings.
 * Only a list that differs needs the shape, so it may be given as a function, which is called at
 * most once.
 */
export function diffFields(
  before: JsonObject,
  after: JsonObject,
  shape: FieldSet | (() => FieldSet),
): FieldChange[] {
  let known: FieldSet | undefined;
  const shapeAt = (path: FieldPath) =>
    (known ??= typeof shape === 'function' ? shape() : shape).at(path);
  const changes: FieldChange[] = [];
  diffAt([], before, after, { shapeAt, changes });
  return changes;
}

interface Diff {
  shapeAt: (path: FieldPath) => FieldSet;
  changes: FieldChange[];
}

function diffAt(
  path: FieldPath,
  before: Json | undefined,
  after: Json | undefined,
  diff: Diff,
): void {
  if (isObject(before) && isObject(after)) return diffMaps(path, before, after, diff);
  if (isEqual(before, after)) return;
  const shape = Array.isArray(before) || Array.isArray(after) ? diff.shapeAt(path) : FieldSet.empty;
  const [from, to] = [members(before, shape), members(after, shape)];
  const sameType =
    before === undefined || after === undefined || Array.isArray(before) === Array.isArray(after);
  const isWholeItem =
    (before === undefined || after === undefined) && !path.at(-1)?.startsWith('f:');
  if (!from || !to || !sameType || isWholeItem || from.size + to.size === 0) {
    if (before === undefined) diff.changes.push({ type: 'added', path, after });
    else if (after === undefined) diff.changes.push({ type: 'removed', path, before });
    else diff.changes.push({ type: 'changed', path, before, after });
    return;
  }

  if (Array.isArray(before)) {
    const oldOrder = [...from.keys()].filter((step) => to.has(step));
    const newOrder = [...to.keys()].filter((step) => from.has(step));
    if (!isEqual(oldOrder, newOrder))
      diff.changes.push({ type: 'reordered', path, before: oldOrder, after: newOrder });
  }
  for (const step of new Set([...from.keys(), ...to.keys()]))
    diffAt([...path, step], from.get(step), to.get(step), diff);
}

/** It does without `members`, since a map may have many thousands of keys. */
function diffMaps(path: FieldPath, before: JsonObject, after: JsonObject, diff: Diff): void {
  if (before === after) return;
  for (const key of Object.keys(before)) {
    const [old, next] = [before[key], child(after, key)];
    if (old !== next) diffAt([...path, fieldSegment(key)], old, next, diff);
  }
  for (const key of Object.keys(after)) {
    if (!Object.hasOwn(before, key))
      diffAt([...path, fieldSegment(key)], undefined, after[key], diff);
  }
}

/** A value's parts by segment, or undefined if it has no parts that can be told apart. */
export function members(value: Json | undefined, shape: FieldSet): Map<string, Json> | undefined {
  if (value === undefined) return new Map();
  if (isObject(value)) return new Map(Object.entries(value).map(([k, v]) => [fieldSegment(k), v]));
  const segmentOf = Array.isArray(value) && itemNamer(shape);
  if (!segmentOf) return undefined;
  const items = new Map(value.map((item) => [segmentOf(item), item]));
  // An update can store two items with one key, which then have no path of their own.
  return items.size === value.length ? items : undefined;
}

function itemNamer(shape: FieldSet): ((item: Json) => string) | undefined {
  const segments = [...shape.children.keys()].map(parseSegment);
  if (segments.some((segment) => segment?.type === 'value')) return valueSegment;
  const names = new Set(segments.flatMap((s) => (s?.type === 'key' ? Object.keys(s.key) : [])));
  if (names.size === 0) return undefined;
  return (item) => {
    const stated = [...names].flatMap((name): [string, Json][] => {
      const value = child(item, name);
      return value === undefined ? [] : [[name, value]];
    });
    return keySegment(Object.fromEntries(stated));
  };
}

const BOOKKEEPING = [
  'managedFields',
  'resourceVersion',
  'generation',
  'uid',
  'creationTimestamp',
  'selfLink',
];

/** An object without the server's bookkeeping, which can change when nothing else does. */
export function contentOf(object: JsonObject, { status }: { status: boolean }): JsonObject {
  const metadata = omit(objectAt(object, 'metadata') ?? {}, BOOKKEEPING);
  return omit({ ...object, metadata }, status ? [] : ['status']);
}

/** Puts apiVersion, kind and metadata first. The server's order depends on the kind. */
export function inReadingOrder(object: JsonObject): JsonObject {
  const rank = (key: string) => ['metadata', 'kind', 'apiVersion'].indexOf(key);
  return Object.fromEntries(Object.entries(object).toSorted(([a], [b]) => rank(b) - rank(a)));
}
