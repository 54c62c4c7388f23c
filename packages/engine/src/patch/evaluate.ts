import {
  formatPath,
  LAST_APPLIED,
  readManagedFields,
  resolvePath,
  withEntries,
  type FieldChange,
  type Owner,
} from '@fieldwork/fields';
import { isEqual, valueAt, withValue, type Json, type JsonObject } from '@fieldwork/json';
import { ApiError } from '@fieldwork/kube';
import { cleanExported, type Diagnostic } from '@fieldwork/manifest';
import { describeConflicts, type FieldConflict } from '../apply/conflicts.ts';
import { effectOn, errorSubject, ourEntry, type ApplyContext } from '../apply/context.ts';
import { dryRunUpdate, patchTo } from '../apply/dryRuns.ts';
import { foreignFields } from '../apply/evaluate.ts';
import { evaluateRefusal, evaluateReplacement, mustRecreate } from '../apply/replace.ts';
import { causesOf, schemaFindings } from '../apply/schemaCheck.ts';
import { locateField, type Subject } from '../apply/subjects.ts';
import { changesBetween, describeChanges, named } from '../describe/changes.ts';
import { describeWarnings, failed, isMissingRights, StepFailure } from '../describe/failure.ts';
import { NO_OWNERSHIP_CHANGE } from '../describe/ownership.ts';
import { markServerAssigned } from '../describe/serverAssigned.ts';
import type { Conflict } from '../events.ts';
import { giveWay } from '../giveWay.ts';
import { findVersionRepair } from '../ownership/removedVersions.ts';
import { outcome, withNotices, type Effect, type Evaluation, type Write } from '../step.ts';
import { ownerCorrection } from '../undo/owners.ts';
import { withFieldsAsBefore } from '../undo/values.ts';
import { edited } from './edits.ts';
import type { Edit } from './types.ts';
import { isByHand, keepingApplied, lostFields, ownersCarriedOver } from './owners.ts';

const patcher = (context: ApplyContext, subject: Subject): Owner => ({
  ...ourEntry(context, subject),
  operation: 'Update',
});

/** What making an edit to a live object would do, by the server's dry run. Throws if the object changes meanwhile. */
export async function evaluatePatch(
  context: ApplyContext,
  subject: Subject,
  edit: Edit,
  stored: JsonObject | undefined,
): Promise<Evaluation> {
  if (!stored) {
    const place = subject.ref.namespace ? ` in the namespace ${subject.ref.namespace}` : '';
    throw new StepFailure('not-found', `It does not exist${place}, and a patch creates nothing.`);
  }
  const repair = await findVersionRepair({ ...context, target: subject.target }, stored);
  const live = repair?.apply(stored) ?? stored;
  const stated = await edited(context, subject, edit, live);
  const first = await tryPatch(context, subject, live, stated);
  const conflicts = resolve(context, subject, first.contested, live, stated);
  const left = conflicts.filter(({ resolution }) => resolution === 'leave').map(({ path }) => path);
  const states = { before: live, after: stated, live: stated };
  const tried = left[0]
    ? await tryPatch(context, subject, live, withFieldsAsBefore(states, left, []))
    : first;

  await giveWay(context.signal);
  const isSettled = conflicts.every(({ resolution }) => resolution);
  const isRefused =
    tried.answer instanceof ApiError && (context.run || !isMissingRights(tried.answer));
  const evaluation =
    isSettled && (isRefused || mustRecreate(context, subject))
      ? await evaluateAnew(context, subject, stored, tried)
      : describePatch(context, subject, { stored, live }, tried, requestOf(subject, edit));
  await giveWay(context.signal);
  const shown = describeConflicts(conflicts, stated, live, subject.source).map(
    (conflict): Conflict => ({
      ...conflict,
      options: optionsFor(conflict, live, stated),
      // The text is the edit, so a choice is not written back into it.
      manifestPath: undefined,
      location: locateField(subject, conflict.path),
    }),
  );
  const action = isSettled ? evaluation.outcome.action : 'conflict';
  const foreign =
    edit.type === 'set' ? undefined : foreignFields(context, subject, subject.body, live);
  return withNotices(
    {
      ...evaluation,
      outcome: { ...evaluation.outcome, action, conflicts: shown, foreignFields: foreign },
    },
    repair && evaluation.effect?.writes[0] ? [repair.notice] : [],
  );
}

/** What was asked for, which stays the same when someone changes another field. */
function requestOf({ body }: Subject, edit: Edit): Json {
  if (edit.type !== 'set') return [edit.type, body];
  return edit.assignments.map(({ path, value }) => [[path].flat(), value ?? null]);
}

/** One dry run of the object as it is wanted, and whose fields that would change. */
async function tryPatch(
  context: ApplyContext,
  subject: Subject,
  live: JsonObject,
  wanted: JsonObject,
) {
  await giveWay(context.signal);
  const answer = isEqual(live, wanted)
    ? { object: live, warnings: [] }
    : await dryRunUpdate(context, subject, live, wanted);
  await giveWay(context.signal);
  const result = answer instanceof ApiError ? undefined : answer.object;
  const after = result ? markServerAssigned(result, wanted, live) : wanted;
  const changes = changesBetween(live, after, effectOn(context, subject).withStatus);
  await giveWay(context.signal);
  const lost = lostFields(live, result && after, changes, context.fieldManager);
  // A refusal that no choice can end is shown at once.
  const isMoot = answer instanceof ApiError && isUnreadable(answer);
  const contested = (isMoot ? [] : lost)
    .map(({ path, owners }) => ({ path, owners: owners.filter((owner) => !isByHand(owner, live)) }))
    .filter(({ owners }) => owners.length > 0);
  return { wanted, answer, after, changes, lost, contested };
}

