// What a request wants changed in a live object: a patch's fields, single values, or an edit of its text.
import { isSecret, objectId, SERVER_METADATA, type ObjectRef } from '@fieldwork/fields';
import {
  groupBy,
  isEqual,
  isObject,
  objectAt,
  valueAt,
  withEdits,
  type Json,
  type JsonObject,
  type JsonPath,
} from '@fieldwork/json';
import { retry } from '@fieldwork/kube';
import { cleanExported, KEEP_LIVE, WITHHELD } from '@fieldwork/manifest';
import { readManifestAsync } from '@fieldwork/manifest/thread';
import { schemaFromDocument, type SchemaNode } from '@fieldwork/manifest/schema';
import { effectOn, type ApplyContext } from '../apply/context.ts';
import { toStoredForm } from '../apply/secrets.ts';
import type { Subject, Unknown } from '../apply/subjects.ts';
import { PART_OF_LABEL, partOf } from '../bundle/applySet.ts';
import type { PlanRequest } from '../change.ts';
import { StepFailure } from '../describe/failure.ts';
import { giveWay } from '../giveWay.ts';
import { Refusal } from '../refusal.ts';
import { assign } from './assign.ts';
import type { Edit } from './types.ts';
import { merged, rebased } from './merge.ts';

/** Differs from any value, so whatever the text has in its place is compared with the live one. */
const UNKNOWN = 'fieldworkWithheldValue00';

/** The subjects, each with its edit if it has one. */
export async function withEditsOf<S extends Subject | Unknown>(
  subjects: S[],
  { patch, set, base }: PlanRequest,
  { namespace, signal }: { namespace: string; signal?: AbortSignal },
): Promise<S[]> {
  const text = base?.replaceAll(WITHHELD, UNKNOWN).replaceAll(KEEP_LIVE, UNKNOWN);
  const opened = text ? await readManifestAsync([{ text }], signal) : undefined;
  if (opened?.diagnostics.some(({ severity }) => severity === 'error'))
    throw new Refusal('invalid-request', 'The text in "base" cannot be read as a manifest.');
  const originalsOf = finderOf(opened?.objects ?? [], (each) => each, namespace);
  const assignmentsTo = finderOf(set ?? [], ({ ref }) => ref, namespace);
  const result: S[] = [];
  for (const subject of subjects) {
    const original = originalsOf(subject).find(
      (each) => each.apiVersion === subject.ref.apiVersion,
    );
    if (original) await giveWay(signal);
    const edit: Edit | undefined = set
      ? { type: 'set', assignments: assignmentsTo(subject) }
      : original
        ? { type: 'text', base: cleanExported(original.value).value }
        : patch
          ? { type: 'patch' }
          : undefined;
    result.push(edit ? { ...subject, edit } : subject);
  }
  return result;
}

/** Finds the items that name a subject. An item may leave out the namespace, or state one needlessly. */
function finderOf<Item>(items: Item[], refOf: (item: Item) => ObjectRef, defaultNamespace: string) {
  const idIn = (item: Item, namespace?: string) => objectId({ ...refOf(item), namespace });
  const namespaced = groupBy(items, (item) =>
    idIn(item, refOf(item).namespace || defaultNamespace),
  );
  const clusterWide = groupBy(items, (item) => idIn(item));
  return ({ id, ref }: Subject | Unknown) =>
    (ref.namespace ? namespaced : clusterWide).get(id) ?? [];
}

/** A new CRD's schema is published about a second after its kind is served. */
async function schemaOf({ client, signal }: ApplyContext, { ref }: Subject): Promise<SchemaNode> {
  const schema = await retry(
    async () => {
      const published = await client.schemas(ref.apiVersion, { signal });
      return published && schemaFromDocument(published.schemas, ref.apiVersion, ref.kind);
    },
    { until: Boolean, attempts: 6, delayMs: 200, maxDelayMs: 1000 },
  );
  if (schema) return schema;
  const message = `The cluster publishes no schema for ${ref.kind}, so it is not known how to patch its lists.`;
  throw new StepFailure('unavailable', message);
}

