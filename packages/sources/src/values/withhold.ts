/** Takes the secret values out of a release's values, so that they can be shown and edited. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { findSecretValues, outputScrubberOf } from '@fieldwork/fields';
import {
  child,
  decodeBase64,
  filterInSlices,
  isObject,
  listAt,
  mapInSlices,
  objectAt,
  parseJson,
  stringAt,
  valueAt,
  withEdits,
} from '@fieldwork/json';
import type { Json, JsonObject, JsonPath } from '@fieldwork/json';
import { WITHHELD } from '@fieldwork/manifest';
import { readDocumentsAsync } from '@fieldwork/manifest/thread';
import { documentsIn, readSecretTemplates } from './secretTemplates.ts';
import { leavesOf, type Leaf } from './tree.ts';

export { leavesOf };

/** Shorter values occur in any text, so they count only where they are a Secret's whole value. */
const DISTINCTIVE_LENGTH = 4;
/** Under such a key, charts take credentials by names of any kind: `secretEnv`, `extraSecrets`. */
const HOLDS_SECRETS =
  /^(?:(?:extra)?(?:secret(?:env|data|values|files)s?|envsecrets?)|stringData)$/i;

/** As crypt, htpasswd and the digest functions write one. */
const HASH = /\$(?:2[aby]?|apr1|[156]|argon2\w*)\$|\{S?SHA\d*\}|\b[\da-f]{40,}\b/;

/** What is known of a value beyond its own name and form. */
type IsSecret = (leaf: Leaf) => boolean;

/** The objects that a release's record renders, hooks included. CRDs are long, and hold no values. */
async function objectsOf(record: JsonObject, signal?: AbortSignal): Promise<JsonObject[]> {
  const texts = [record, ...listAt(record, 'hooks')].map(
    (each) => stringAt(each, 'manifest') ?? '',
  );
  // Each document is read as a file, so that one which cannot be read hides no other.
  const files = documentsIn(texts)
    .filter((text) => !/^kind: CustomResourceDefinition$/m.test(text))
    .map((text) => ({ text }));
  return (await readDocumentsAsync(files, signal)).documents
    .flatMap(({ value }) => (child(value, 'items') ? listAt(value, 'items') : [value]))
    .filter(isObject);
}

function schemaOf(record: JsonObject): JsonObject | undefined {
  try {
    return objectAt(parseJson(decodeBase64(stringAt(record, 'chart', 'schema') ?? '')));
  } catch {
    return undefined;
  }
}

/** A schema, with all those that it refers to or is combined from. */
function expand(schemas: (Json | undefined)[], root: Json | undefined): JsonObject[] {
  const found = new Set(schemas.filter(isObject));
  for (const schema of found) {
    const steps = stringAt(schema, '$ref')?.split('/').slice(1);
    const others = [
      steps?.reduce((node, step) => child(node, step.replaceAll('~1', '/')), root),
      ...['allOf', 'anyOf', 'oneOf'].flatMap((keyword) => listAt(schema, keyword)),
      ...['then', 'else'].map((keyword) => child(schema, keyword)),
    ];
    for (const other of others.filter(isObject)) found.add(other);
  }
  return [...found];
}

const isMarked = (schema: JsonObject) => schema.writeOnly === true || schema.format === 'password';

function isMarkedAt(root: Json | undefined, path: JsonPath): boolean {
  let schemas = expand([root], root);
  for (const step of path) {
    const below = schemas.flatMap((schema) =>
      typeof step === 'number'
        ? [schema.items]
        : (objectAt(schema, 'properties', step) ?? [
            schema.additionalProperties,
            ...Object.values(objectAt(schema, 'patternProperties') ?? {}),
          ]),
    );
    schemas = expand(below, root);
    if (schemas.some(isMarked)) return true;
  }
  return false;
}

/** What an object holds that a diff would hide, as it is written and decoded. */
function secretTextsIn(object: JsonObject): string[] {
  return findSecretValues(object)
    .filter(({ path, inSecret }) => !inSecret || path.at(-2) !== 'annotations')
    .flatMap(({ value }) => Array.from(leavesOf(value), (leaf) => String(leaf.value)))
    .flatMap((text) => [text, decodeBase64(text)]);
}

/** Whether a value is in one of the texts: as it is, indented, or quoted for JSON or a URL. */
function finderIn(texts: string[]): (text: string) => boolean {
  const whole = new Set(texts);
  const all = [...whole].join('\n');
  return (text) => {
    if (whole.has(text)) return true;
    const inUrl = new URLSearchParams({ '': text }).toString().slice(1);
    const longest = text
      .split('\n')
      .reduce((a, b) => (b.trim().length > a.length ? b.trim() : a), '');
    return [longest, inUrl, JSON.stringify(text).slice(1, -1)].some(
      (form) => form.length >= DISTINCTIVE_LENGTH && all.includes(form),
    );
  };
}

