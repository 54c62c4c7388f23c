/** Finds what must stay secret in an object: a Secret's values, and credentials in any other kind. */
import {
  child,
  decodeBase64,
  encodeBase64,
  groupBy,
  isObject,
  objectAt,
  parseJson,
  stringAt,
  stringifyJson,
  valueAt,
  type Json,
  type JsonObject,
  type JsonPath,
} from '@fieldwork/json';
import type { CredentialSpan } from './credentialFiles.ts';
import {
  asVariable,
  HIDDEN,
  isAboutValue,
  isCredential,
  isRedacted,
  looksRandom,
  NAME_HINT,
  nameOfTarget,
} from './credentialNames.ts';
import {
  findInShortOption,
  findInText,
  mayHoldCredential,
  withoutOverlaps,
} from './credentialText.ts';

export interface SecretValue {
  path: JsonPath;
  /** The part of the string at `path` that is secret. Without it, the whole value is. */
  span?: CredentialSpan;
  value: Json;
  /** It belongs to a Secret: the object itself, or one that the object holds. */
  inSecret: boolean;
}

/** Shorter values occur in ordinary words, so they are only recognised standing alone. */
export const DISTINCTIVE_LENGTH = 6;

const PUBLIC_FIELDS = new Set(['apiVersion', 'kind', 'metadata', 'type', 'immutable']);
/** These fields hold names or schemas, never credentials. */
const NEVER_VALUES = new Set([
  'labels',
  'matchLabels',
  'nodeSelector',
  'managedFields',
  'openAPIV3Schema',
]);
/** Under `password`, these keys hold the password: `password: {value: x}`, even misspelt. */
const VALUE_KEY =
  /^(?:v[aelu]{2,4}|(?:default|string)Value|default|literal|inline|plain(?:text)?|raw)$/i;
/** A map under such a name holds credentials under names of any kind: `secrets: {db: x}`. */
const GROUP_OF_VALUES = /(?:passwords?|secrets|credentials|tokens|api_?keys)$/i;
/** Where kubectl, kapp, Rancher, OpenShift and others keep a copy, which may be compressed. */
const COPY_ANNOTATION = /applied|original|token-secret\.value/i;
const EMBEDDED_DATA = /\b(?:data|stringData)\\*"?\s*:/;
/** Tools whose annotations on a Secret hold names, times and digests. */
const TOOL_ANNOTATION =
  /(?:^|\.)(?:kubernetes\.io|k8s\.io|helm\.sh|argoproj\.io|fluxcd\.io|cert-manager\.io|external-secrets\.io|emberstack\.com|mittwald\.de|stakater\.com|tekton\.dev)\/(?!description|change-cause)/;
const EARLIER_VALUE =
  /(?<![a-z])(?:previous(?:ly)?|prev|old|former|prior|was|replaces|rotated.(?:from|out))(?![a-z])/i;

export function isSecret(object: Json | undefined): object is JsonObject {
  return isObject(object) && object['kind'] === 'Secret';
}

export const textOf = (value: Json): string =>
  typeof value === 'string' ? value : stringifyJson(value);

/**
 * Finds what must be hidden in an object. Its annotations are also searched for the `known` values,
 * such as those of its earlier state.
 */
export function findSecretValues(object: Json | undefined, known: string[] = []): SecretValue[] {
  if (object === undefined) return [];
  const found: SecretValue[] = [];
  if (isSecret(object)) {
    // Whatever is not known to be harmless is hidden, so a misspelt `stringdata` is too.
    const fields = Object.keys(object).filter((field) => !PUBLIC_FIELDS.has(field));
    searchSecret(object, fields, [], known, found);
    return found;
  }
  search(object, '', [], found);
  return withAnnotationCopies(object, found, known);
}

function searchSecret(
  secret: JsonObject,
  fields: string[],
  path: JsonPath,
  known: string[],
  found: SecretValue[],
): void {
  const add = (value: Json, ...place: string[]) =>
    found.push({ path: [...path, ...place], value, inSecret: true });
  const values: Json[] = [];
  for (const field of fields) {
    const section = child(secret, field);
    if (section === undefined) continue;
    values.push(section);
    if (!isObject(section)) add(section, field);
    else for (const key of Object.keys(section)) add(section[key] as Json, field, key);
  }
  const annotations = Object.entries(objectAt(secret, 'metadata', 'annotations') ?? {});
  const spellings = annotations.length > 0 ? [...known, ...spellingsOf(values)] : [];
  for (const [key, value] of annotations) {
    if (annotationHoldsValue(key, textOf(value), spellings))
      add(value, 'metadata', 'annotations', key);
  }
}

