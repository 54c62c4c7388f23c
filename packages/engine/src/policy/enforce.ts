import type { StepError } from '@fieldwork/api';
import { outcome, type Environment, type Evaluation, type Proposal, type Step } from '../step.ts';
import { approvalsFor } from './approvals.ts';
import { beyondPowers, outOfBounds } from './limits.ts';
import type { Policy } from './policy.ts';

/**
 * The one place where a team's guard rails are checked. Planning and running both come through
 * here, and every evaluation of every step is judged, the last one before a write included.
 */
export function underPolicy(proposal: Proposal): Proposal {
  return async (client, environment) => {
    const draft = await proposal(client, environment);
    const { policy } = environment;
    if (!policy) return draft;
    const steps = draft.steps.map((step): Step => ({
      ...step,
      get stage() {
        return step.stage;
      },
      preview: () => judge(policy, environment, step, () => step.preview()),
      recheck: () => judge(policy, environment, step, () => step.recheck()),
    }));
    return { ...draft, steps };
  };
}

const refuse = (error: StepError): Evaluation => ({
  outcome: outcome('failed', 'none', { error }),
});

async function judge(
  policy: Policy,
  { cluster, run }: Environment,
  step: Step,
  evaluate: () => Promise<Evaluation>,
): Promise<Evaluation> {
  const { team, approvedBy } = policy;
  const obstacle = outOfBounds(team, cluster, step);
  // An object that has left a bundle may be listed wherever it is.
  if (obstacle && step.role !== 'leftover') return refuse(obstacle);
  const evaluation = await evaluate();
  if (obstacle && evaluation.effect) return refuse(obstacle);

  const excess = beyondPowers(team, step, evaluation);
  // Its conflicts stay in sight, so that the person can choose otherwise.
  if (excess) return { outcome: { ...evaluation.outcome, action: 'failed', error: excess } };
  const approvals = approvalsFor(policy, cluster, step, evaluation);
  if (approvals.length === 0) return evaluation;

  const judged = { ...evaluation, outcome: { ...evaluation.outcome, approvals } };
  const unmet = approvals.find(({ from }) => !from.some((name) => approvedBy.includes(name)));
  if (run === undefined || !unmet || judged.outcome.action === 'conflict') return judged;
  const message = `${unmet.reason} That needs the approval of ${unmet.from.join(' or ')}: open a change request.`;
  return {
    outcome: {
      ...judged.outcome,
      action: 'failed',
      error: { code: 'approval-required', message, causes: [] },
    },
  };
}
