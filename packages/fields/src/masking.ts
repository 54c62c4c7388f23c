/** Hides what `findSecretValues` finds, in objects and in messages about them. */
import {
  child,
  groupBy,
  isEqual,
  isObject,
  mapValues,
  objectAt,
  stringAt,
  type Json,
  type JsonObject,
} from '@fieldwork/json';
import type { CredentialSpan } from './credentialFiles.ts';
import { HIDDEN, isRedacted } from './credentialNames.ts';
import { findInProse } from './credentialText.ts';
import type { FieldPath } from './path.ts';
import {
  DISTINCTIVE_LENGTH,
  findSecretValues,
  spellingsOf,
  textOf,
  withAnnotationCopies,
  type SecretValue,
} from './secretValues.ts';

export { HIDDEN };

const HIDDEN_OLD = '(hidden: old value)';
const HIDDEN_NEW = '(hidden: new value)';

export function isMask(text: string): boolean {
  return [HIDDEN, HIDDEN_OLD, HIDDEN_NEW].includes(text);
}

/** Whether any part of a value that is shown has been hidden. */
export function holdsMask(value: Json): boolean {
  const text = textOf(value);
  return [HIDDEN, HIDDEN_OLD, HIDDEN_NEW].some((mask) => text.includes(mask));
}

/** The object with its Secret values and credentials hidden. One without any is returned as it is. */
export function maskSecret(object: JsonObject): JsonObject {
  return hide(object, findSecretValues(object), () => HIDDEN);
}

/** Two states of one object, masked so that a diff shows which values change and nothing more. */
export function maskPair(
  before: JsonObject | undefined,
  after: JsonObject | undefined,
): [JsonObject | undefined, JsonObject | undefined] {
  const [inBefore, inAfter] = [findSecretValues(before), findSecretValues(after)];
  if (inBefore.length + inAfter.length === 0) return [before, after];
  let known: string[] | undefined;
  // An annotation of one state may repeat a value of the other.
  const withCopies = (object: JsonObject | undefined, own: SecretValue[]) => {
    if (!object || !objectAt(object, 'metadata', 'annotations')) return own;
    known ??= spellingsOf(valuesOf([...inBefore, ...inAfter]));
    return object['kind'] === 'Secret'
      ? findSecretValues(object, known)
      : withAnnotationCopies(object, own, known);
  };
  const from = { object: before, secrets: withCopies(before, inBefore) };
  const to = { object: after, secrets: withCopies(after, inAfter) };
  const changed = changedSecrets(from, to);
  const label = (mask: string) => (secret: SecretValue) => (changed.has(secret) ? mask : HIDDEN);
  return [
    before && hide(before, from.secrets, label(HIDDEN_OLD)),
    after && hide(after, to.secrets, label(HIDDEN_NEW)),
  ];
}

interface State {
  object: JsonObject | undefined;
  secrets: SecretValue[];
}

/** The secret values of both states whose counterpart in the other state is different. */
function changedSecrets(from: State, to: State): Set<SecretValue> {
  const changed = new Set<SecretValue>();
  const compare = (old: SecretValue, next: SecretValue) => {
    if (!isEqual(old.value, next.value)) changed.add(old).add(next);
  };
  // Both states usually have the same keys in the same order, which spares naming their places.
  let aligned = 0;
  for (const old of from.secrets) {
    const next = to.secrets[aligned];
    if (!next || !isSameKey(old, next)) break;
    compare(old, next);
    aligned++;
  }
  let [olds, nexts] = [from.secrets.slice(aligned), to.secrets.slice(aligned)];
  // A token found by its format and the plain value that replaces it have different span names, so
  // what is still unpaired by its place is paired by its field alone.
  for (const keyOf of [placeOf, fieldOf]) {
    if (olds.length === 0 || nexts.length === 0) break;
    const waiting = groupBy(olds.toReversed(), (old) => keyOf(from.object, old));
    const paired = new Set<SecretValue>();
    nexts = nexts.filter((next) => {
      const old = waiting.get(keyOf(to.object, next))?.pop();
      if (!old) return true;
      paired.add(old);
      compare(old, next);
      return false;
    });
    olds = olds.filter((old) => !paired.has(old));
  }
  return changed;
}

/** Whether both have the same keys. It is false inside a list, whose items may have moved. */
const isSameKey = (a: SecretValue, b: SecretValue) =>
  a.span?.name === b.span?.name &&
  a.path.length === b.path.length &&
  a.path.every((step, index) => typeof step === 'string' && step === b.path[index]);

const fieldOf = (object: Json | undefined, secret: SecretValue) =>
  placeOf(object, { ...secret, span: { start: 0, end: 0, name: '' } });

/**
 * A key for a secret value that survives edits around it, because list items count by name and not
 * by position. Values in unnamed items, or under one name in a text, share a key.
 */
