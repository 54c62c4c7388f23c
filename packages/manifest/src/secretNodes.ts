/** Decides what in a document could be a Secret's value, erring towards yes. */
import { annotationHoldsValue, LAST_APPLIED, looksRandom, spellingsOf } from '@fieldwork/fields';
import { Refusal } from './finding.ts';
import { KEEP_LIVE } from './placeholders.ts';
import { resolvePlain } from './scalars.ts';
import { resolve, type CollectionNode, type Entry, type Node, type ScalarNode } from './tree.ts';
import { flatEntries, keyOf } from './values.ts';

interface SecretValues {
  holdsSecret: boolean;
  /** Each where it is written, which for an alias is at its anchor. */
  nodes: Set<ScalarNode | CollectionNode>;
}

const PUBLIC_FIELDS = new Set(['apiVersion', 'kind', 'type', 'immutable']);
const PUBLIC_METADATA = new Set(
  `name generateName namespace uid resourceVersion generation selfLink creationTimestamp
   deletionTimestamp deletionGracePeriodSeconds`.split(/\s+/),
);
const PUBLIC_METADATA_LISTS = new Set(['finalizers', 'ownerReferences', 'managedFields']);
const VALUE_SECTION = /^\s*(?:string_?)?data\s*$/i;
/** Labels are public, unless a slip of indentation has put an annotation's copy among them. */
const LABEL_WITH_VALUES = /last-applied|\b(?:data|stringData)\\*"?\s*:/;
export const SECRET_KEY = /^[-._a-zA-Z0-9]+$/;

