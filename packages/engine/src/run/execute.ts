import type { RunOptions, StreamEvent, SummaryEvent } from '@fieldwork/api';
import { previewOnly, type KubeClient } from '@fieldwork/kube';
import pLimit from 'p-limit';
import { fingerprintOf } from '../fingerprint.ts';
import type { Journal } from '../journal.ts';
import { underPolicy } from '../policy/enforce.ts';
import {
  isBlocked,
  succeeded,
  type Environment,
  type Evaluation,
  type Outcome,
  type Proposal,
  type Step,
} from '../step.ts';
import { carryOut, isAsSeen, staleOutcome, type Run } from './carryOut.ts';
import { Keeping } from './keeping.ts';
import { CONCURRENCY, previewAll } from './plan.ts';
import { StepWriter } from './stepWriter.ts';
import { Report, streamOf, type Emit } from './stream.ts';

export interface ExecuteOptions extends RunOptions {
  run: string;
  journal: Journal;
}

type Stop = NonNullable<SummaryEvent['stopped']>;

const SKIP_REASONS: Record<Stop, string> = {
  preflight: 'Nothing was written, because another step cannot be applied.',
  failure: 'Not attempted, because another step failed.',
  cancelled: 'Cancelled.',
};

/**
 * The one way to change a cluster. Previews every step afresh, and writes only if all can be carried
 * out and are as the person saw them. It throws only before its first event.
 */
export function execute(
  proposal: Proposal,
  client: KubeClient,
  environment: Environment,
  options: ExecuteOptions,
): AsyncGenerator<StreamEvent> {
  return streamOf(environment.signal, async (emit, signal) => {
    const draft = await underPolicy(proposal)(previewOnly(client), {
      ...environment,
      run: options.run,
      signal,
    });
    const report = new Report(draft.steps, emit, { ...environment, run: options.run });
    const run: Run = { client, environment, signal, journal: options.journal, results: new Map() };
    const settle = (step: Step, outcome: Outcome) => {
      run.results.set(step.id, outcome);
      report.add(step, { written: 'no', ...outcome });
    };

    const pending = new Map<Step, Evaluation>();
    const checking = progress(emit, 'checking', draft.steps.length);
    await previewAll(draft, emit, signal, async (step, evaluation) => {
      const { outcome, effect } = evaluation;
      if (effect && options.fingerprints && !step.keeper) {
        const seen = options.fingerprints[step.id];
        if (!(await isAsSeen(run, step, seen, evaluation)))
          settle(step, staleOutcome(evaluation, seen));
      }
      const fingerprint = fingerprintOf(step, evaluation, environment);
      const fingerprinted = { ...evaluation, outcome: { ...outcome, fingerprint } };
      if (!report.has(step)) {
        const hasWork = step.keeper ? outcome.action !== 'unchanged' : effect?.writes.length;
        if (hasWork && succeeded(outcome)) pending.set(step, fingerprinted);
        else settle(step, fingerprinted.outcome);
      }
      checking();
    });

    let stopped: Stop | undefined;
    const mustStop = (step: Step, outcome = run.results.get(step.id)) => {
      if (!outcome) return false;
      if (step.keeper) return !succeeded(outcome);
      return isBlocked(outcome) && (!options.continueOnError || outcome.error?.code === 'journal');
    };
    if (draft.steps.some((step) => mustStop(step))) stopped = 'preflight';

    const kept: Keeping[] = [];
    const writing = progress(emit, 'writing', stopped ? 0 : pending.size);
    for (const stage of stagesOf(draft.steps, pending)) {
      await pLimit(CONCURRENCY).map(stage, async ([step, planned]) => {
        if (signal.aborted) stopped ??= 'cancelled';
        if (kept.some(({ isLost }) => isLost)) stopped ??= 'failure';
        if (stopped) {
          settle(step, { ...planned.outcome, action: 'skipped', reason: SKIP_REASONS[stopped] });
          return;
        }
        const writer = new StepWriter(run, step);
        const outcome = await carryOut(run, step, planned, writer);
        // Each further write to a cluster that does not answer would be one more to check by hand.
        if (mustStop(step, outcome) || outcome.error?.code === 'unreachable') stopped ??= 'failure';
        if (step.keeper && succeeded(outcome)) {
          kept.push(new Keeping(step, step.keeper, writer, { ...planned, outcome }));
        } else settle(step, outcome);
        writing();
      });
    }
    for (const keeping of kept.toReversed()) {
      const allWritten = [...pending.keys()].every(
        (step) => step.keeper || succeeded(run.results.get(step.id)),
      );
      const isClean = !stopped && allWritten && ![...run.results.values()].some(isBlocked);
      settle(keeping.step, await keeping.close(isClean));
    }
    const wasCut = signal.aborted && [...run.results.values()].some((r) => r.action === 'skipped');
    report.finish(stopped ?? (wasCut ? 'cancelled' : undefined));
  });
}

function stagesOf(steps: Step[], pending: Map<Step, Evaluation>): [Step, Evaluation][][] {
  const work = steps.flatMap((step): [Step, Evaluation][] => {
    const evaluation = pending.get(step);
    return evaluation ? [[step, evaluation]] : [];
  });
  const stages = [...new Set(work.map(([step]) => step.stage))].sort((a, b) => a - b);
  return stages.map((stage) => work.filter(([step]) => step.stage === stage));
}

/** Returns a function to call as each step is done. It reports some fifty times at most. */
function progress(emit: Emit, phase: 'checking' | 'writing', total: number): () => void {
  const interval = Math.ceil(total / 50);
  let done = 0;
  if (total > 0) emit({ type: 'progress', phase, done, total });
  return () => {
    done++;
    if (done % interval === 0 || done === total) emit({ type: 'progress', phase, done, total });
  };
}