export function placeOf(object: Json | undefined, { path, span }: SecretValue): string {
  let node = object;
  const steps = path.map((step, index) => {
    const previous = typeof step === 'number' ? child(node, step - 1) : undefined;
    node = child(node, step);
    if (typeof step === 'string') return step;
    const isAfterFlag = index === path.length - 1 && !span && typeof previous === 'string';
    return [stringAt(node, 'name') ?? (isAfterFlag && previous.startsWith('-') ? previous : '')];
  });
  return JSON.stringify([steps, span?.name]);
}

function hide(object: JsonObject, secrets: SecretValue[], label: (secret: SecretValue) => string) {
  const unmasked = secrets.filter(({ value }) => typeof value !== 'string' || !isMask(value));
  return replaceSecretValues(object, unmasked, label);
}

/** A copy with each secret value replaced, sharing all that is untouched. */
export function replaceSecretValues(
  object: JsonObject,
  secrets: SecretValue[],
  replacement: (secret: SecretValue) => Json,
): JsonObject {
  const replace = (value: Json, here: SecretValue[], depth: number): Json => {
    const whole = here.find(({ path, span }) => path.length === depth && !span);
    if (whole) return replacement(whole);
    if (typeof value === 'string') {
      const spans = here.flatMap((secret) => (secret.span ? { ...secret.span, secret } : []));
      return replaceSpans(value, spans, ({ secret }) => textOf(replacement(secret)));
    }
    const below = groupBy(here, ({ path }) => path[depth]);
    const member = (each: Json, step: string | number) => {
      const inside = below.get(step);
      return inside ? replace(each, inside, depth + 1) : each;
    };
    if (Array.isArray(value)) return value.map(member);
    return isObject(value) ? mapValues(value, member) : value;
  };
  const replaced = secrets.length > 0 ? replace(object, secrets, 0) : object;
  return isObject(replaced) ? replaced : object;
}

/** The spans are in the order of the text. */
function replaceSpans<Span extends CredentialSpan>(
  text: string,
  spans: Span[],
  replacement: (span: Span) => string,
): string {
  const parts = spans.map(
    (span, index) => text.slice(spans[index - 1]?.end ?? 0, span.start) + replacement(span),
  );
  return parts.join('') + text.slice(spans.at(-1)?.end ?? 0);
}

/** Masks the credentials that can be recognised in a sentence alone, such as a URL's password. */
export function maskProse(text: string): string {
  const spans = findInProse(text).filter(({ start, end }) => !isRedacted(text.slice(start, end)));
  return replaceSpans(text, spans, () => HIDDEN);
}

/** A path can name a list's item by its value, such as a URL with a password. */
export function maskPath(path: FieldPath): FieldPath {
  return path.map((segment) => (segment.startsWith('f:') ? segment : maskProse(segment)));
}

/** Returns a function that removes these objects' secret values from a server's message. */
export function scrubberOf(objects: readonly (Json | undefined)[]): (message: string) => string {
  const values = valuesOf(objects.flatMap((object) => findSecretValues(object)));
  if (values.length === 0 && !objects.some((each) => stringAt(each, 'kind') === 'Secret'))
    return maskProse;
  const secrets = inMessages(spellingsOf(values));
  return (message) => {
    const withoutValues = secrets.reduce((text, secret) => {
      if (!text.includes(secret)) return text;
      if (secret.length >= DISTINCTIVE_LENGTH) return text.replaceAll(secret, HIDDEN);
      const literal = secret.replaceAll(/[\\^$.*+?()[\]{}|]/g, String.raw`\$&`);
      return text.replaceAll(new RegExp(`(?<![\\p{L}\\d])${literal}(?![\\p{L}\\d])`, 'gu'), HIDDEN);
    }, message);
    // Go's own renderings of a value: in a type error, as bytes, and a JSON parser's first bad letter.
    return maskProse(withoutValues)
      .replaceAll(/&(?:value\.\w+)?\{.*/g, HIDDEN)
      .replaceAll(/\[\](?:byte|uint8)\{[^}]*\}|\[\d{1,3}(?: \d{1,3})+\]/g, HIDDEN)
      .replaceAll(/invalid character '.{1,6}?'/g, 'invalid character');
  };
}

/**
 * Leaves out a Secret's annotations. They are only suspected of holding values, which is not enough
 * to hide their words everywhere else.
 */
function valuesOf(secrets: SecretValue[]): Json[] {
  return secrets
    .filter(({ path, inSecret }) => !inSecret || path.at(-2) !== 'annotations')
    .map(({ value }) => value);
}

/** Each way in which a message might spell one of the values, longest first. */
function inMessages(spellings: string[]): string[] {
  const lines = spellings.flatMap((text) => text.split('\n')).map((line) => line.trim());
  const parts = [...spellings, ...lines.filter((line) => line.length >= DISTINCTIVE_LENGTH)];
  const quoted = parts.map((text) => JSON.stringify(text).slice(1, -1));
  // Go's JSON writer escapes these three as well.
  const byGo = quoted.map((text) =>
    text.replaceAll(/[<>&]/g, (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`),
  );
  return [...new Set([...parts, ...quoted, ...byGo])].sort((a, b) => b.length - a.length);
}
