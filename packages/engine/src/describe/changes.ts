import {
  allFields,
  contentOf,
  diffFields,
  formatPath,
  inReadingOrder,
  maskPair,
  readManagedFields,
  type FieldChange,
  type FieldPath,
} from '@fieldwork/fields';
import { child, isObject, stringifyJson, type Json, type JsonObject } from '@fieldwork/json';
import type { ChangedField } from '../events.ts';
import { withBriefRecords } from '../hotfix/record.ts';
import type { Outcome } from '../step.ts';

/** Longer values are left out of the list of changes, since the diff has them anyway. */
const MAX_LISTED_VALUE = 4096;

export const named = (path: FieldPath) => ({ path, field: formatPath(path) });

export function ifSmall(value: Json | undefined): Json | undefined {
  return value !== undefined && stringifyJson(value).length <= MAX_LISTED_VALUE ? value : undefined;
}

/** The values that differ, leaving out the server's bookkeeping. None for a whole object. */
export function changesBetween(
  before: JsonObject | undefined,
  after: JsonObject | undefined,
  withStatus: boolean,
): FieldChange[] {
  if (!before || !after) return [];
  const shape = () => allFields([...readManagedFields(before), ...readManagedFields(after)]);
  const options = { status: withStatus };
  return diffFields(contentOf(before, options), contentOf(after, options), shape);
}

/** The order of keys depends on how an object was read or computed, and must not show as a change. */
function mapInOrderOf(model: Json | undefined, map: JsonObject): JsonObject {
  if (!isObject(model)) return map;
  const shared = Object.keys(model).filter((key) => Object.hasOwn(map, key));
  let next = 0;
  const keys = Object.keys(map).map((key) =>
    Object.hasOwn(model, key) ? (shared[next++] ?? key) : key,
  );
  return Object.fromEntries(
    keys.map((key) => [key, inOrderOf(child(model, key), map[key] ?? null)]),
  );
}

function inOrderOf(model: Json | undefined, value: Json): Json {
  if (Array.isArray(value)) return value.map((item, index) => inOrderOf(child(model, index), item));
  return isObject(value) ? mapInOrderOf(model, value) : value;
}

/** The diff as it may be shown. Where anything is masked, it comes from the masked objects alone. */
export function describeChanges(
  before: JsonObject | undefined,
  after: JsonObject | undefined,
  withStatus: boolean,
  changes = changesBetween(before, after, withStatus),
): Pick<Outcome, 'diff' | 'changes'> {
  if (before && after && changes.length === 0) return { diff: undefined, changes: [] };
  const [from, to] = maskPair(before, after);
  const shown = from === before && to === after ? changes : changesBetween(from, to, withStatus);
  const options = { status: withStatus };
  const [old, current] = withBriefRecords(from, to).map(
    (state) => state && inReadingOrder(contentOf(state, options)),
  );
  return {
    diff: { before: old, after: current && mapInOrderOf(old, current) },
    changes: shown.map((change): ChangedField => ({
      ...named(change.path),
      type: change.type,
      before: ifSmall(change.before),
      after: ifSmall(change.after),
    })),
  };
}
