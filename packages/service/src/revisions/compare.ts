import { ProblemError, type Comparison, type Revision } from '@fieldwork/api';
import { describeChanges } from '@fieldwork/engine';
import { mapInSlices } from '@fieldwork/json';
import { maskedPair } from './secretValues.ts';
import type { OpenRevision, Revised } from './types.ts';

type Entry = OpenRevision['objects'][number];

function difference(before: Entry | undefined, after: Entry | undefined): Comparison['objects'] {
  const entry = after ?? before;
  if (!entry) return [];
  const { id, ref, isHook } = entry;
  if ((before && !before.object) || (after && !after.object))
    return [{ id, ref, isHook, change: 'unknown', diff: {} }];
  const { diff } = describeChanges(before?.object, after?.object, false);
  const change = !before ? 'added' : after ? 'changed' : 'removed';
  return diff ? [{ id, ref, isHook, change, diff }] : [];
}

/** What two revisions asked for, side by side. The cluster's objects play no part. */
export async function compareRevisions(
  subject: Revised,
  name: string,
  asked: { from?: number; to?: number },
): Promise<Comparison> {
  const { type, revisions } = await subject.revisions();
  function choose(what: string, test: (revision: number) => boolean): Revision {
    const found = revisions.find(({ revision }) => test(revision));
    if (!found) throw new ProblemError(404, 'unknown-revision', `${name} has no ${what}.`);
    if (!found.unavailable) return found;
    const detail = `Revision ${found.revision} cannot be compared here. ${found.unavailable}`;
    throw new ProblemError(409, 'revision-unavailable', detail);
  }
  const numbered = (wanted: number) => choose(`revision ${wanted}`, (each) => each === wanted);
  const to = numbered(asked.to ?? revisions[0]?.revision ?? 1);
  const from =
    asked.from === undefined
      ? choose(`revision before ${to.revision}`, (each) => each < to.revision)
      : numbered(asked.from);

  const [first, second] = await Promise.all([subject.open(from), subject.open(to)]);
  const byId = ({ objects }: OpenRevision) => new Map(objects.map((each) => [each.id, each]));
  const [before, after] = [byId(first), byId(second)];
  const hidden = new Set([...first.hidden, ...second.hidden]);
  const ids = [...new Set([...after.keys(), ...before.keys()])].filter((id) => !hidden.has(id));
  const objects = (
    await mapInSlices(ids, (id) => difference(before.get(id), after.get(id)))
  ).flat();
  return {
    type,
    from,
    to,
    objects,
    unchanged: ids.length - objects.length,
    hidden: hidden.size,
    values: maskedPair(first.values, second.values),
  };
}
