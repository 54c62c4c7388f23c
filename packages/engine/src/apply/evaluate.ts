import {
  allFields,
  othersThan,
  ownersOf,
  readManagedFields,
  resolvePath,
  type Owner,
} from '@fieldwork/fields';
import { isEqual, type JsonObject } from '@fieldwork/json';
import { ApiError, type WriteResult } from '@fieldwork/kube';
import type { Diagnostic } from '@fieldwork/manifest';
import { changesBetween, describeChanges, named } from '../describe/changes.ts';
import { describeError, describeWarnings } from '../describe/failure.ts';
import { changesOwnership, describeOwnership, NO_OWNERSHIP_CHANGE } from '../describe/ownership.ts';
import { markServerAssigned } from '../describe/serverAssigned.ts';
import { giveWay } from '../giveWay.ts';
import { outcome, withNotices, type Evaluation, type Outcome, type Write } from '../step.ts';
import { ownerCorrection } from '../undo/owners.ts';
import { adopt, adoptionNotice, clientSideOwners, predictAdoption } from './adoption.ts';
import { describeConflicts, takenFields } from './conflicts.ts';
import { effectOn, errorSubject, ourEntry, type ApplyContext } from './context.ts';
import { dryRunApply, type ApplyDryRun } from './dryRunApply.ts';
import { findWorkaround } from './findWorkaround.ts';
import { noticesBeyondDryRun } from './notices.ts';
import { withOthers, withoutPatchClaims } from './ownPatches.ts';
import { evaluateRefusal, evaluateReplacement, mustRecreate } from './replace.ts';
import { pathInSource, toStoredForm } from './secrets.ts';
import type { Subject } from './subjects.ts';

/** What applying one object would do, by the server's dry run. Throws if the object changes meanwhile. */
export async function evaluateApply(
  context: ApplyContext,
  subject: Subject,
  live: JsonObject | undefined,
): Promise<Evaluation> {
  await giveWay(context.signal);
  const stated = toStoredForm(subject.body, live);
  const adopted = context.request.subresource ? [] : clientSideOwners(live, context.fieldManager);
  const plain = await dryRunApply(context, subject, stated, live, adopted);
  if (live && adopted.length > 0 && !(plain.answer instanceof ApiError)) {
    plain.answer = await predictAdoption(context, subject, live, plain.answer);
  }
  await giveWay(context.signal);
  const tried = live ? await findWorkaround(context, subject, plain, live, adopted) : plain;
  const { body, conflicts, answer, notices = [] } = tried;
  const isResolved = conflicts.every(({ resolution }) => resolution);
  const shown = context.request.subresource
    ? conflicts
    : withOthers(context.fieldManager, conflicts);
  const known: Partial<Outcome> = live
    ? {
        conflicts: describeConflicts(shown, stated, live, subject.source),
        foreignFields: foreignFields(context, subject, stated, live),
      }
    : {};

  await giveWay(context.signal);
  let evaluation: Evaluation;
  if (live && isResolved && mustRecreate(context, subject)) {
    evaluation = await evaluateReplacement(context, subject, { stated, conflicts }, live);
  } else if (!(answer instanceof ApiError)) {
    evaluation = await describeResult(context, subject, tried, answer, live, adopted);
  } else if (!isResolved) {
    // Leaving a field to its owner may end the refusal, so the conflict is shown first.
    const { message } = describeError(answer, errorSubject(subject, live));
    const warning = `Taking every contested field would be refused: ${message}`;
    const refusal: Diagnostic[] = [{ severity: 'warning', code: 'take-refused', message: warning }];
    const effect = {
      ...effectOn(context, subject),
      request: body,
      live,
      expected: undefined,
      changes: [],
      writes: [],
    };
    evaluation = { outcome: outcome('conflict', 'server', { notices: refusal }), effect };
  } else {
    evaluation = await evaluateRefusal(context, subject, { stated, conflicts }, live, answer);
  }
  const action = isResolved ? evaluation.outcome.action : 'conflict';
  const described = { ...evaluation, outcome: { ...evaluation.outcome, ...known, action } };
  return withNotices(described, [...noticesBeyondDryRun(subject, described), ...notices]);
}

async function describeResult(
  context: ApplyContext,
  subject: Subject,
  { body, conflicts, repair, writes: workaround, retained }: ApplyDryRun,
  result: WriteResult,
  live: JsonObject | undefined,
  adopted: Owner[],
): Promise<Evaluation> {
  const common = effectOn(context, subject);
  const notices = describeWarnings(result.warnings, errorSubject(subject, live));
  // Most objects of a large manifest come back exactly as they are, which leaves nothing to work out.
  if (adopted.length === 0 && !workaround && isEqual(live, result.object)) {
    return {
      outcome: outcome('unchanged', 'server', { ownership: NO_OWNERSHIP_CHANGE, notices }),
      effect: { ...common, request: body, live, expected: live, changes: [], writes: [] },
    };
  }
  const us = ourEntry(context, subject);
  const { subresource } = context.request;
  const applied = markServerAssigned(result.object, body, live);
  const after = withoutPatchClaims(applied, applied, us);
  const changes = changesBetween(live, after, common.withStatus);
  await giveWay(context.signal);
  const before = live && withoutPatchClaims(repair?.apply(live) ?? live, after, us);
  const contested = takenFields(
    subresource ? conflicts : withOthers(us.manager, conflicts),
    before,
  );
  const ownership =
    before && describeOwnership({ us, adopted, body, live: before, after, contested, retained });

  const isAdoption = adopted.length > 0;
  const ownershipOnly =
    changes.length === 0 &&
    ownership &&
    (isAdoption || repair !== undefined || changesOwnership(ownership));
  const action = !live
    ? 'created'
    : changes.length > 0 || ownershipOnly
      ? 'configured'
      : 'unchanged';
  const apply: Write = {
    verb: 'apply',
    body,
    force: !takenFields(conflicts, before).isEmpty,
    subresource,
    verify: isAdoption,
  };
  const takeOver: Write = { verb: 'set-owners', entries: (current) => adopt(current, us) };
  const correction = after !== applied && ownerCorrection(applied, readManagedFields(after));
  const writes: Write[] = [
    ...(workaround ?? (isAdoption ? [takeOver, apply] : [apply])),
    ...(correction ? [{ verb: 'set-owners', entries: correction } as const] : []),
  ];

  await giveWay(context.signal);
  return {
    outcome: outcome(action, isAdoption || workaround ? 'predicted' : 'server', {
      ...describeChanges(live, after, common.withStatus, changes),
      ownership,
      ownershipOnly: ownershipOnly || undefined,
      notices: isAdoption ? [adoptionNotice(adopted, subject), ...notices] : notices,
    }),
    effect: {
      ...common,
      request: body,
      live,
      expected: after,
      changes,
      writes: action === 'unchanged' ? [] : writes,
    },
  };
}

export function foreignFields(
  context: ApplyContext,
  subject: Subject,
  body: JsonObject,
  live: JsonObject,
) {
  const us = ourEntry(context, subject);
  const others = othersThan(readManagedFields(live), us, { ...us, operation: 'Update' });
  const fields = allFields(others);
  return fields.paths().flatMap((path) => {
    const place =
      fields.at(path).children.size === 0 && resolvePath(body, path, { defaultedKeys: true });
    if (!place) return [];
    const location = subject.source.locate(pathInSource(subject.source.value, place));
    return [{ ...named(path), owners: ownersOf(others, path), location }];
  });
}
