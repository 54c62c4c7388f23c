import { listAt, stringAt, valueAt, withValue, type Json, type JsonObject } from '@fieldwork/json';
import { FieldSet } from './fieldSet.ts';
import type { FieldPath } from './path.ts';

/** Who one managedFields entry belongs to. */
export interface Owner {
  manager: string;
  operation: 'Apply' | 'Update';
  /** The version in which the entry's paths are written. */
  apiVersion: string;
  subresource?: string;
  time?: string;
}

export interface OwnerEntry {
  readonly owner: Owner;
  readonly fields: FieldSet;
}

class StoredEntry implements OwnerEntry {
  /** Parsed on demand: a plan reads every object's owners, and mostly passes over its own entry. */
  static readonly #fieldsProperty = {
    enumerable: true,
    get(this: StoredEntry) {
      return (this.#parsed ??= FieldSet.fromFieldsV1(valueAt(this.#stored, ['fieldsV1'])));
    },
  };

  readonly owner: Owner;
  declare readonly fields: FieldSet;
  readonly #stored: Json;
  #parsed: FieldSet | undefined;

  constructor(stored: Json) {
    this.#stored = stored;
    this.owner = {
      manager: stringAt(stored, 'manager') ?? '',
      operation: stringAt(stored, 'operation') === 'Apply' ? 'Apply' : 'Update',
      apiVersion: stringAt(stored, 'apiVersion') ?? '',
    };
    const subresource = stringAt(stored, 'subresource');
    if (subresource) this.owner.subresource = subresource;
    const time = stringAt(stored, 'time');
    if (time) this.owner.time = time;
    // A getter of the class would be lost in a copy such as `{ ...entry }`.
    Object.defineProperty(this, 'fields', StoredEntry.#fieldsProperty);
  }
}

export function readManagedFields(object: Json | undefined): OwnerEntry[] {
  return listAt(object, 'metadata', 'managedFields').map((entry) => new StoredEntry(entry));
}

/**
 * Merges entries with the same `ownerId`, of which the server keeps only one, and drops empty ones.
 */
export function mergeEntries(entries: readonly OwnerEntry[]): OwnerEntry[] {
  const merged = new Map<string, OwnerEntry>();
  for (const { owner, fields } of entries) {
    const first = merged.get(ownerId(owner));
    merged.set(ownerId(owner), {
      owner: first?.owner ?? owner,
      fields: fields.union(first?.fields ?? FieldSet.empty),
    });
  }
  return [...merged.values()].filter(({ fields }) => !fields.isEmpty);
}

export function withEntries(object: JsonObject, entries: readonly OwnerEntry[]): JsonObject {
  return withValue(object, ['metadata', 'managedFields'], writeManagedFields(entries));
}

export function writeManagedFields(entries: readonly OwnerEntry[]): JsonObject[] {
  return mergeEntries(entries).map(({ owner, fields }) => ({
    ...owner,
    fieldsType: 'FieldsV1',
    fieldsV1: fields.toFieldsV1(),
  }));
}

/**
 * Identifies an entry as the server does: an applier has one, and an updater one for each version.
 */
export function ownerId({ manager, operation, subresource, apiVersion }: Owner): string {
  const version = operation === 'Update' ? apiVersion : '';
  return JSON.stringify([manager, operation, subresource ?? '', version]);
}

export function fieldsOf(entries: readonly OwnerEntry[], owner: Owner): FieldSet {
  const id = ownerId(owner);
  return entries.find((entry) => ownerId(entry.owner) === id)?.fields ?? FieldSet.empty;
}

export function allFields(entries: readonly OwnerEntry[]): FieldSet {
  return FieldSet.unionOf(entries.map(({ fields }) => fields));
}

export function ownersOf(entries: readonly OwnerEntry[], path: FieldPath): Owner[] {
  return entries.filter(({ fields }) => fields.has(path)).map(({ owner }) => owner);
}

/** Who owns a field or anything in it. */
export function ownersWithin(entries: readonly OwnerEntry[], path: FieldPath): Owner[] {
  return entries.filter(({ fields }) => !fields.at(path).isEmpty).map(({ owner }) => owner);
}

export function othersThan(entries: readonly OwnerEntry[], ...owners: Owner[]): OwnerEntry[] {
  const ids = owners.map(ownerId);
  return entries.filter(({ owner }) => !ids.includes(ownerId(owner)));
}

/** The same owners, each with other fields. */
export function mapFields(
  entries: readonly OwnerEntry[],
  change: (fields: FieldSet, owner: Owner) => FieldSet,
): OwnerEntry[] {
  return entries.map(({ owner, fields }) => ({ owner, fields: change(fields, owner) }));
}

/** The fields whose owners are not the same in `a` as in `b`. */
export function fieldsWithOtherOwners(
  a: readonly OwnerEntry[],
  b: readonly OwnerEntry[],
): FieldSet {
  return FieldSet.unionOf(
    [...a, ...b].map(({ owner }) => {
      const [inA, inB] = [fieldsOf(a, owner), fieldsOf(b, owner)];
      return inA.difference(inB).union(inB.difference(inA));
    }),
  );
}

/** Whether the same owners hold the same fields, whatever the order and the times. */
export function sameOwnership(a: readonly OwnerEntry[], b: readonly OwnerEntry[]): boolean {
  return [...a, ...b].every(({ owner }) => fieldsOf(a, owner).equals(fieldsOf(b, owner)));
}

export interface OwnerSummary extends Owner {
  fields: number;
  /** How many of them a manager of another name owns too. */
  shared: number;
}

export function summarizeOwners(entries: readonly OwnerEntry[]): OwnerSummary[] {
  return entries.map(({ owner, fields }) => {
    const others = entries.filter((entry) => entry.owner.manager !== owner.manager);
    const shared = sharedSize(
      fields,
      others.map((entry) => entry.fields),
    );
    return { ...owner, fields: sizeOf(fields), shared };
  });
}

function sizeOf({ isMember, children }: FieldSet): number {
  let size = Number(isMember);
  for (const set of children.values()) size += sizeOf(set);
  return size;
}

/** It builds no union or intersection, since an inventory counts every entry of a cluster. */
function sharedSize(fields: FieldSet, others: FieldSet[]): number {
  if (others.length === 0) return 0;
  let size = Number(fields.isMember && others.some(({ isMember }) => isMember));
  for (const [step, set] of fields.children) {
    const below: FieldSet[] = [];
    for (const { children } of others) {
      const other = children.get(step);
      if (other) below.push(other);
    }
    size += sharedSize(set, below);
  }
  return size;
}
