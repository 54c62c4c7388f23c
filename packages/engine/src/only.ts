import { Refusal } from './refusal.ts';

/**
 * Which steps a request's `only` selects. Where all steps are `known` beforehand, any other id is a
 * mistake. In a bundle they are not: a member that has since been deleted leaves no step.
 */
export function selectionOf(
  only: string[] | undefined,
  known?: { id: string }[],
): (step: { id: string }) => boolean {
  const ids = new Set(known?.map(({ id }) => id));
  const stray = known && only?.find((id) => !ids.has(id));
  if (stray !== undefined) throw new Refusal('invalid-request', `The plan has no step ${stray}.`);
  const wanted = only && new Set(only);
  return ({ id }) => wanted?.has(id) ?? true;
}
