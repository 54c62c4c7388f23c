import {
  allFields,
  FieldSet,
  fieldsOf,
  fieldValue,
  members,
  ownerId,
  readManagedFields,
  resolvePath,
  type FieldPath,
} from '@fieldwork/fields';
import { isEqual, valueAt, withoutValue, withValue, type JsonObject } from '@fieldwork/json';
import { changesBetween } from '../describe/changes.ts';
import { hasText, INVENTED } from '../describe/invented.ts';
import { resultOf, type PastWrite } from './trace.ts';

/** One object before a run, as the run left it, and now. */
export interface States {
  before: JsonObject;
  after: JsonObject;
  live: JsonObject;
}

export const shapeOf = (...objects: JsonObject[]): FieldSet =>
  allFields(objects.flatMap((object) => readManagedFields(object)));

const isItem = (path: FieldPath) => !path.at(-1)?.startsWith('f:');
const prefixesOf = (path: FieldPath) => path.map((_, i) => path.slice(0, i + 1));

/**
 * The fields that the run changed, and that are not back as they were. Each is as large as it must
 * be to go back alone: a whole atomic map, or a whole list item that has since been removed.
 */
export function changedFields(states: States, writes: PastWrite[], withStatus: boolean) {
  const { before, after, live } = states;
  const shape = shapeOf(before, after, live);
  // Between two writes of one step, others can write too.
  const written = FieldSet.of(
    writes.flatMap((w) =>
      changesBetween(w.before, resultOf(w), withStatus).map(({ path }) => path),
    ),
  );
  const changes = changesBetween(before, after, withStatus).filter(
    ({ path }) => written.covers(path) || !written.at(path).isEmpty,
  );
  const isWhole = (path: FieldPath) =>
    (shape.has(path) && shape.at(path).children.size === 0) ||
    (isItem(path) && !resolvePath(live, path));
  const fields = FieldSet.of(
    changes
      .filter(({ type }) => type !== 'reordered')
      .map(({ path }) => prefixesOf(path).find(isWhole) ?? path),
  ).roots();
  const isBack = (path: FieldPath) => isEqual(fieldValue(before, path), fieldValue(live, path));
  return {
    pending: fields.filter((path) => !isBack(path)),
    reordered: changes.filter(({ type }) => type === 'reordered').map(({ path }) => path),
  };
}

/** Whether someone has since changed a field, or come to rely on its value. */
export function isEditedSince({ after, live }: States, path: FieldPath): boolean {
  const left = fieldValue(after, path);
  const isUnknown = hasText(left, (text) => text === INVENTED);
  if (!isUnknown && !isEqual(left, fieldValue(live, path))) return true;
  const then = readManagedFields(after);
  const known = new Set(
    then.filter(({ fields }) => !fields.at(path).isEmpty).map(({ owner }) => ownerId(owner)),
  );
  return readManagedFields(live).some(
    ({ owner, fields }) =>
      !known.has(ownerId(owner)) &&
      !fields.at(path).difference(fieldsOf(then, owner).at(path)).isEmpty,
  );
}

/** The live object with these fields, and the order of these lists, as they were before the run. */
export function withFieldsAsBefore(states: States, fields: FieldPath[], reordered: FieldPath[]) {
  const { before, live } = states;
  const restored = fields.reduce((object, path) => restore(object, before, path), live);
  const refilled = fields.filter(isItem).map((path) => path.slice(0, -1));
  return [...reordered, ...refilled].reduce(
    (object, list) => inOldOrder(object, states, list),
    restored,
  );
}

function restore(object: JsonObject, before: JsonObject, path: FieldPath): JsonObject {
  const [value, place] = [fieldValue(before, path), resolvePath(object, path)];
  const parent = path.slice(0, -1);
  if (value === undefined) {
    const edited = place ? withoutValue(object, place) : object;
    const rest = fieldValue(edited, parent);
    const isEmptied = isEqual(rest, {}) || isEqual(rest, []);
    return isEmptied && !resolvePath(before, parent) ? restore(edited, before, parent) : edited;
  }
  if (place) return withValue(object, place, value);

  // What is missing above it is maps and at most one list, or the field would be that list's item.
  const present = prefixesOf(parent).findLast((prefix) => resolvePath(object, prefix)) ?? [];
  const names = path
    .slice(present.length, isItem(path) ? -1 : undefined)
    .map((segment) => segment.slice(2));
  const home = [...(resolvePath(object, present) ?? []), ...names];
  if (!isItem(path)) return withValue(object, home, value);
  const items = valueAt(object, home);
  return withValue(object, home, [...(Array.isArray(items) ? items : []), value]);
}

/** Items added since keep their places. If someone has reordered the list since, their order stays. */
function inOldOrder(
  object: JsonObject,
  { before, after, live }: States,
  path: FieldPath,
): JsonObject {
  const shape = shapeOf(before, after, live).at(path);
  const itemsIn = (state: JsonObject) =>
    members(fieldValue(state, path), shape) ?? new Map<string, never>();
  const orderIn = (state: JsonObject, among: JsonObject) =>
    [...itemsIn(state).keys()].filter((key) => itemsIn(among).has(key));
  const [place, items] = [resolvePath(object, path), itemsIn(object)];
  if (!place || items.size === 0 || !isEqual(orderIn(live, after), orderIn(after, live)))
    return object;

  const isAddedSince = (key: string) => itemsIn(live).has(key) && !itemsIn(after).has(key);
  const old = orderIn(before, object).filter((key) => !isAddedSince(key));
  const isOld = new Set(old);
  const sorted = [...items].map(([key, item]) =>
    isOld.has(key) ? (items.get(old.shift() ?? key) ?? item) : item,
  );
  return withValue(object, place, sorted);
}
