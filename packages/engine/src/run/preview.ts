import { objectId } from '@fieldwork/fields';
import type { PreviewClient } from '@fieldwork/kube';
import pLimit from 'p-limit';
import { proposeManifest } from '../apply/propose.ts';
import { proposeBundleDeletion } from '../bundle/prune.ts';
import { proposeBundleRollback } from '../bundle/rollback.ts';
import { BusyObjects } from '../busy/busyObjects.ts';
import type { Change, Plan, PreviewOptions } from '../change.ts';
import { foreseeAndJudge } from '../consequences/gate.ts';
import { proposeDeletion } from '../deletion/propose.ts';
import type { Environment, ProposalContext } from '../environment.ts';
import { evaluateOrFail, settledAs } from '../evaluation.ts';
import type { StreamEvent } from '../events.ts';
import { fingerprintOf, isAsSeen, staleOutcome } from '../fingerprint.ts';
import { giveWay } from '../giveWay.ts';
import { guarded } from '../guard.ts';
import { proposeReturn } from '../hotfix/return.ts';
import { proposeOwnershipEdit } from '../ownership/propose.ts';
import { proposeRelease, proposeReleaseRollback } from '../release/propose.ts';
import { proposeUninstall } from '../release/uninstall.ts';
import { setTypeOf, typeToDelete } from '../release/whichSet.ts';
import {
  CONCURRENCY,
  isBlocked,
  isBookkeeping,
  skipped,
  type Evaluation,
  type Proposal,
  type Step,
} from '../step.ts';
import { proposeUndo } from '../undo/propose.ts';
import { allowingReadOnly } from './readOnly.ts';
import { Report, streamOf } from './stream.ts';

/**
 * Previews each step of a change, and writes nothing. Given a plan, it also says which of its steps
 * have become stale. It throws only before its first event.
 */
export function preview(
  given: Change | Plan,
  cluster: PreviewClient,
  environment: Environment,
  options: PreviewOptions = {},
): AsyncGenerator<StreamEvent> {
  return streamOf(environment.signal, async (emit, signal) => {
    const context = { ...environment, client: new BusyObjects().forPreview(cluster), signal };
    const change = changeOf(given);
    const proposal = await propose(given, context);
    await giveWay(signal);
    const { steps, diagnostics } = allowingReadOnly(change.kind, allStepsOf(proposal), context);
    const report = new Report(steps, emit, { cluster: context.cluster });
    emit(report.start);
    const previews = await previewSteps(steps, given, context, (step, { outcome }) =>
      report.add(step, outcome),
    );
    if (!signal.aborted)
      report.addDiagnostics([...(proposal.diagnostics?.() ?? []), ...diagnostics()]);
    report.addConsequences(await foreseeAndJudge(previews, context, options));
    emit(report.summary(signal.aborted ? 'cancelled' : undefined));
  });
}

export const changeOf = <C extends Change>(given: C | { change: C }): C =>
  'change' in given ? given.change : given;

/** A change's steps, each behind the guards. A run gets its steps in the same way. */
export async function propose(given: Change | Plan, context: ProposalContext): Promise<Proposal> {
  const proposal = await proposalFor(changeOf(given), context);
  const { guards = [], client, cluster, run, signal } = context;
  const around = { client, cluster, steps: allStepsOf(proposal), isRun: Boolean(run), signal };
  const guard = <S extends Step>(step: S) => guarded(step, guards, around);
  const { steps, bundle } = proposal;
  return {
    ...proposal,
    steps: [...steps.map(guard), ...(context.portable ? vanishedSteps(given, proposal) : [])],
    bundle: bundle && {
      ...bundle,
      lease: bundle.lease && guard(bundle.lease),
      parent: guard(bundle.parent),
    },
  };
}

/** The steps of a saved plan that its change no longer gives, such as the prune of an object that has left the bundle. */
function vanishedSteps(given: Change | Plan, proposal: Proposal): Step[] {
  const known = new Set(allStepsOf(proposal).map(({ id }) => id));
  const gone = settledAs(skipped('It is gone, or no longer part of the change.'));
  return ('steps' in given ? given.steps : []).flatMap(({ id, ref, fingerprint }) => {
    if (!ref || !fingerprint || id !== objectId(ref) || known.has(id)) return [];
    known.add(id);
    return { id, ref, stage: 0, ...gone };
  });
}

async function proposalFor(change: Change, context: ProposalContext): Promise<Proposal> {
  switch (change.kind) {
    case 'apply':
      return proposeManifest(change.request, context);
    case 'ownership':
      return proposeOwnershipEdit(change.request, context);
    case 'return':
      return proposeReturn(change.request, context);
    case 'undo':
      return proposeUndo(change.request, context);
    case 'delete':
      return proposeDeletion(change.request, context);
    case 'release':
      return proposeRelease(change.request, context);
    case 'delete-bundle':
      return (await typeToDelete(change.request, context)) === 'release'
        ? proposeUninstall(change.request, context)
        : proposeBundleDeletion(change.request, context);
    case 'rollback':
      return (await setTypeOf(change.request, context)) === 'release'
        ? proposeReleaseRollback(change.request, context)
        : proposeBundleRollback(change.request, context);
  }
}

/** The steps in the order in which they are reported. */
export const allStepsOf = ({ steps, bundle }: Proposal): Step[] =>
  [...steps, bundle?.parent, bundle?.lease].filter((step) => step !== undefined);

/** Nobody watches a saved plan being applied, so leaving out one of its steps must not count as success. */
const isPassedOver = ({ outcome }: Evaluation) =>
  outcome.action === 'skipped' && !outcome.proposalOnly;

/** Previews each step, and gives it its fingerprint. If a plan has another, the step is `stale`. */
export async function previewSteps(
  steps: Step[],
  given: Change | Plan,
  context: Environment & { signal: AbortSignal },
  onPreview: (step: Step, evaluation: Evaluation) => void | Promise<void>,
): Promise<[Step, Evaluation][]> {
  const reviewed =
    'steps' in given ? new Map(given.steps.map((step) => [step.id, step])) : undefined;
  return pLimit(CONCURRENCY).map(steps, async (step): Promise<[Step, Evaluation]> => {
    const evaluation = await evaluateOrFail(() => step.preview(), context.signal);
    await giveWay(context.signal);
    const fingerprint = fingerprintOf(step, evaluation, context);
    const seen = reviewed?.get(step.id);
    const differs = async () =>
      fingerprint
        ? !(await isAsSeen(step, seen?.fingerprint, evaluation, context))
        : context.portable && isPassedOver(evaluation) && !context.signal.aborted;
    const isStale =
      reviewed &&
      fingerprint !== seen?.fingerprint &&
      (isBookkeeping(step) ? step.release && !seen : await differs());
    const outcome = isStale
      ? staleOutcome(evaluation, seen)
      : { ...evaluation.outcome, fingerprint };
    const previewed =
      step.isOptional && isBlocked(outcome)
        ? skipped(outcome.error?.message ?? 'It has changed since the preview.')
        : { ...evaluation, outcome };
    await onPreview(step, previewed);
    return [step, previewed];
  });
}
