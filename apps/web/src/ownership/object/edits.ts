import {
  FieldSet,
  isSecret,
  type Blame,
  type BlamedField,
  type FieldPath,
} from '@fieldwork/fields';

/** For each manager with a claim at or below these fields, the paths under which it holds them. */
export function holdingsIn(
  { entries, object }: Blame,
  fields: readonly BlamedField[],
): Map<string, FieldPath[]> {
  const paths = fields.flatMap((field) => {
    const { path } = field.atomic ?? field;
    const isData = isSecret(object) && path[0] === 'f:data';
    return isData ? [path, path.with(0, 'f:stringData')] : [path];
  });
  const holdings = new Map<string, FieldPath[]>();
  for (const { owner, fields: owned } of entries) {
    const held = paths.filter((path) => !owned.at(path).isEmpty);
    const all = FieldSet.of([...(holdings.get(owner.manager) ?? []), ...held]).roots();
    if (all.length > 0) holdings.set(owner.manager, all);
  }
  return holdings;
}
