import {
  allFields,
  fieldSegment,
  FieldSet,
  fieldsOf,
  fieldValue,
  formatPath,
  isListKey,
  members,
  readManagedFields,
  resolvePath,
  withoutFields,
  type FieldPath,
  type Owner,
} from '@fieldwork/fields';
import { child, isEqual, isObject, withEdits, type Json, type JsonObject } from '@fieldwork/json';
import { ApiError } from '@fieldwork/kube';
import { allocations } from '../describe/serverAssigned.ts';
import type { ApplyContext } from './context.ts';
import { dryRunCopy, dryRunUpdate, unusedName } from './dryRuns.ts';
import { minimalSubset } from './leftoverFields.ts';
import { isAtomic, isStatedIn } from './predict.ts';
import type { Subject } from './subjects.ts';
import type { Workaround } from './workaround.ts';

// A field that is dropped from the manifest can keep its value for two reasons: that value is its
// default, or the server copies it back, from an alias or from the old object.

/** Our fields that nobody holds after the apply, and that have their old values all the same. */
export function unchangedThoughDropped(
  live: JsonObject,
  after: JsonObject,
  us: Owner,
): FieldPath[] {
  const ours = fieldsOf(readManagedFields(live), us);
  const held = allFields(readManagedFields(after));
  return ours
    .difference(held)
    .paths()
    .filter((path) => {
      const value = fieldValue(after, path) ?? null;
      const isValue = value !== null && !isObject(value) && isAtomic(ours.at(path));
      return (
        isValue &&
        path[0] !== 'f:status' &&
        !isListKey(path) &&
        held.at(path).isEmpty &&
        isEqual(value, fieldValue(live, path))
      );
    });
}

/**
 * Fields for which the manifest states a new value, and which keep the old one because an alias
 * beside them still holds it, as `serviceAccount` does for `serviceAccountName`.
 */
export function unchangedThoughStated(
  body: JsonObject,
  live: Json | undefined,
  after: Json | undefined,
  path: FieldPath = [],
): FieldPath[] {
  const found: FieldPath[] = [];
  for (const key of Object.keys(body)) {
    const stated = body[key];
    const old = child(live, key);
    if (old === undefined || stated === old) continue;
    const now = child(after, key);
    const here = [...path, fieldSegment(key)];
    if (isObject(stated))
      for (const below of unchangedThoughStated(stated, old, now, here)) found.push(below);
    else if (
      now === old &&
      isObject(after) &&
      siblingsWithSameText(after, here.slice(-1)).length > 0
    )
      found.push(here);
  }
  return found;
}

interface RetainedResult {
  workaround: Workaround;
  /** Fields that keep their old values all the same. */
  retained: FieldPath[];
  /** Set if only a new object can be without them. */
  refusal?: ApiError;
}

/** Extends a workaround so that the `unchanged` fields get the values that a new object would have. */
export async function clearRetained(
  context: ApplyContext,
  subject: Subject,
  { live, body, after }: { live: JsonObject; body: JsonObject; after: JsonObject },
  given: Workaround,
  unchanged: FieldPath[],
): Promise<RetainedResult> {
  const attempt = (object: JsonObject) => dryRunUpdate(context, subject, live, object);
  const stays = (object: JsonObject) => (path: FieldPath) =>
    isEqual(fieldValue(object, path), fieldValue(live, path));
  // An address or port from the cluster's pools is as good as any that a new object would get.
  const dropped = unchanged.filter((path) => !isStatedIn(body, path));
  const assigned = dropped.filter((path) => isAssigned(live, path));

  const aliasesOf = (path: FieldPath) =>
    siblingsWithSameText(after, path).filter((p) => !isStatedIn(body, p));
  const withAliases = unchanged.filter(
    (path) => !assigned.includes(path) && aliasesOf(path).length > 0,
  );
  let areAliasesFixed = false;
  const withoutAliases = async (aliases: FieldPath[]): Promise<Workaround> => {
    const asStated = withValuesOf(body, given.wanted, withAliases);
    const wanted = withoutFields(asStated, aliases);
    const result = aliases.length > 0 ? await attempt(wanted) : undefined;
    areAliasesFixed ||= result instanceof ApiError && result.status === 422;
    if (!result || result instanceof ApiError) return given;
    const others = aliases.filter((alias) => !FieldSet.of(dropped).has(alias));
    return { ...given, wanted, result, leftovers: [...given.leftovers, ...others] };
  };
  const tried = await withoutAliases(withAliases.flatMap(aliasesOf));
  const aliased = withAliases.filter((path) => !stays(tried.result.object)(path));
  // Other fields can hold the same text by chance, so only those that have to go do.
  const aliases = await minimalSubset(
    FieldSet.of(aliased.flatMap(aliasesOf)).paths(),
    async (some) => {
      return !aliased.some(stays((await withoutAliases(some)).result.object));
    },
  );
  const isAllNeeded = aliases.length === withAliases.flatMap(aliasesOf).length;
  const workaround = isAllNeeded ? tried : await withoutAliases(aliases);

  const remaining = dropped.filter(
    (path) => !assigned.includes(path) && stays(workaround.result.object)(path),
  );
  if (remaining.length === 0) return { workaround, retained: assigned };

  const fresh = await dryRunAsNew(context, subject, after);
  const kept = fresh ? remaining.filter((path) => !stays(fresh)(path)) : remaining;
  if (!fresh || kept.length === 0) return { workaround, retained: [...assigned, ...kept] };

  const wanted = withValuesOf(fresh, workaround.wanted, kept);
  const result = await attempt(wanted);
  if (result instanceof ApiError && result.status === 422) {
    return { workaround, retained: kept, refusal: onlyByReplacing(kept) };
  }
  // In a Job or a Pod, the alias that brings the value back cannot be changed either.
  const refilled =
    areAliasesFixed && !(result instanceof ApiError)
      ? kept.filter((path) => withAliases.includes(path) && stays(result.object)(path))
      : [];
  if (refilled.length > 0)
    return { workaround, retained: kept, refusal: onlyByReplacing(refilled) };
  // A cluster IP or node port from a dry run is not reserved, so it is never written.
  const isCleared =
    !(result instanceof ApiError) &&
    !kept.some((path) => isAssigned(fresh, path)) &&
    !kept.every(stays(result.object));
  return isCleared
    ? {
        workaround: { ...workaround, wanted, result, needsPatch: true },
        retained: [...assigned, ...kept.filter(stays(result.object))],
      }
    : { workaround, retained: [...assigned, ...kept] };
}