type Tried = Awaited<ReturnType<typeof tryPatch>>;

/** An owner in another API version may name a field that this version does not have. */
const optionsFor = (
  { path }: FieldConflict,
  live: JsonObject,
  wanted: JsonObject,
): Conflict['options'] =>
  (resolvePath(live, path) ?? resolvePath(wanted, path)) ? ['leave', 'take'] : ['take'];

function resolve(
  { choices }: ApplyContext,
  { id }: Subject,
  conflicts: FieldConflict[],
  live: JsonObject,
  wanted: JsonObject,
): FieldConflict[] {
  const paths = conflicts.map(({ path }) => path);
  return conflicts.map((conflict) => {
    const resolution = choices.resolve(id, conflict.path, paths);
    const options = optionsFor(conflict, live, wanted);
    if (!resolution || options.includes(resolution)) return { ...conflict, resolution };
    const message = `Cannot ${resolution} ${formatPath(conflict.path)}: a patch can only ${options.join(' or ')} it.`;
    throw new StepFailure('invalid-choice', message);
  });
}

function describePatch(
  context: ApplyContext,
  subject: Subject,
  { stored, live }: { stored: JsonObject; live: JsonObject },
  { wanted, answer, after, changes, lost }: Tried,
  request: Json,
): Evaluation {
  const common = effectOn(context, subject);
  const isAnswered = !(answer instanceof ApiError);
  const entries = keepingApplied(live, after, patcher(context, subject));
  const correction = isAnswered && changes[0] && ownerCorrection(after, entries);
  const writes: Write[] = changes[0] ? [patchTo(context, live, wanted)] : [];
  if (correction) writes.push({ verb: 'set-owners', entries: correction });
  const taken = lost.map(({ path, owners }) => ({ ...named(path), owners }));
  const gained = changes.filter(({ type }) => type === 'added').map(({ path }) => named(path));
  const about = errorSubject(subject, live, wanted);
  return {
    outcome: outcome(changes[0] ? 'configured' : 'unchanged', isAnswered ? 'server' : 'predicted', {
      ...describeChanges(live, after, common.withStatus, changes),
      ownership: { ...NO_OWNERSHIP_CHANGE, gained, taken },
      ...(!isAnswered && isMissingRights(answer) && { proposalOnly: true }),
      notices: [
        ...(isAnswered ? describeWarnings(answer.warnings, about) : []),
        ...keptByServer(changesBetween(live, wanted, common.withStatus), after),
      ],
    }),
    effect: {
      ...common,
      request,
      live: stored,
      expected: correction ? withEntries(after, entries) : after,
      changes,
      writes,
    },
  };
}

function keptByServer(asked: FieldChange[], after: JsonObject): Diagnostic[] {
  return asked
    .filter(({ type, path }) => type === 'removed' && resolvePath(after, path))
    .map(({ path }) => ({
      severity: 'warning',
      code: 'not-removed',
      message: `${formatPath(path)} cannot be removed: the server gives it a value.`,
    }));
}

/** The server could not read the patched object. Its message then quotes all of that object. */
const isUnreadable = ({ causes, message }: ApiError) =>
  causes.some(({ field }) => field === 'patch') ||
  /strict decoding error|cannot unmarshal/.test(message);

/** A patch that the server refuses, or whose object is to be created anew with all that it holds now. */
async function evaluateAnew(
  context: ApplyContext,
  given: Subject,
  live: JsonObject,
  { wanted, answer, changes }: Tried,
): Promise<Evaluation> {
  const { value, removed } = cleanExported(wanted);
  const stated = removed
    .filter(
      (path) =>
        path[1] === 'ownerReferences' ||
        path[2] === LAST_APPLIED ||
        !isEqual(valueAt(live, path), valueAt(wanted, path)),
    )
    .reduce((object, path) => withValue(object, path, valueAt(wanted, path) ?? null), value);
  const subject = { ...given, body: stated, source: { ...given.source, value: stated } };
  if (answer instanceof ApiError && isUnreadable(answer))
    return unreadable(context, given, subject, answer, live);

  const anew = { stated, conflicts: [] };
  const evaluation =
    answer instanceof ApiError && !mustRecreate(context, subject)
      ? await evaluateRefusal(context, subject, anew, live, answer)
      : await evaluateReplacement(context, subject, anew, live);
  const { effect } = evaluation;
  if (!effect?.expected) return evaluation;
  const us = patcher(context, subject);
  const entries = (created: JsonObject) => ownersCarriedOver(live, created, changes, us);
  const withOwners: Partial<Effect> = {
    expected: withEntries(effect.expected, entries(effect.expected)),
    writes: [...effect.writes, { verb: 'set-owners', entries }],
  };
  return {
    ...evaluation,
    outcome: { ...evaluation.outcome, ownership: NO_OWNERSHIP_CHANGE },
    effect: { ...effect, patched: changes, ...(readManagedFields(live)[0] && withOwners) },
  };
}

async function unreadable(
  context: ApplyContext,
  given: Subject,
  whole: Subject,
  { message, status }: ApiError,
  live: JsonObject,
): Promise<Evaluation> {
  const reason = message.split(/\}\\?": /).at(-1) ?? '';
  const refusal = new ApiError(`The patched object is invalid: ${reason}`, { status });
  const { outcome: failure } = failed(refusal, errorSubject(whole, live));
  const causes = causesOf(
    (await schemaFindings(context, given, { partial: true, patch: true })) ?? [],
  );
  return { outcome: { ...failure, error: failure.error && { ...failure.error, causes } } };
}
