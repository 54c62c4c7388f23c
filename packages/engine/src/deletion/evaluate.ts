import {
  allFields,
  fieldPath,
  FieldSet,
  fieldsOf,
  fieldValue,
  formatPath,
  isSecret,
  maskSecret,
  ownersWithin,
  readManagedFields,
  type FieldPath,
  type ObjectRef,
  type OwnerEntry,
} from '@fieldwork/fields';
import { listAt, type JsonObject } from '@fieldwork/json';
import { ApiError, type ObjectAddress } from '@fieldwork/kube';
import type { Diagnostic } from '@fieldwork/manifest';
import { keepMarkOf, writerOf } from '@fieldwork/relations';
import type { Choices } from '../apply/choices.ts';
import type { PlanRequest } from '../change.ts';
import { changesBetween, describeChanges, ifSmall, named } from '../describe/changes.ts';
import { describeWarnings, StepFailure } from '../describe/failure.ts';
import { describeDeletion } from '../describe/ownership.ts';
import type { Conflict } from '../events.ts';
import { giveWay } from '../giveWay.ts';
import { isCustom } from '../order/stages.ts';
import { dryRun, type DryRunContext } from '../send.ts';
import { outcome, skipped, type Evaluation, type Step, type Write } from '../step.ts';

export interface Deleter extends DryRunContext, Pick<PlanRequest, 'propagation'> {
  choices: Choices;
}

export const DEPENDENTS = {
  Background: 'What it owns, such as Pods, is deleted with it.',
  Foreground: 'What it owns, such as Pods, is deleted first.',
  Orphan: 'What it owns, such as Pods, is left behind.',
};

export const isNotFound = (error: unknown): error is ApiError =>
  error instanceof ApiError && error.status === 404;

/** The step for an object that carries another tool's mark never to delete it, if it does. */
export function keptByMark(live: JsonObject): Evaluation | undefined {
  const mark = keepMarkOf(live);
  if (!mark) return undefined;
  return { ...skipped(`It is kept, because it is marked ${mark}.`), isKeptByMark: true };
}

/**
 * Deleting exactly this object, by the server's dry run. What else the delete would take along is
 * judged afterwards, for the whole plan at once, by `withLosses`.
 */
export async function evaluateDeletion(
  deleter: Deleter,
  ref: ObjectRef,
  target: ObjectAddress,
  live: JsonObject,
  conflicts: Conflict[],
): Promise<Evaluation> {
  const { fieldManager, propagation = 'Background' } = deleter;
  const kept = keptByMark(live);
  if (kept) return kept;
  if (conflicts.some(({ resolution }) => resolution === 'leave')) {
    const reason = 'It is kept, with what others have written to it.';
    return { outcome: outcome('skipped', 'none', { reason, conflicts }) };
  }

  // A custom resource's finalizers need its controller, which a later stage may delete.
  const write: Write = { verb: 'delete', propagation, wait: isCustom(ref) };
  const { warnings } = await dryRun(deleter, { target }, write, live).catch((error: unknown) => {
    // It has gone since it was read, so the caller reads it again.
    throw isNotFound(error) ? new ApiError(error.message, { status: 409 }) : error;
  });
  await giveWay(deleter.signal);
  const withStatus = !target.resource.subresources.includes('status');
  const isSettled = conflicts.every(({ resolution }) => resolution);
  return {
    outcome: outcome(isSettled ? 'deleted' : 'conflict', 'server', {
      ...describeChanges(live, undefined, withStatus),
      conflicts,
      ownership: describeDeletion(live, fieldManager),
      notices: [
        ...propagationNotices(propagation),
        ...finalizerNotices(live),
        ...describeWarnings(warnings, { objects: [live] }),
      ],
    }),
    effect: {
      target,
      fieldManager,
      // No diff shows a Secret's values, so only this can tell that they changed since the preview.
      request: isSecret(live) ? [propagation, live['data'] ?? null] : propagation,
      live,
      expected: undefined,
      changes: [],
      withStatus,
      writes: [write],
    },
  };
}