/** Whether an annotation is the JSON of an object with a Secret in it. */
export function embedsSecret(text: string): boolean {
  return /"kind":\s*"Secret"/.test(text) && /"(?:data|stringData)":\s*\{\s*"/.test(text);
}

/** Throws a Refusal where a value may be hiding in a key. */
export function findSecretNodes(root: Node): SecretValues {
  const found: SecretValues = { holdsSecret: false, nodes: new Set() };
  search(root, 'object', found);
  return found;
}

/** What a map is by its position: an item of a SecretList, an object, or part of one. */
type Place = 'secret' | 'object' | 'nested' | 'schema';

function search(written: Node, place: Place, found: SecretValues): void {
  const node = resolve(written);
  if (node.type === 'scalar') return;
  if (node.type === 'list') {
    for (const { value } of node.entries) search(value, place, found);
    return;
  }
  const entries = flatEntries(node);
  if (place === 'secret' || (place !== 'schema' && looksLikeSecret(entries, place))) {
    found.holdsSecret = true;
    collectSecret(entries, found);
    return;
  }
  for (const entry of entries) {
    const key = keyOf(entry);
    const value = resolve(entry.value);
    if (key === LAST_APPLIED && value.type === 'scalar' && embedsSecret(value.text)) {
      found.nodes.add(value);
    }
    if (key === 'secretGenerator' && place === 'object') collectEntry(entry, found);
    let inner: Place = place === 'schema' || key === 'openAPIV3Schema' ? 'schema' : 'nested';
    if (key === 'items' && place === 'object') {
      const isSecretList = textsOf(entries, 'kind').some((kind) => /^secrets?list$/i.test(kind));
      inner = isSecretList ? 'secret' : 'object';
    }
    search(entry.value, inner, found);
  }
}

const looseKey = (entry: Entry) => keyOf(entry).trim().toLowerCase();

/**
 * The values of every entry with this key. A missing `---` joins two objects, and repeats their
 * keys.
 */
function textsOf(entries: Entry[], key: string): string[] {
  return entries.flatMap((entry) => {
    const node = resolve(entry.value);
    const text = node.type === 'scalar' && looseKey(entry) === key ? node.text.trim() : '';
    return text === '' ? [] : text;
  });
}

function looksLikeSecret(entries: Entry[], place: 'object' | 'nested'): boolean {
  const keys = new Set(entries.map(looseKey));
  if (keys.has('stringdata')) return true;
  const kinds = textsOf(entries, 'kind');
  const versions = textsOf(entries, 'apiversion');
  const isCore =
    versions.length === 0 ||
    versions.some((version) => !/^(?:apps|[\w-]+\.[\w.-]+)\//.test(version));
  if (kinds.some((kind) => /^\W*secrets?\W*$/i.test(kind))) {
    // Other objects refer to Secrets by kind and name, and other groups have kinds of this name.
    return keys.has('data') || (isCore && (place === 'object' || keys.has('metadata')));
  }
  if (!isCore || (kinds.length > 0 && kinds.every((kind) => /^configmap$/i.test(kind))))
    return false;
  // In the core group only ConfigMaps and Secrets have data.
  if (keys.has('data'))
    return place === 'object' || versions.length > 0 || (kinds.length > 0 && keys.has('metadata'));
  const isUnfinished = kinds.length === 0 || kinds.some((kind) => /^sec/i.test(kind));
  return place === 'object' && isUnfinished && !keys.has('spec') && !keys.has('items');
}

/** Everything but the fields known to be public, since a value may be under a misplaced key. */
function collectSecret(entries: Entry[], found: SecretValues): void {
  // Only an annotation needs them, and they take long for a Secret with many keys.
  let known: string[] | undefined;
  const spellings = () => (known ??= spellingsOf(entries.flatMap(sectionValues)));
  for (const entry of entries) {
    const key = keyOf(entry);
    const node = resolve(entry.value);
    if (PUBLIC_FIELDS.has(key) && isWord(node)) continue;
    if (key === 'metadata' && node.type === 'map') collectMetadata(node, spellings, found);
    else if (VALUE_SECTION.test(key) && node.type === 'map') collectSection(node, found);
    else collectEntry(entry, found);
  }
}

function sectionValues(entry: Entry): string[] {
  const section = resolve(entry.value);
  if (!VALUE_SECTION.test(keyOf(entry)) || section.type !== 'map') return [];
  return flatEntries(section).flatMap(({ value }) => {
    const node = resolve(value);
    return node.type === 'scalar' ? node.text : [];
  });
}

/** A line without a proper key joins the unquoted value above it, after a space. */
const isWord = (node: Node) => node.type === 'scalar' && !/\s/.test(node.text);

function collectMetadata(
  metadata: CollectionNode,
  spellings: () => string[],
  found: SecretValues,
): void {
  for (const entry of flatEntries(metadata)) {
    const key = keyOf(entry);
    const node = resolve(entry.value);
    if (PUBLIC_METADATA.has(key) && isWord(node)) continue;
    if (PUBLIC_METADATA_LISTS.has(key) && node.type === 'list') {
      search(node, 'nested', found);
    } else if ((key === 'labels' || key === 'annotations') && node.type === 'map') {
      let isPastSection = false;
      for (const member of flatEntries(node)) {
        const [name, value] = [keyOf(member), resolve(member.value)];
        const isText = value.type === 'scalar' && value.text !== '';
        isPastSection ||= VALUE_SECTION.test(name) && !isText;
        if (
          isPastSection ||
          value.type !== 'scalar' ||
          (key === 'labels'
            ? LABEL_WITH_VALUES.test(`${name} ${value.text}`)
            : annotationHoldsValue(name, value.text, spellings()))
        ) {
          collectEntry(member, found);
        }
      }
    } else {
      collectEntry(entry, found);
    }
  }
}

/** A key with no value may be a value that was typed in the key's place. */
const isPasswordLike = (key: string) => /\d/.test(key) && looksRandom(key);

function collectSection(section: CollectionNode, found: SecretValues): void {
  for (const entry of flatEntries(section)) {
    if (!SECRET_KEY.test(keyOf(entry))) throw keyMayHoldValue(entry);
    const node = resolve(entry.value);
    if (node.start === node.end && isPasswordLike(keyOf(entry))) throw keyMayHoldValue(entry);
    // Unquoted JSON reads as a map, whose keys are then part of the value.
    if (node.type === 'map') found.nodes.add(node);
    collectEntry(entry, found, node.type !== 'map');
  }
}

function collectEntry(entry: Entry, found: SecretValues, checkKeys = true): void {
  // In `{password: a,b}` the rest of the value reads as a key without a colon.
  if (checkKeys && entry.key && (entry.slot === entry.key.end || /\S[\s=]\S/.test(keyOf(entry)))) {
    throw keyMayHoldValue(entry);
  }
  const node = resolve(entry.value);
  const isBare = node.tag === undefined && (node.anchor === undefined || node.aliased);
  if (node.type !== 'scalar') {
    if (checkKeys && !isBare) throw keyMayHoldValue(entry);
    const entries = node.type === 'map' ? flatEntries(node) : node.entries;
    for (const inner of entries) collectEntry(inner, found, checkKeys);
    return;
  }
  const isNull = node.style === 'plain' && resolvePlain(node.text) === null;
  if (!isBare || !(isNull || node.text === KEEP_LIVE)) found.nodes.add(node);
}

function keyMayHoldValue({ key, value }: Entry): Refusal {
  return new Refusal('invalid-key', 'This key may be part of a value.', key ?? value);
}