/** Replaces the server's refusal, which would be about a value that nobody wrote. */
function onlyByReplacing(fields: FieldPath[]): ApiError {
  const message =
    'The server keeps its value although the manifest drops it, and it cannot be changed. State it again, or replace the object.';
  const causes = fields.map((path) => ({ field: formatPath(path).slice(1), message }));
  const text = causes.map(({ field }) => `${field}: ${message}`).join('\n');
  return new ApiError(text, { status: 422, causes });
}

/** The object with these fields as they are in `source`. Each one's parent must be there. */
function withValuesOf(source: JsonObject, object: JsonObject, fields: FieldPath[]): JsonObject {
  const edits = fields.flatMap((path) => {
    const parent = resolvePath(object, path.slice(0, -1));
    const value = fieldValue(source, path, { defaultedKeys: true });
    return parent ? [{ path: [...parent, path.at(-1)?.slice(2) ?? ''], value }] : [];
  });
  return withEdits(object, edits);
}

function isAssigned(object: JsonObject, path: FieldPath): boolean {
  const place = resolvePath(object, path);
  return allocations(object).some((other) => place?.every((step, i) => step === other[i]));
}

/** The fields beside this one that hold the same text. */
function siblingsWithSameText(object: JsonObject, path: FieldPath): FieldPath[] {
  const value = fieldValue(object, path);
  if (typeof value !== 'string') return [];
  const parent = path.slice(0, -1);
  const siblings = fieldValue(object, parent);
  if (!isObject(siblings)) return [];
  return Object.keys(siblings)
    .filter((key) => siblings[key] === value && fieldSegment(key) !== path.at(-1))
    .map((key) => [...parent, fieldSegment(key)])
    .filter((sibling) => !isListKey(sibling));
}

/** The server's defaults for a new object with only the owned fields, or undefined if it refuses that. */
async function dryRunAsNew(context: ApplyContext, { target }: Subject, after: JsonObject) {
  const entries = readManagedFields(after).filter(({ owner }) => owner.subresource !== 'status');
  const owned = allFields(entries).union(FieldSet.of([['f:apiVersion'], ['f:kind']]));
  const unowned = (path: FieldPath): FieldPath[] => {
    const here = owned.at(path);
    if (here.isEmpty) return isListKey(path) ? [] : [path];
    const parts = isAtomic(here) ? undefined : members(fieldValue(after, path), here);
    return [...(parts?.keys() ?? [])].flatMap((segment) => unowned([...path, segment]));
  };
  const stated = withoutFields(after, unowned([]));
  // The live object still has its node ports, so a copy cannot.
  const body = withEdits(
    stated,
    allocations(stated).map((path) => ({ path })),
  );
  const place = { ...target, name: unusedName(target.name) };
  return dryRunCopy(context, target, place, body).then(
    ({ object }) => object,
    (error: unknown) => (error instanceof ApiError ? undefined : Promise.reject(error)),
  );
}
