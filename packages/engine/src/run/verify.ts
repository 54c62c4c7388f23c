import {
  fieldsOf,
  fieldValue,
  pathId,
  readManagedFields,
  sameOwnership,
  type FieldChange,
} from '@fieldwork/fields';
import { isEqual, valueAt, type JsonObject } from '@fieldwork/json';
import { changesBetween } from '../describe/changes.ts';
import { hasText, INVENTED } from '../describe/invented.ts';
import type { WriteIntent } from '../journal.ts';
import { uidOf, versionOf } from '../preconditions.ts';
import type { Effect } from '../step.ts';

const isInvented = ({ after }: FieldChange) => hasText(after, (text) => text === INVENTED);

/** Whether going from `before` to `after` is exactly the change that was planned. */
export function givesChanges(
  { changes, withStatus }: Effect,
  before: JsonObject | undefined,
  after: JsonObject | undefined,
): boolean {
  const planned = new Map(changes.map((change) => [pathId(change.path), change]));
  const actual = changesBetween(before, after, withStatus);
  return (
    actual.length === changes.length &&
    actual.every((change) => {
      const match = planned.get(pathId(change.path));
      if (!match || !isEqual(match.before, change.before)) return false;
      return isInvented(match) || isEqual(match.after, change.after);
    })
  );
}

/** Whether the object shows the marks of a write whose answer was never seen. */
export function showsWrite(
  { verb, before, expected, fieldManager, subresource }: WriteIntent,
  current: JsonObject | undefined,
): boolean {
  if (verb === 'delete') {
    return (
      uidOf(current) !== uidOf(before) ||
      Boolean(valueAt(current, ['metadata', 'deletionTimestamp']))
    );
  }
  if (!current || versionOf(current) === versionOf(before)) return false;
  const entries = readManagedFields(current);
  if (!before) return entries.some(({ owner }) => owner.manager === fieldManager);
  if (uidOf(current) !== uidOf(before)) return false;

  const wanted = readManagedFields(expected);
  if (verb === 'set-owners') {
    const isSteady = ({ owner }: (typeof entries)[number]) => owner.subresource !== 'status';
    return sameOwnership(entries.filter(isSteady), wanted.filter(isSteady));
  }
  const us = { manager: fieldManager, operation: 'Apply', apiVersion: '', subresource } as const;
  if (verb === 'apply' && !fieldsOf(entries, us).equals(fieldsOf(wanted, us))) return false;
  return changesBetween(before, expected, true)
    .filter((change) => change.type !== 'reordered' && !isInvented(change))
    .every(({ path, after }) => isEqual(fieldValue(current, path), after));
}