/**
 * Whether a Secret's annotation may reveal a value. A value that was rotated out cannot be compared
 * with, so any annotation that mentions an earlier value or holds a random word counts.
 */
export function annotationHoldsValue(key: string, text: string, spellings: string[]): boolean {
  if (COPY_ANNOTATION.test(key) || EMBEDDED_DATA.test(text) || isRedacted(text)) return true;
  if (spellings.some((each) => each.length >= DISTINCTIVE_LENGTH && text.includes(each)))
    return true;
  if (findInText(text).length > 0) return true;
  if (TOOL_ANNOTATION.test(key)) return false;
  return (
    isCredential(key, text) ||
    EARLIER_VALUE.test(`${key} ${text}`) ||
    text
      .split(/[\s,;()]+/)
      .some((word) => !/^[\w.-]+@[\w-]+\.[a-z.]+$/.test(word) && looksRandom(word))
  );
}

/** Each value as it is written, encoded and decoded, since it may be in either form. */
export function spellingsOf(values: Json[]): string[] {
  return values
    .flatMap(leaves)
    .filter((text) => !isRedacted(text))
    .flatMap((text) => [text, encodeBase64(text), decodeBase64(text)])
    .flatMap((text) => (text === text.trim() ? text : [text, text.trim()]))
    .filter(Boolean);
}

function leaves(value: Json): string[] {
  if (value === null) return [];
  return typeof value === 'object' ? Object.values(value).flatMap(leaves) : [textOf(value)];
}

/** Every object of a run is searched several times, so the case without a match must stay cheap. */
function search(value: Json, name: string, path: (string | number)[], found: SecretValue[]): void {
  if (value === null || typeof value === 'boolean') return;
  if (typeof value !== 'object') searchScalar(value, name, path, found);
  else if (Array.isArray(value)) searchList(value, name, value[0], path, found);
  else searchMap(value, name, path, found);
}

/** `path` is changed in place as the search goes, so each match gets a copy. */
function searchList(
  items: Json[],
  name: string,
  program: Json | undefined,
  path: (string | number)[],
  found: SecretValue[],
): void {
  for (const [index, item] of items.entries()) {
    path.push(index);
    const span = typeof program === 'string' && findInShortOption(program, items[index - 1], item);
    if (span) found.push(partOf(textOf(item), span, path));
    else search(item, flagBefore(items, index) ?? name, path, found);
    path.pop();
  }
}

function searchMap(map: JsonObject, name: string, path: (string | number)[], found: SecretValue[]) {
  // Other objects refer to Secrets by kind and name, but those have no data.
  const holdsSecret = map['kind'] === 'Secret' || isObject(map['stringData']);
  if (holdsSecret) searchSecret(map, ['data', 'stringData'], [...path], [], found);
  const isData = path.length === 1 && name === 'data';
  const isGroup = GROUP_OF_VALUES.test(name);
  for (const key of Object.keys(map)) {
    const member = map[key] ?? null;
    if (typeof member === 'object' && NEVER_VALUES.has(key)) continue;
    if (holdsSecret && /^(?:data|stringData|metadata)$/.test(key)) continue;
    let memberName = key;
    if (VALUE_KEY.test(key)) memberName = nameOfPair(map) ?? name;
    else if (isGroup && typeof member === 'string' && looksRandom(member) && !isAboutValue(key))
      memberName = 'password';
    // A ConfigMap's key without a file's ending is most often an environment variable.
    else if (isData && NAME_HINT.test(key) && !key.includes('.')) memberName = asVariable(key);
    path.push(key);
    if (key === 'args' && Array.isArray(member))
      searchList(member, key, valueAt(map, ['command', 0]) ?? member[0], path, found);
    else search(member, memberName, path, found);
    path.pop();
  }
}

function nameOfPair(map: JsonObject): string | undefined {
  const target = 'op' in map ? stringAt(map, 'path') : undefined;
  return stringAt(map, 'name') ?? stringAt(map, 'key') ?? (target && nameOfTarget(target));
}

const partOf = (text: string, span: CredentialSpan, path: JsonPath): SecretValue => ({
  path: [...path],
  span,
  value: text.slice(span.start, span.end),
  inSecret: false,
});

