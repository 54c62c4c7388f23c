import {
  allFields,
  FieldSet,
  fieldsOf,
  fieldsWithOtherOwners,
  fieldValue,
  mapFields,
  mergeEntries,
  ownerId,
  readManagedFields,
  wasRemoved,
  type FieldPath,
  type Owner,
  type OwnerEntry,
} from '@fieldwork/fields';
import { isEqual, type JsonObject } from '@fieldwork/json';
import { shapeOf, type States } from './values.ts';

/** Whether two states agree on a field. For a map or item with owned parts, only its presence counts. */
function agreeOn(a: JsonObject, b: JsonObject, shape: FieldSet, path: FieldPath): boolean {
  const [one, other] = [fieldValue(a, path), fieldValue(b, path)];
  return shape.at(path).children.size > 0
    ? (one === undefined) === (other === undefined)
    : isEqual(one, other);
}

interface Reversal {
  /** The object with its values put back. */
  result: JsonObject;
  /** Fields whose values were put back, and later edits that were left. */
  restored: FieldPath[];
  left: FieldPath[];
  /**
   * The entry that records an undo's patch. It remains if an earlier undo stopped before it set the
   * owners.
   */
  restorer: Owner;
}

/**
 * Who owns what after an undo. A restored field has exactly its old owners. Elsewhere, what the run
 * did to ownership is reversed as long as the value is still the old one, and later changes stand.
 */
export function ownersAsBefore(states: States, reversal: Reversal): OwnerEntry[] {
  const { result, restorer } = reversal;
  const [restored, left] = [FieldSet.of(reversal.restored), FieldSet.of(reversal.left)];
  const before = readManagedFields(states.before);
  const after = readManagedFields(states.after);
  const live = readManagedFields(states.live);
  const shape = shapeOf(states.before, states.after, states.live);
  // Restored fields are dealt with apart, so their values need not be compared.
  const isAsBefore = (path: FieldPath) =>
    !restored.covers(path) && !left.covers(path) && agreeOn(result, states.before, shape, path);
  const survives = (path: FieldPath) => !wasRemoved(states.live, result, path);
  const changed = (path: FieldPath) => !agreeOn(states.before, states.after, shape, path);

  const owners = new Map([...before, ...live].map(({ owner }) => [ownerId(owner), owner]));
  const entries = [...owners.values()].map((owner): OwnerEntry => {
    const [had, got, has] = [
      fieldsOf(before, owner),
      fieldsOf(after, owner),
      fieldsOf(live, owner),
    ];
    const halfUndone = ownerId(owner) === ownerId(restorer) ? has.filter(changed) : FieldSet.empty;
    const fields = has
      .difference(got.union(halfUndone).difference(had).filter(isAsBefore))
      .union(had.filter((path) => isAsBefore(path) && (!got.has(path) || changed(path))))
      .filter((path) => !restored.covers(path) && survives(path))
      .union(had.filter((path) => restored.covers(path)));
    const old = before.find((entry) => ownerId(entry.owner) === ownerId(owner));
    return { owner: old?.fields.equals(fields) ? old.owner : owner, fields };
  });

  // An old co-owner may have let go since, and a field without an owner can be deleted unasked.
  const orphaned = allFields(live)
    .intersection(allFields(before))
    .difference(allFields(entries))
    .filter(survives);
  const holders = mapFields(live, (fields) => fields.intersection(orphaned));
  return mergeEntries([...entries, ...holders]);
}

/**
 * A change of values makes its writer their owner, so a second write puts the owners right. It
 * touches only the fields where `predicted` is not as `wanted`, and that nobody has changed between.
 */
export function ownerCorrection(predicted: JsonObject, wanted: OwnerEntry[]) {
  const written = readManagedFields(predicted);
  const wrong = fieldsWithOtherOwners(written, wanted);
  if (wrong.isEmpty) return undefined;
  const shape = allFields([...written, ...wanted]);
  return (current: JsonObject): OwnerEntry[] => {
    const touched = wrong.filter((path) => agreeOn(current, predicted, shape, path));
    return mergeEntries([
      ...mapFields(wanted, (fields) => fields.intersection(touched)),
      ...mapFields(readManagedFields(current), (fields) => fields.difference(touched)),
    ]);
  };
}

/**
 * An applier's entry keeps its identity when a repair records it in another version, so no field
 * shows that change. This reverses it for each entry that is still as the run left it.
 */
export function versionCorrection({ before, after, live }: States) {
  const [had, got] = [readManagedFields(before), readManagedFields(after)];
  function asBefore(entry: OwnerEntry): OwnerEntry {
    const { apiVersion } = entry.owner;
    const isAlike = ({ owner, fields }: OwnerEntry) =>
      ownerId(owner) === ownerId(entry.owner) && fields.equals(entry.fields);
    const old = had.find(isAlike);
    const wasMoved = got.find(isAlike)?.owner.apiVersion === apiVersion;
    return wasMoved && old && old.owner.apiVersion !== apiVersion ? old : entry;
  }
  if (readManagedFields(live).every((entry) => asBefore(entry) === entry)) return undefined;
  return (current: JsonObject) => readManagedFields(current).map(asBefore);
}