/** Before a render, a value is secret if the schema marks it or a Secret's template reads it. */
export function secretInChart(schema: JsonObject | undefined, templates: string[]): IsSecret {
  const { reads } = readSecretTemplates(templates);
  return ({ path }) => isMarkedAt(schema, path) || reads(path);
}

/**
 * After one, it is secret if the schema marks it or it went where a diff hides it. A hash does not
 * show what went into it. So where a Secret has one, a value that is seen nowhere else counts too.
 */
export async function secretInRelease(record: JsonObject, signal?: AbortSignal): Promise<IsSecret> {
  return secretAmong(await objectsOf(record, signal), record);
}

async function secretAmong(objects: JsonObject[], record: JsonObject): Promise<IsSecret> {
  const schema = schemaOf(record);
  const templates = listAt(record, 'chart', 'templates').map((file) =>
    decodeBase64(stringAt(file, 'data') ?? ''),
  );
  const { isHashing, reads } = readSecretTemplates(templates);
  const secrets = (await mapInSlices(objects, secretTextsIn)).flat();
  const hasHash = isHashing || secrets.some((text) => HASH.test(text));
  const isInSecret = finderIn(secrets);
  const shown = hasHash ? [...objects.filter(({ kind }) => kind !== 'Secret'), schema ?? {}] : [];
  const leaves = leavesOf([shown, hasHash ? templates : []]);
  const seen = (await mapInSlices(leaves, ({ value }) => value)).join();
  const isSeen = (text: string) => text.split('\n').every((line) => seen.includes(line.trim()));
  return ({ path, value }) => {
    if (isMarkedAt(schema, path) || isInSecret(`${value}`)) return true;
    // After --reuse-values, a default in the record is the value that was given the time before.
    const given = valueAt(record['config'], path) ?? null;
    if (typeof given === 'object') return false;
    const isHashed = hasHash && (reads(path) || !isSeen(`${given}`));
    return isHashed || (given !== value && isInSecret(`${given}`));
  };
}

/** Where the values have a credential's name or form, or are otherwise known to be secret. */
export async function secretPathsIn(values: JsonObject, isSecret?: IsSecret): Promise<JsonPath[]> {
  // The search by name cannot pause, so it gets a turn of the event loop to itself.
  await nextTurn();
  // Inside a map of their own, values that have `kind: Secret` are not taken for that object.
  const named = new Set(
    findSecretValues({ values }).map(({ path }) => JSON.stringify(path.slice(1))),
  );
  const isNamed = (path: JsonPath) =>
    path.some(
      (step, index) =>
        named.has(JSON.stringify(path.slice(0, index + 1))) ||
        (index < path.length - 1 && HOLDS_SECRETS.test(String(step))),
    );
  await nextTurn();
  const secret = await filterInSlices(leavesOf(values), (leaf) => {
    const holdsNothing =
      leaf.value === null || leaf.value === '' || typeof leaf.value === 'boolean';
    return !holdsNothing && (isNamed(leaf.path) || isSecret?.(leaf) === true);
  });
  return secret.map(({ path }) => path);
}

export async function withheld(values: JsonObject, isSecret: IsSecret) {
  const paths = await secretPathsIn(values, isSecret);
  return withEdits(
    values,
    paths.map((path) => ({ path, value: WITHHELD })),
  );
}

/** The secret ones among the values, in the form that a scrubber takes. */
export async function asSecret(values: JsonObject, isSecret?: IsSecret): Promise<JsonObject> {
  const paths = await secretPathsIn(values, isSecret);
  return {
    kind: 'Secret',
    stringData: { values: paths.map((path) => valueAt(values, path) ?? null) },
  };
}

/** A release's NOTES.txt, with its secret values hidden, and those of the objects that it looked up. */
export async function notesOf(
  record: JsonObject,
  signal?: AbortSignal,
  lookedUp = (): JsonObject[] => [],
) {
  const notes = stringAt(record, 'info', 'notes');
  if (!notes?.trim()) return undefined;
  const objects = await objectsOf(record, signal);
  const config = objectAt(record, 'config') ?? {};
  const values = await asSecret(config, await secretAmong(objects, record));
  // The scrubber cannot pause, so it gets only the objects that matter to it.
  const holding = await filterInSlices(objects, (object) => findSecretValues(object).length > 0);
  return outputScrubberOf([...holding, ...lookedUp(), values])(notes);
}