/** In a list of arguments, `--password` names the item that follows it. */
function flagBefore(items: Json[], index: number): string | undefined {
  const [flag, item] = [items[index - 1], items[index]];
  if (typeof flag !== 'string' || (typeof item === 'string' && item.startsWith('-')))
    return undefined;
  return /^--?[\w.-]+$/.test(flag) ? flag : undefined;
}

function searchScalar(
  value: string | number | bigint,
  name: string,
  path: JsonPath,
  found: SecretValue[],
) {
  const text = String(value);
  // A mask that was copied from a diff counts under any name, so that it is never applied.
  if (text === HIDDEN || isCredential(name, text)) {
    found.push({ path: [...path], value, inSecret: false });
    return;
  }
  if (typeof value !== 'string' || text.length < DISTINCTIVE_LENGTH || !mayHoldCredential(text))
    return;
  for (const span of findInArgument(text, path) ?? findInJson(text) ?? findInText(text))
    found.push(partOf(text, span, path));
}

/** No shell splits a list's item, so all that follows `--password=` is the password. */
function findInArgument(text: string, path: JsonPath): CredentialSpan[] | undefined {
  const [lead, name] = (typeof path.at(-1) === 'number' && /^(--?[\w.-]+)=/.exec(text)) || [];
  if (!lead || !name || !isCredential(name, text.slice(lead.length))) return undefined;
  return [{ start: lead.length, end: text.length, name }];
}

const JSON_TOKEN = /"(?:[^"\\]|\\.)*"|[{}[\],]|[^\s"{}[\],:]+/g;

/** A text that is JSON, such as kubectl's last applied copy, is searched as the value that it is. */
function findInJson(text: string): CredentialSpan[] | undefined {
  if (!/^\s*[{[]/.test(text) || !NAME_HINT.test(text)) return undefined;
  let matches: Map<string, SecretValue[]>;
  try {
    matches = groupBy(findSecretValues(parseJson(text)), ({ path }) => JSON.stringify(path));
  } catch {
    return undefined;
  }
  if (matches.size === 0) return [];

  const spans: CredentialSpan[] = [];
  /** The path to the token. In a map, null stands for a key that is yet to come. */
  const path: (string | number | null)[] = [];
  for (const { 0: token, index } of text.matchAll(JSON_TOKEN)) {
    const step = path.at(-1);
    if (token === '{' || token === '[') path.push(token === '[' ? 0 : null);
    else if (token === '}' || token === ']') path.pop();
    else if (token === ',') path[path.length - 1] = typeof step === 'number' ? step + 1 : null;
    else if (step === null) path[path.length - 1] = JSON.parse(token) as string;
    else {
      const here = matches.get(JSON.stringify(path)) ?? [];
      spans.push(...spansInToken(token, index, here, String(step)));
    }
  }
  return withoutOverlaps(spans);
}

function spansInToken(
  token: string,
  at: number,
  matches: SecretValue[],
  name: string,
): CredentialSpan[] {
  const quote = token.startsWith('"') ? 1 : 0;
  if (matches.length === 0 || token === '""') return [];
  // Each character of the string takes one in the text, or more where it is escaped.
  const offsets = Array.from(token.slice(quote).matchAll(/\\u.{4}|\\?./gs), ({ index }) => index);
  const place = (offset: number) => at + quote + (offsets[offset] ?? 0);
  return matches.map(({ span }) =>
    span
      ? { start: place(span.start), end: place(span.end), name: span.name }
      : { start: at + quote, end: at + token.length - quote, name },
  );
}

/** An annotation can repeat a credential in any words, or hold a compressed copy of the object. */
export function withAnnotationCopies(object: Json, found: SecretValue[], known: string[]) {
  const annotations = Object.keys(objectAt(object, 'metadata', 'annotations') ?? {});
  if (annotations.length === 0 || found.length + known.length === 0) return found;
  const copies = [...known, ...found.flatMap(({ value }) => leaves(value))].filter(
    (text) => looksRandom(text) && !isRedacted(text),
  );
  const searched = new Set(found.map(({ path }) => path[1] === 'annotations' && path[2]));
  const more = annotations.flatMap((key): SecretValue[] => {
    const path = ['metadata', 'annotations', key];
    const text = textOf(valueAt(object, path) ?? '');
    const isPacked = COPY_ANNOTATION.test(key) && /^[\w+/=]{40,}$/.test(text);
    const isCopy = isPacked || copies.some((copy) => text.includes(copy));
    return isCopy && !searched.has(key) ? [{ path, value: text, inSecret: false }] : [];
  });
  return [...found, ...more];
}
