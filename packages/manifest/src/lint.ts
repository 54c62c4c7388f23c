/** Where kubectl's reading is probably not what was meant. No message quotes the text. */
import { isEqual, isObject, listAt, child, type Json, type JsonPath } from '@fieldwork/json';
import { quotingFix, Refusal, warning, type Finding, type Report } from './finding.ts';
import type { FoundObject } from './objects.ts';
import { isInt64, resolvePlain } from './scalars.ts';
import type { Source } from './source.ts';
import { removeEntries } from './splices.ts';
import {
  resolve,
  walk,
  type CollectionNode,
  type Entry,
  type Node,
  type ScalarNode,
} from './tree.ts';
import {
  flatEntries,
  isMerge,
  keyOf,
  mergedMaps,
  nodeAt,
  plainScalarAt,
  toValue,
} from './values.ts';

const KNOWN_TAG = /^!(?:!(?:str|int|float|bool|null|binary|timestamp|map|seq|merge))?$/;

export const SLASH_COMMENT = /^\s*\/[/*]+\s/;
export const SLASH_COMMENT_MESSAGE =
  'Neither JSON nor YAML has // or /* comments. Remove it, or start it with # instead.';

export function lintTree(source: Source, root: Node, report: Report): void {
  const identities = identityKeys(root);
  walk(root, (node, isKey) => {
    if (node.type === 'alias') return;
    if (node.tag !== undefined && !KNOWN_TAG.test(node.tag)) {
      const message =
        'A word that starts with ! is a YAML tag, and kubectl drops it. If it is part of the value, put the value in quotes.';
      report(warning('unknown-tag', message, { start: node.start, end: node.body }));
    }
    if (node.type === 'map') lintKeys(source, node, identities.get(node) ?? [], report);
    if (node.type === 'scalar' && node.style === 'plain' && node.tag === undefined) {
      if ((isKey || node === root) && SLASH_COMMENT.test(node.text)) {
        throw new Refusal('syntax', SLASH_COMMENT_MESSAGE, {
          start: node.body,
          end: node.body + 2,
        });
      }
      const finding = isKey ? changedKey(node) : roundedInteger(node);
      if (finding) report(finding);
    }
  });
}

function changedKey(key: ScalarNode): Finding | undefined {
  const value = resolvePlain(key.text);
  if (typeof value === 'string') return undefined;
  if (keyOf({ key, value: key, start: key.start, slot: key.end }) === key.text) return undefined;
  const message =
    typeof value === 'boolean'
      ? 'kubectl reads this key as a boolean, and renames it "true" or "false". Put it in quotes to keep it.'
      : 'kubectl reads this key as a number, and changes its spelling. Put it in quotes to keep it.';
  const span = { start: key.body, end: key.end };
  return warning('unquoted-key', message, span, quotingFix(span));
}

function roundedInteger({ text, body, end }: ScalarNode): Finding | undefined {
  if (text.length < 19 || !/^[-+]?[1-9]\d{18,300}$/.test(text) || isInt64(BigInt(text)))
    return undefined;
  const message =
    'This integer does not fit in 64 bits, so kubectl rounds it. Put it in quotes if it is text.';
  const span = { start: body, end };
  return warning('rounded-number', message, span, quotingFix(span));
}

/** The keys that say which objects a document holds, by the map that has them. */
function identityKeys(object: Node, keys = new Map<Node, string[]>()): Map<Node, string[]> {
  keys.set(resolve(object), ['apiVersion', 'kind', 'metadata', 'items']);
  const metadata = nodeAt(object, ['metadata']);
  if (metadata) keys.set(resolve(metadata), ['name', 'namespace']);
  const items = nodeAt(object, ['items']);
  const list = items && resolve(items);
  if (list?.type === 'list') for (const { value } of list.entries) identityKeys(value, keys);
  return keys;
}

function lintKeys(source: Source, map: CollectionNode, identity: string[], report: Report): void {
  if (map.entries.length < 2) return;
  const seen = new Map<string, Entry>();
  const lineOf = (entry: Entry) => source.lineOf(entry.start);
  const hidesObject = (later: Entry) => {
    const earlier = identity.includes(keyOf(later)) && seen.get(keyOf(later));
    return !!earlier && !isEqual(toValue(earlier.value), toValue(later.value));
  };
  for (const [index, entry] of map.entries.entries()) {
    const mark = entry.key ?? entry.value;
    if (isMerge(entry)) {
      const merged = index === 0 ? [] : mergedMaps(entry).flatMap((from) => flatEntries(from));
      const lost = merged.map((from) => seen.get(keyOf(from))).find(Boolean);
      if (!lost) continue;
      const message = `kubectl lets this merge override the key on line ${lineOf(lost)}. Move << above it to keep that value.`;
      const mayHideObjects = merged.some(hidesObject);
      report({ ...warning('merge-overrides-key', message, mark), mayHideObjects });
      continue;
    }
    const key = keyOf(entry);
    const earlier = seen.get(key);
    const mayHideObjects = hidesObject(entry);
    seen.set(key, entry);
    if (!earlier) continue;
    const line = lineOf(earlier);
    if (key === 'apiVersion' || key === 'kind' || (key === 'metadata' && mayHideObjects)) {
      const message = `This key is also on line ${line}, and only the last one counts. If another object starts here, put a --- line before it.`;
      report({ ...warning('duplicate-key', message, mark), mayHideObjects });
    } else {
      const message = `This key is also on line ${line}, and only the last one counts.`;
      const splices = removeEntries(source.text, map, [earlier], entry);
      const title = `Remove the one on line ${line}`;
      const fix = holdsAnchor(earlier) ? undefined : { title, splices };
      report({ ...warning('duplicate-key', message, mark, fix), mayHideObjects });
    }
  }
}

function holdsAnchor({ value }: Entry): boolean {
  let found = false;
  walk(value, (node) => {
    found ||= node.type !== 'alias' && node.aliased;
  });
  return found;
}

/** Warns of booleans and numbers in the places that take only text, whatever the kind. */
export function lintTextFields(root: Node, object: FoundObject, report: Report): void {
  const check = (value: Json | undefined, path: JsonPath) => {
    if (value === undefined || typeof value === 'string' || typeof value === 'object') return;
    const node = plainScalarAt(root, [...object.path, ...path]);
    if (!node) return;
    const type = typeof value === 'boolean' ? 'a boolean' : 'a number';
    const message = `kubectl reads this as ${type}, but text belongs here. Put it in quotes.`;
    const span = { start: node.body, end: node.end };
    report(warning('unquoted-string', message, span, quotingFix(span)));
  };
  const checkMembers = (parent: Json, path: JsonPath, field: string) => {
    const map = child(parent, field);
    if (!isObject(map)) return;
    for (const [key, member] of Object.entries(map)) {
      if (typeof member !== 'string') check(member, [...path, field, key]);
    }
  };
  const visit = (value: Json, path: JsonPath) => {
    if (Array.isArray(value)) value.forEach((item, index) => visit(item, [...path, index]));
    if (!isObject(value)) return;
    for (const field of path.at(-1) === 'metadata' ? METADATA_MAPS : SELECTOR_MAPS) {
      checkMembers(value, path, field);
    }
    if (CONTAINER_LISTS.has(path.at(-2))) {
      for (const field of ['args', 'command']) {
        listAt(value, field).forEach((item, index) => check(item, [...path, field, index]));
      }
      listAt(value, 'env').forEach((item, index) => {
        if (isObject(item)) check(item.value, [...path, 'env', index, 'value']);
      });
    }
    for (const key in value) {
      const member = value[key];
      // A schema names these fields without being them.
      if (typeof member === 'object' && key !== 'openAPIV3Schema') visit(member, [...path, key]);
    }
  };

  const { value, apiVersion, kind } = object;
  visit(value, []);
  if (apiVersion !== 'v1') return;
  if (kind === 'Service') checkMembers(value.spec ?? null, ['spec'], 'selector');
  if (kind === 'ConfigMap' || kind === 'Secret') {
    for (const field of ['data', 'stringData', 'binaryData']) checkMembers(value, [], field);
  }
}

const METADATA_MAPS = ['labels', 'annotations'];
const SELECTOR_MAPS = ['matchLabels', 'nodeSelector'];
const CONTAINER_LISTS = new Set<unknown>(['containers', 'initContainers', 'ephemeralContainers']);
