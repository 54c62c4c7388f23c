import type { Json, JsonObject, JsonPath } from '@fieldwork/json';
import { quotingFix, Refusal } from './finding.ts';
import { LIMITS, overLimit } from './limits.ts';
import { resolvePlain, toJsonKey, toJsonNumber, type Scalar } from './scalars.ts';
import { resolve, type CollectionNode, type Entry, type Node, type ScalarNode } from './tree.ts';

const LONE_SURROGATE = /\p{Surrogate}/gu;

const TAGGED_TYPES = new Map<string, (value: Scalar) => boolean>([
  ['!!null', (value) => value === null],
  ['!!bool', (value) => typeof value === 'boolean'],
  ['!!int', (value) => typeof value === 'bigint'],
  ['!!float', (value) => typeof value === 'number' || typeof value === 'bigint'],
]);

function resolveScalar(node: ScalarNode): Scalar {
  const { tag, text } = node;
  if (tag === undefined) {
    // Go's JSON reader does the same with half of a surrogate pair.
    return node.style === 'plain' ? resolvePlain(text) : text.replace(LONE_SURROGATE, '\uFFFD');
  }
  if (tag === '!!binary') return decodeBinary(node);
  const fits = TAGGED_TYPES.get(tag);
  if (!fits) return text;
  const value = resolvePlain(text);
  if (fits(value)) return tag === '!!float' ? Number(value) : value;
  throw new Refusal('invalid-value', 'This value is not of the type that its tag names.', node);
}

function decodeBinary(node: ScalarNode): string {
  try {
    const bytes = Uint8Array.from(atob(node.text), (byte) => byte.charCodeAt(0));
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    const message =
      'kubectl turns !!binary into text, and this is not base64 of UTF-8 text. For a field that takes base64, remove the tag.';
    throw new Refusal('invalid-value', message, node);
  }
}

export function isMerge({ key }: Entry): boolean {
  if (key?.type !== 'scalar' || key.text !== '<<') return false;
  return key.tag === undefined ? key.style === 'plain' : key.tag === '!!merge' || key.tag === '!';
}

export function keyOf({ key, start }: Entry): string {
  const node = key && resolve(key);
  const name = node?.type === 'scalar' ? toJsonKey(resolveScalar(node)) : undefined;
  if (name !== undefined) return name;
  const message =
    'A key must be text, but this reads as null, a map, a list or a huge number. Put it in quotes.';
  throw new Refusal('invalid-key', message, key ?? { start, end: start });
}

/** The maps that a `<<` entry brings in, the weakest first. */
export function mergedMaps({ value }: Entry): CollectionNode[] {
  const sources = value.type === 'list' ? value.entries.map((entry) => entry.value) : [value];
  return sources.toReversed().map((source) => {
    const map = resolve(source);
    if (map.type === 'map') return map;
    throw new Refusal('invalid-value', 'The merge key << takes a map or a list of maps.', source);
  });
}

/**
 * A map's entries with merges spelt out, overridden ones included. The last of a name wins: in
 * go-yaml v2 a merge overrides even the keys written above it.
 */
export function flatEntries(map: CollectionNode, depth = 0): Entry[] {
  if (!map.entries.some(isMerge)) return map.entries;
  if (depth > LIMITS.depth) throw overLimit('depth', map.start);
  return map.entries.flatMap((entry) =>
    isMerge(entry) ? mergedMaps(entry).flatMap((from) => flatEntries(from, depth + 1)) : [entry],
  );
}

/** Throws a Refusal. An alias gives a copy, so no two places share a value. */
export function toValue(written: Node, depth = 0): Json {
  if (depth > LIMITS.depth) throw overLimit('depth', written.start);
  const node = resolve(written);
  if (node.type === 'scalar') return scalarValue(node);
  if (node.type === 'list') return node.entries.map(({ value }) => toValue(value, depth + 1));
  const object: JsonObject = {};
  for (const entry of flatEntries(node)) {
    const key = keyOf(entry);
    const value = toValue(entry.value, depth + 1);
    if (key !== '__proto__') object[key] = value;
    else Object.defineProperty(object, key, { value, ...ORDINARY_PROPERTY });
  }
  return object;
}

const ORDINARY_PROPERTY = { enumerable: true, writable: true, configurable: true };

function scalarValue(node: ScalarNode): Json {
  const value = resolveScalar(node);
  if (typeof value !== 'number' && typeof value !== 'bigint') return value;
  if (Number.isFinite(Number(value))) return toJsonNumber(value);
  const message = 'This reads as infinity or NaN, which JSON cannot hold. Put it in quotes.';
  const fix = node.tag ? undefined : quotingFix({ start: node.body, end: node.end });
  throw new Refusal('invalid-value', message, node, fix);
}

const indexes = new WeakMap<CollectionNode, Map<string, Entry>>();

/** The entry that gives a key or index its value, wherever an alias or merge takes it from. */
function entryAt(written: Node, step: string | number): Entry | undefined {
  const node = resolve(written);
  if (node.type === 'scalar') return undefined;
  if (node.type === 'list') return typeof step === 'number' ? node.entries[step] : undefined;
  let index = indexes.get(node);
  if (!index) {
    index = new Map(flatEntries(node).map((entry) => [keyOf(entry), entry]));
    indexes.set(node, index);
  }
  return typeof step === 'string' ? index.get(step) : undefined;
}

/** The entries along a path, as far as the text has them. */
function entriesAlong(root: Node, path: JsonPath): Entry[] {
  const entries: Entry[] = [];
  for (const step of path) {
    const entry = entryAt(entries.at(-1)?.value ?? root, step);
    if (!entry) break;
    entries.push(entry);
  }
  return entries;
}

export function nodeAt(root: Node, path: JsonPath): Node | undefined {
  const entries = entriesAlong(root, path);
  return entries.length === path.length ? (entries.at(-1)?.value ?? root) : undefined;
}

/** The key or list item at a path, or its nearest ancestor. */
export function markAt(root: Node, path: JsonPath): Node {
  const entry = entriesAlong(root, path).at(-1);
  return entry?.key ?? entry?.value ?? root;
}

export function plainScalarAt(root: Node, path: JsonPath): ScalarNode | undefined {
  const written = nodeAt(root, path);
  const node = written && resolve(written);
  const isPlain = node?.type === 'scalar' && node.style === 'plain' && node.tag === undefined;
  return isPlain && node.text !== '' ? node : undefined;
}
