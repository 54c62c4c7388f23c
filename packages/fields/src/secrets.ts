import {
  decodeBase64,
  encodeBase64,
  isEqual,
  isObject,
  mapValues,
  objectAt,
  stringifyJson,
  valueAt,
  withValue,
  type Json,
  type JsonObject,
  type JsonPath,
} from '@fieldwork/json';

export { encodeBase64 };

const HIDDEN = '(hidden)';
const HIDDEN_OLD = '(hidden: old value)';
const HIDDEN_NEW = '(hidden: new value)';

/** Where kubectl, kapp, Rancher, OpenShift and others keep a copy of the object or its values. */
const COPY_ANNOTATION = /applied|original|token-secret\.value/i;
const EMBEDDED_DATA = /\b(data|stringData)\\*"?\s*:/;
/** Shorter values occur in ordinary words, so they are only recognised standing alone. */
const DISTINCTIVE_LENGTH = 6;

export function isMask(text: string): boolean {
  return [HIDDEN, HIDDEN_OLD, HIDDEN_NEW].includes(text);
}

export function isSecret(object: Json | undefined): object is JsonObject {
  return isObject(object) && object['kind'] === 'Secret';
}

/** The object with every Secret value hidden. Any other kind is returned as it is. */
export function maskSecret(object: JsonObject): JsonObject {
  return hide(object, spellings([object]), () => HIDDEN);
}

/** Two states of one object, masked so that a diff shows which keys change and nothing more. */
export function maskPair(
  before: JsonObject | undefined,
  after: JsonObject | undefined,
): [JsonObject | undefined, JsonObject | undefined] {
  const secrets = spellings([before, after]);
  const label = (changed: string) => (path: JsonPath) => {
    const [from, to] = [valueAt(before, path), valueAt(after, path)];
    return from === undefined || to === undefined || isEqual(from, to) ? HIDDEN : changed;
  };
  return [
    before && hide(before, secrets, label(HIDDEN_OLD)),
    after && hide(after, secrets, label(HIDDEN_NEW)),
  ];
}

function hide(
  object: JsonObject,
  secrets: string[],
  label: (path: JsonPath) => string,
): JsonObject {
  if (!isSecret(object)) return object;
  // Whatever is not known to be harmless is hidden, so a misspelt `stringdata` is too.
  const masked = mapValues(object, (value, field) => {
    if (['apiVersion', 'kind', 'metadata', 'type', 'immutable'].includes(field)) return value;
    return isObject(value) ? mapValues(value, (_, key) => label([field, key])) : label([field]);
  });
  const annotations = objectAt(object, 'metadata', 'annotations');
  if (!annotations) return masked;
  const distinctive = secrets.filter((secret) => secret.length >= DISTINCTIVE_LENGTH);
  const safe = mapValues(annotations, (value, key) => {
    const text = textOf(value);
    const holdsValue =
      COPY_ANNOTATION.test(key) ||
      EMBEDDED_DATA.test(text) ||
      distinctive.some((secret) => text.includes(secret));
    return holdsValue ? label(['metadata', 'annotations', key]) : value;
  });
  return withValue(masked, ['metadata', 'annotations'], safe);
}

/** Removes the values of these objects, where they are Secrets, from a server's message. */
export function scrubSecrets(message: string, objects: readonly (Json | undefined)[]): string {
  if (!objects.some(isSecret)) return message;
  const withoutValues = spellings(objects).reduce((text, secret) => {
    if (secret.length >= DISTINCTIVE_LENGTH) return text.replaceAll(secret, HIDDEN);
    const literal = secret.replaceAll(/[\\^$.*+?()[\]{}|]/g, String.raw`\$&`);
    return text.replaceAll(new RegExp(`(?<![\\p{L}\\d])${literal}(?![\\p{L}\\d])`, 'gu'), HIDDEN);
  }, message);
  // Go's own renderings of a value: in a type error, as bytes, and a JSON parser's first bad letter.
  return withoutValues
    .replaceAll(/&(?:value\.\w+)?\{.*/g, HIDDEN)
    .replaceAll(/\[\](?:byte|uint8)\{[^}]*\}|\[\d{1,3}(?: \d{1,3})+\]/g, HIDDEN)
    .replaceAll(/invalid character '.{1,6}?'/g, 'invalid character');
}

/** Each way in which a message might spell one of the values, longest first. */
function spellings(objects: readonly (Json | undefined)[]): string[] {
  const found = objects.filter(isSecret).flatMap((secret) => {
    const encoded = leaves(secret['data']);
    const plain = leaves(secret['stringData']);
    return [...encoded, ...encoded.map(decodeBase64), ...plain, ...plain.map(encodeBase64)];
  });
  const lines = found.flatMap((text) => text.split('\n')).map((line) => line.trim());
  const parts = [...found, ...lines.filter((line) => line.length >= DISTINCTIVE_LENGTH)];
  const all = [...parts, ...found.map((t) => t.trim()), ...parts.map((t) => quoted(t))];
  return [...new Set(all)].filter(Boolean).sort((a, b) => b.length - a.length);
}

const quoted = (text: string): string => JSON.stringify(text).slice(1, -1);
const textOf = (value: Json): string => (typeof value === 'string' ? value : stringifyJson(value));

function leaves(value: Json | undefined): string[] {
  if (value === undefined || value === null) return [];
  return typeof value === 'object' ? Object.values(value).flatMap(leaves) : [textOf(value)];
}
