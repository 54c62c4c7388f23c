import { previewOnly, type KubeClient } from '@fieldwork/kube';
import pLimit from 'p-limit';
import { BusyObjects } from '../busy/busyObjects.ts';
import type { Change, Plan, RunOptions } from '../change.ts';
import { foreseeAndJudge, type Foreseen } from '../consequences/gate.ts';
import type { Environment } from '../environment.ts';
import type { StreamEvent } from '../events.ts';
import { giveWay } from '../giveWay.ts';
import type { Journal } from '../journal.ts';
import { batchesOf, type Work } from '../order/batches.ts';
import {
  CONCURRENCY,
  isBlocked,
  isBookkeeping,
  isTrouble,
  succeeded,
  type Evaluation,
  type Outcome,
  type Step,
} from '../step.ts';
import { allStepsOf, changeOf, previewSteps, propose } from './preview.ts';
import { DEFAULT_TIMEOUT_SECONDS, ReadinessWait } from './readinessWait.ts';
import { runHooks } from './runHooks.ts';
import { runStep, skippedOutcome, type Run } from './runStep.ts';
import { Report, streamOf, type Emit } from './stream.ts';
import { withinBundle } from './withinBundle.ts';

export interface ExecuteOptions extends RunOptions {
  /** The id to record the run under. */
  run: string;
  journal: Journal;
}

const NOT_READY = 'Not deleted, because not every object that was applied became ready.';

/**
 * The one way to change a cluster. It previews every step afresh, and writes only if all of them can
 * be carried out and, given a plan, are as they were reviewed. It throws only before its first event.
 */
export function execute(
  given: Change | Plan,
  cluster: KubeClient,
  environment: Environment,
  options: ExecuteOptions,
): AsyncGenerator<StreamEvent> {
  const busy = new BusyObjects();
  const client = busy.forRun(cluster);
  return streamOf(environment.signal, async (emit, signal) => {
    const change = changeOf(given);
    // A step that was shown as kept has no fingerprint. Nobody has agreed to delete it after a wait.
    const agreed =
      'steps' in given && new Set(given.steps.flatMap((step) => (step.fingerprint ? step.id : [])));
    const mayWaitBefore = (id: string) => options.wait === true && (!agreed || agreed.has(id));
    const context = {
      ...environment,
      client: previewOnly(client),
      signal,
      run: { id: options.run, mayWaitBefore, continueOnError: options.continueOnError },
    };
    const proposal = await propose(given, context);
    await giveWay(signal);
    const steps = allStepsOf(proposal);

    const wait = options.wait ? new ReadinessWait(client, emit, { ...options, signal }) : undefined;
    const emitResult: Emit = (event) => {
      wait?.follow(event);
      emit(event);
    };
    const report = new Report(steps, emitResult, { cluster: context.cluster, run: options.run });
    const { start } = report;
    const beginning = options.journal.begin({
      change,
      start,
      state: proposal.bundle?.state,
      bundle: proposal.bundle?.ref,
    });
    const started = beginning.then(() => {
      emit(start);
      return report.progress('checking', steps.length);
    });
    const run: Run = {
      client,
      busy,
      context,
      emit,
      timeoutSeconds: options.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS,
      journal: {
        intend: async (intent) => (await beginning).intend(intent),
        record: async (outcome) => (await beginning).record(outcome),
      },
      results: new Map(),
      troubles: [],
      takenAlong: new Set(),
      stopsAt: (outcome) =>
        proposal.bundle?.parent.release
          ? isTrouble(outcome)
          : isBlocked(outcome) && (!options.continueOnError || outcome.error?.code === 'journal'),
      finish(step, outcome) {
        run.results.set(step.id, outcome);
        if (isTrouble(outcome)) run.troubles.push(outcome);
        report.add(step, { written: 'no', ...outcome });
      },
    };

    const pending = new Map<Step, Evaluation>();
    // The first dry runs go out while the journal begins, and their results wait for `start`.
    const previewing = previewSteps(steps, given, context, async (step, evaluation) => {
      const checked = await started;
      const { outcome, effect } = evaluation;
      // A parent may have nothing to write until the end of the run.
      const hasWork = isBookkeeping(step)
        ? outcome.action !== 'unchanged'
        : effect?.writes.length || step.followsHooks;
      if (hasWork && succeeded(outcome)) pending.set(step, evaluation);
      else run.finish(step, outcome);
      if (isBookkeeping(step) ? !succeeded(outcome) : run.stopsAt(outcome))
        run.stopped = 'preflight';
      checked();
    });
    const [previews] = await Promise.all([previewing, started]);
    if (!signal.aborted) report.addDiagnostics(proposal.diagnostics?.());
    // Only what this run will write has consequences.
    const proceeding = run.stopped ? [] : previews.filter(([, { outcome }]) => succeeded(outcome));
    const foreseen = await foreseeAndJudge(proceeding, context, options);
    if (foreseen.failure || foreseen.refusals.size > 0) {
      run.stopped = 'preflight';
      for (const [step, planned] of pending) run.finish(step, heldBack(step, planned, foreseen));
      pending.clear();
    }
    report.addConsequences(foreseen);

    const work = steps.flatMap((step): Work[] => {
      const planned = pending.get(step);
      return planned ? [[step, planned]] : [];
    });
    run.onAttempt = report.progress('writing', run.stopped ? 0 : work.length);
    const write = (some: Work[], beforeBatch?: () => Promise<void>) =>
      writeInOrder(run, some, wait, beforeBatch);
    await (proposal.bundle ? withinBundle(run, proposal.bundle, work, write, wait) : write(work));

    const wasCut = signal.aborted && [...run.results.values()].some((r) => r.action === 'skipped');
    const summary = report.summary(run.stopped ?? (wasCut ? 'cancelled' : undefined));
    emit(wait ? await wait.conclude(summary) : summary);
  });
}

function heldBack({ id }: Step, planned: Evaluation, { refusals }: Foreseen): Outcome {
  const error = refusals.get(id);
  if (error) return { ...planned.outcome, action: 'failed', error };
  return skippedOutcome(planned, 'Nothing was written, because of a consequence of this change.');
}

async function writeInOrder(
  run: Run,
  work: Work[],
  wait: ReadinessWait | undefined,
  beforeBatch?: () => Promise<void>,
): Promise<void> {
  const needed = new Set(work.flatMap(([, { needs = [] }]) => needs));
  // Until the new objects are ready, those that have left the bundle may be the only ones that work.
  const followsReadiness = ([step, planned]: Work) =>
    !needed.has(step.id) && (step.role === 'leftover' || planned.awaitsReadiness === true);
  for (const batch of await batchesOf(work, run.context.signal)) {
    const mustWait = wait && !run.stopped && batch.some(followsReadiness);
    const isUnready = mustWait && !(await wait.untilSettled());
    await beforeBatch?.();
    if (batch.every(([{ hook }]) => hook)) {
      await runHooks(run, batch, isUnready && !run.stopped && !run.context.signal.aborted);
      continue;
    }
    await pLimit(CONCURRENCY).map(batch, async ([step, planned]) => {
      const isHeld =
        isUnready &&
        followsReadiness([step, planned]) &&
        !run.stopped &&
        !run.context.signal.aborted;
      run.finish(
        step,
        isHeld ? skippedOutcome(planned, NOT_READY) : await runStep(run, step, planned),
      );
    });
  }
}
