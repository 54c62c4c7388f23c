import type { FieldSet } from './fieldSet.ts';
import { allFields, type Owner, type OwnerEntry } from './managedFields.ts';

export interface OwnerSummary extends Owner {
  fields: number;
  /** How many of them a manager of another name owns too. */
  shared: number;
}

export function summarizeOwners(entries: readonly OwnerEntry[]): OwnerSummary[] {
  return entries.map(({ owner, fields }) => {
    const others = allFields(entries.filter((entry) => entry.owner.manager !== owner.manager));
    return { ...owner, fields: sizeOf(fields), shared: sizeOf(fields.intersection(others)) };
  });
}

function sizeOf({ isMember, children }: FieldSet): number {
  return [...children.values()].reduce((size, set) => size + sizeOf(set), Number(isMember));
}
