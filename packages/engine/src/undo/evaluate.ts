import { allFields, fieldPath, FieldSet, fieldsOf, readManagedFields } from '@fieldwork/fields';
import { stringAt, type JsonObject } from '@fieldwork/json';
import { evaluateDeletion } from '../deletion.ts';
import { changesBetween } from '../describe/changes.ts';
import { StepFailure } from '../describe/failure.ts';
import { uidOf } from '../preconditions.ts';
import { outcome, skipped, withNotices, type Evaluation } from '../step.ts';
import { laterEdits, type UndoContext } from './context.ts';
import { evaluateRecreation, withOldObjectBack } from './recreate.ts';
import { evaluateRevert } from './revert.ts';
import { isCreationOf, type PastRun } from './trace.ts';

export const NOTHING_TO_UNDO: Evaluation = { outcome: outcome('unchanged', 'server') };

const RECREATED =
  'It has since been deleted and created again, so it is no longer the object that the run knew. It is left as it is.';
const DELETED = 'It has since been deleted, and undoing this run does not bring it back.';

export const keptFor = (dependant: string) => `It is kept, because ${dependant} would go with it.`;

/** What the other steps of the undo mean for this one. */
export interface Peers {
  /** The steps that must be written before the old object can be. */
  needs(): Promise<string[]>;
  /** An object that stays, and that deleting this one would take along. */
  dependant(live: JsonObject): Promise<string | undefined>;
}

/** What undoing one step of a run would do to its object as it is now. */
export async function evaluateUndo(
  context: UndoContext,
  run: PastRun,
  live: JsonObject | undefined,
  peers: Peers,
): Promise<Evaluation> {
  const { trace } = context;
  const { before, after, isNew, last } = trace;
  const isTerminating = Boolean(stringAt(live, 'metadata', 'deletionTimestamp'));

  if (!live) {
    if (!before) return NOTHING_TO_UNDO;
    const isOurDoing = !after || (isNew && last.landed === 'unknown');
    if (isOurDoing) return evaluateRecreation(context, before, await peers.needs());
    return isNew ? evaluateLostReplacement(context, before, await peers.needs()) : skipped(DELETED);
  }
  if (after && isNew) {
    if (!(await isCreationOf(run, trace, live))) return skipped(RECREATED);
    if (isTerminating && !before) return NOTHING_TO_UNDO;
    const dependant = await peers.dependant(live);
    if (dependant) return skipped(keptFor(dependant));
    return evaluateRemoval(context, after, live);
  }
  if (!before || uidOf(live) !== uidOf(before)) return skipped(RECREATED);
  if (after) return evaluateRevert(context, { before, after, live }, await peers.needs());
  if (!isTerminating) return NOTHING_TO_UNDO;
  throw new StepFailure(
    'still-deleting',
    'It is still being deleted. It can be created again once it has gone.',
  );
}

/** Someone may have meant it to go, or an undo may have broken off between its delete and its apply. */
async function evaluateLostReplacement(context: UndoContext, old: JsonObject, needs: string[]) {
  const conflicts = laterEdits(context, [fieldPath('metadata', 'name')], {});
  const resolution = conflicts[0]?.resolution;
  if (resolution === 'leave') {
    return { outcome: outcome('skipped', 'none', { reason: DELETED, conflicts }) };
  }
  const recreation = await evaluateRecreation(context, old, needs);
  const action = resolution ? 'created' : 'conflict';
  const message =
    'Its replacement has since been deleted. Take its name to create the old object again, or leave it deleted.';
  return withNotices({ ...recreation, outcome: { ...recreation.outcome, action, conflicts } }, [
    { severity: 'warning', code: 'deleted-since', message },
  ]);
}

/** Deleting what the run created. Later edits to the run's own fields are conflicts. */
async function evaluateRemoval(context: UndoContext, created: JsonObject, live: JsonObject) {
  const { trace, target } = context;
  // A later run under the same name is someone else too, though the delete would not list its fields.
  const [then, now] = [readManagedFields(created), readManagedFields(live)];
  const ours = allFields(
    [...then, ...now].filter(
      ({ owner }) => owner.manager === trace.fieldManager && !owner.subresource,
    ),
  );
  const edited = changesBetween(created, live, false)
    .filter(({ type }) => type === 'changed' || type === 'added')
    .map(({ path }) => path)
    .filter((path) => !ours.at(path).isEmpty);
  const claimed = allFields(
    now
      .filter(({ owner }) => owner.manager !== trace.fieldManager && !owner.subresource)
      .map(({ owner, fields }) => ({ owner, fields: fields.difference(fieldsOf(then, owner)) })),
  );
  // To add to a map or an item is not to share what is in it.
  const shared = claimed
    .intersection(ours)
    .filter((path) => ours.at(path).children.size === 0 && claimed.at(path).children.size === 0);
  const conflicts = laterEdits(context, FieldSet.of(edited).union(shared).roots(), live);
  if (conflicts.some(({ resolution }) => resolution === 'leave')) {
    const reason = 'It is kept, with the edits made since.';
    return { outcome: outcome('skipped', 'none', { reason, conflicts }) };
  }

  const deletion = await evaluateDeletion(context, trace.ref, target, live);
  const removal = trace.before
    ? await withOldObjectBack(context, deletion, trace.before)
    : deletion;
  const action = conflicts.every(({ resolution }) => resolution)
    ? removal.outcome.action
    : 'conflict';
  const message =
    'The outcome of its write was never recorded. It is taken for ours by its owner and its age.';
  const isGuess = trace.last.landed === 'unknown' && !trace.last.before;
  return withNotices(
    { ...removal, outcome: { ...removal.outcome, action, conflicts } },
    isGuess ? [{ severity: 'info', code: 'recognised', message }] : [],
  );
}
