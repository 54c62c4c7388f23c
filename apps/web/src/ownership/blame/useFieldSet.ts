import { pathId, type BlamedField, type FieldPath } from '@fieldwork/fields';
import { useMemo, useState } from 'react';
import { fieldAt } from './rows.ts';

/** A set of fields that stays the same when the object is replaced by its next state. */
export function useFieldSet(root: BlamedField) {
  const [paths, setPaths] = useState<FieldPath[]>([]);
  const fields = useMemo(
    () => new Set(paths.flatMap((path) => fieldAt(root, path) ?? [])),
    [root, paths],
  );
  function set(changed: BlamedField[], isIn: boolean) {
    const ids = new Set(changed.map(({ path }) => pathId(path)));
    setPaths((before) => [
      ...before.filter((path) => !ids.has(pathId(path))),
      ...(isIn ? changed.map(({ path }) => path) : []),
    ]);
  }
  return { fields, set, clear: () => setPaths([]) };
}

export type FieldSetState = ReturnType<typeof useFieldSet>;
