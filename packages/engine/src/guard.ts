import type { PreviewClient } from '@fieldwork/kube';
import type { ApprovalNeed, ConsequenceEvent, StepError } from './events.ts';
import type { Evaluation, Outcome, Step } from './step.ts';

/**
 * A rule that every step of every kind of change must pass. A guard is called for each evaluation:
 * in the preview, in a run's preflight, and again for any recheck just before the write. It returns
 * what `evaluate` gives, with any additions, or a `failed` outcome with no effect to block the step.
 * To use one, put it in `Environment.guards`.
 */
export type Guard = (
  step: Step,
  evaluate: () => Promise<Evaluation>,
  context: GuardContext,
) => Promise<Evaluation>;

export interface GuardContext {
  client: PreviewClient;
  cluster: string;
  /** All steps of the change, whose own previews are not guarded. */
  steps: Step[];
  /** Whether the step is about to be written, and not only previewed. */
  isRun: boolean;
  signal: AbortSignal | undefined;
}

/**
 * A rule for what follows from a step. It is called for each consequence, once all steps have been
 * previewed. A run that meets a `refusal` writes nothing at all, since leaving one step out would
 * change the consequences of the others.
 */
export type ConsequenceGuard = (
  consequence: ConsequenceEvent,
  cause: { cluster: string; step: Step; outcome: Outcome },
) => { approvals: ApprovalNeed[]; refusal?: StepError };

/** The step with every evaluation passing through the guards. The first guard is the innermost. */
export function guarded<S extends Step>(
  step: S,
  guards: readonly Guard[],
  context: GuardContext,
): S {
  if (guards.length === 0) return step;
  const through = (evaluate: () => Promise<Evaluation>) =>
    guards.reduce<typeof evaluate>((inner, guard) => () => guard(step, inner, context), evaluate);
  return {
    ...step,
    preview: through(() => step.preview()),
    recheck: through(() => step.recheck()),
  };
}