function nullsIn(value: Json, path: JsonPath = []): JsonPath[] {
  if (value === null) return [path];
  if (Array.isArray(value)) return value.flatMap((item, i) => nullsIn(item, [...path, i]));
  return isObject(value) ? Object.entries(value).flatMap(([k, v]) => nullsIn(v, [...path, k])) : [];
}

/** The patch with a Secret's values, and the keys that it removes, under `data`. */
function storedPatch({ body, source }: Subject, live: JsonObject): JsonObject {
  const nulls = nullsIn(body);
  // An unset variable leaves a key without a value, which must not remove anything.
  const blank = nulls.find((path) => !source.scalarAt(path)?.text);
  if (blank) {
    const message =
      'This key has no value. To remove the field, write null. For an empty text, write "".';
    throw new StepFailure('invalid', message, blank);
  }
  if (!isSecret(body)) return toStoredForm(body, live);
  const removed = nulls.filter(([field]) => field === 'data' || field === 'stringData');
  const stored = toStoredForm(
    withEdits(
      body,
      removed.map((path) => ({ path })),
    ),
    live,
  );
  const keys = removed.flatMap(([, key]) => key ?? Object.keys(objectAt(live, 'data') ?? {}));
  const data = {
    ...Object.fromEntries(keys.map((key) => [key, null])),
    ...objectAt(stored, 'data'),
  };
  return Object.keys(data).length > 0 ? { ...stored, data } : stored;
}

const FIXED = [
  ['apiVersion'],
  ['kind'],
  ...['name', 'namespace', ...SERVER_METADATA].map((key) => ['metadata', key]),
];

function refuseFixedFields(
  context: ApplyContext,
  subject: Subject,
  live: JsonObject,
  wanted: JsonObject,
) {
  const differs = (path: string[]) => !isEqual(valueAt(live, path), valueAt(wanted, path));
  const fixed = FIXED.find(differs);
  if (fixed) throw new StepFailure('invalid', `.${fixed.join('.')} cannot be changed.`, fixed);
  if (!effectOn(context, subject).withStatus && differs(['status'])) {
    const message = '.status is written through its subresource: apply with --subresource status.';
    throw new StepFailure('invalid', message, ['status']);
  }
  if (partOf(live) !== partOf(wanted)) {
    const message = `The label ${PART_OF_LABEL} says which bundle the object is in, and a patch cannot change that.`;
    throw new StepFailure('invalid', message, ['metadata', 'labels', PART_OF_LABEL]);
  }
}

/** A patch adds none of the environment's labels, but can neither change nor remove one. */
function keepingLabels({ addLabels }: ApplyContext, live: JsonObject, wanted: JsonObject) {
  const labelsOf = (object?: JsonObject) => objectAt(object, 'metadata', 'labels') ?? {};
  const required = labelsOf(addLabels?.(wanted, live));
  const kept = Object.entries(labelsOf(live))
    .filter(([key]) => Object.hasOwn(required, key) && !Object.hasOwn(labelsOf(wanted), key))
    .map(([key, value]) => ({ path: ['metadata', 'labels', key], value }));
  return withEdits(wanted, kept);
}

/** The live object with the edit made. */
export async function edited(
  context: ApplyContext,
  subject: Subject,
  edit: Edit,
  live: JsonObject,
): Promise<JsonObject> {
  const schema = await schemaOf(context, subject);
  await giveWay(context.signal);
  const result =
    edit.type === 'set'
      ? toStoredForm(
          edit.assignments.reduce((object, each) => assign(object, schema, each), live),
          live,
        )
      : edit.type === 'patch'
        ? merged(live, storedPatch(subject, live), schema)
        : rebased(live, toStoredForm(edit.base, live), toStoredForm(subject.body, live), schema);
  const wanted = isObject(result) ? result : live;
  refuseFixedFields(context, subject, live, wanted);
  return keepingLabels(context, live, wanted);
}