/** Whoever approves the step sees no other sign of this choice. */
function propagationNotices(propagation: keyof typeof DEPENDENTS): Diagnostic[] {
  const message = DEPENDENTS[propagation];
  return propagation === 'Background' ? [] : [{ severity: 'info', code: 'propagation', message }];
}

function finalizerNotices(live: JsonObject): Diagnostic[] {
  const finalizers = listAt(live, 'metadata', 'finalizers').map(String).join(', ');
  const message = `It stays until its finalizers have run: ${finalizers}.`;
  return finalizers ? [{ severity: 'info', code: 'finalizers', message }] : [];
}

/**
 * Deletes run only if every other step has succeeded. An unconfirmed delete holds back only the
 * deletes that needed confirming too.
 */
export const holdBackDeletion: NonNullable<Step['holdBack']> = (troubles, { outcome: planned }) =>
  troubles.some(({ error }) => planned.needsConfirmation || error?.code !== 'unconfirmed-delete')
    ? 'Not deleted, because another step did not succeed.'
    : undefined;

/** A deploy tool manages the whole object, so its conflict is reported on the object's name. */
const WHOLE_OBJECT = fieldPath('metadata', 'name');

interface Deletion {
  id: string;
  live: JsonObject;
  /** The field managers on whose behalf it is deleted. */
  managers: string[];
  /** For an undo: the object as the run created it. Only what has happened since then counts. */
  created?: JsonObject;
}

/** Values and whole list items. The writer of a map's first key also owns the map, which means nothing. */
const valuesIn = (fields: FieldSet): FieldSet =>
  fields.filter((path) => fields.at(path).children.size === 0 || !path.at(-1)?.startsWith('f:'));

/** What other deploy tools and people would lose with an object, and the choice made for each. */
export function deletionConflicts(
  choices: Choices,
  { id, live, managers, created }: Deletion,
): Conflict[] {
  const [now, then] = [readManagedFields(live), readManagedFields(created)];
  const isOurs = ({ owner }: OwnerEntry) => managers.includes(owner.manager);
  const ours = allFields([...then, ...now].filter((e) => isOurs(e) && !e.owner.subresource));
  const others = now
    .filter((entry) => !isOurs(entry))
    .map((entry) => ({
      owner: entry.owner,
      writer: writerOf(entry, now),
      fields: valuesIn(entry.fields).difference(fieldsOf(then, entry.owner)),
    }))
    .filter(({ fields }) => !fields.isEmpty);
  const tools = others.filter(({ writer }) => writer === 'tool');

  // Whoever applies a value relies on it. An updater shares a field of ours only because it set the
  // same value first, which does not count.
  const added = others
    .filter(({ writer }) => writer === 'person')
    .flatMap(({ owner, fields }) =>
      (owner.operation === 'Apply' ? fields : fields.difference(ours))
        .paths()
        // Adding to one of our list items is not sharing all that is in it.
        .filter((path) => ours.at(path).children.size === 0),
    );
  // A later run under our own name is someone else too.
  const routine = allFields(others.filter(({ writer }) => writer !== 'person'));
  const edited = changesBetween(created, live, false)
    .filter(({ type }) => type === 'changed' || type === 'added')
    .map(({ path }) => path)
    .filter((path) => !ours.at(path).isEmpty && routine.at(path).isEmpty);

  const paths = FieldSet.of([...added, ...edited, ...(tools[0] ? [WHOLE_OBJECT] : [])]).roots();
  const shown = maskSecret(live);
  return paths.map((path: FieldPath): Conflict => {
    const resolution = choices.resolve(id, path, paths);
    if (resolution === 'share') {
      const message = `Cannot share ${formatPath(path)}: the object is either deleted (take) or kept (leave).`;
      throw new StepFailure('invalid-choice', message);
    }
    const isWhole = formatPath(path) === formatPath(WHOLE_OBJECT);
    return {
      ...named(path),
      owners: isWhole ? tools.map(({ owner }) => owner) : ownersWithin(now, path),
      live: ifSmall(fieldValue(shown, path)),
      atomic: false,
      onDelete: true,
      options: ['leave', 'take'],
      resolution,
    };
  });
}
