import type { ObjectRef } from '@fieldwork/fields';
import type { Diagnostic } from '@fieldwork/manifest';
import type { Change } from '../change.ts';
import type { ProposalContext } from '../environment.ts';
import { previewedOnce, previewsOf } from '../evaluation.ts';
import { NOTICE, type Action } from '../events.ts';
import { isBookkeeping, type Evaluation, type Step } from '../step.ts';

/** Only the dry run of an undo tells whether it restores an object or deletes it. */
function intendedAction(kind: Change['kind'], { role }: Step): Action {
  if (kind === 'undo') return 'skipped';
  if (role === 'hook') return 'created';
  return kind === 'delete' || kind === 'delete-bundle' || role === 'leftover'
    ? 'deleted'
    : 'configured';
}

/**
 * A dry run needs the right to write. In a preview, a step whose caller lacks that right has not
 * failed: it is `proposalOnly`, and has no fingerprint. A run still fails at such a step.
 */
export function allowingReadOnly(kind: Change['kind'], given: Step[], context: ProposalContext) {
  const isViewerOf = viewerCheck(context, given.find(({ ref }) => ref.namespace)?.ref.namespace);
  let [hasDryRuns, hasGaps] = [false, false];

  async function asAllowed(step: Step): Promise<Evaluation> {
    const evaluation = await step.preview();
    const { error, ...outcome } = evaluation.outcome;
    if (error?.missingRights && (context.canPropose || (await isViewerOf(step)))) {
      const action = intendedAction(kind, step);
      const message = context.canPropose
        ? 'Your rights allow no preview of this object. You can propose the change: whoever approves it sees a real dry run.'
        : outcome.diff
          ? 'You may not delete this object, so it is not known whether anything would keep it.'
          : 'Your rights allow no preview of this object, so it is not known whether it would change.';
      const notice = { severity: 'info', code: 'proposal-only', message } as const;
      const why =
        action === 'skipped' ? { reason: message } : { notices: [...outcome.notices, notice] };
      return { outcome: { ...outcome, ...why, action, verification: 'none', proposalOnly: true } };
    }
    return evaluation;
  }
  const steps = new Map(
    given.map((step) => [step.id, previewedOnce({ ...step, preview: () => asAllowed(step) })]),
  );

  async function preview(step: Step): Promise<Evaluation> {
    const evaluation = await step.preview();
    if (!evaluation.needs?.length) return evaluation;
    // A step that needs one that the caller cannot write, such as its namespace, cannot be written either.
    const needed = await previewsOf(evaluation.needs.flatMap((id) => steps.get(id) ?? []));
    if (![...needed.values()].some((each) => each.outcome.proposalOnly)) return evaluation;
    return { ...evaluation, outcome: { ...evaluation.outcome, proposalOnly: true } };
  }

  return {
    steps: [...steps.values()].map((step): Step => ({
      ...step,
      async preview() {
        const evaluation = await preview(step);
        const { proposalOnly = false, verification } = evaluation.outcome;
        hasGaps ||= proposalOnly;
        hasDryRuns ||=
          !proposalOnly &&
          !isBookkeeping(step) &&
          verification !== 'none' &&
          evaluation.effect !== undefined;
        return evaluation;
      },
    })),
    /** Where the change can be proposed, each step says so itself. */
    diagnostics: (): Diagnostic[] => {
      if (!hasGaps || context.canPropose) return [];
      const message = `${hasDryRuns ? 'Not every object was' : 'Nothing was'} dry-run, because that needs the right to write. Changes were worked out from the live objects and their schemas, so an apply may add defaults, or be refused.`;
      return [{ severity: 'warning', code: NOTICE.readOnly, message }];
    },
  };
}

/**
 * Tells a viewer from someone whose rights are a mistake, and who must get the error. A viewer may
 * read the object or, since Kubernetes' role `view` leaves out Secrets, Leases and RBAC, may read
 * and not write its namespace's ConfigMaps. For an object without one, that is the change's `home`.
 */
function viewerCheck({ client, signal, namespace }: ProposalContext, home = namespace) {
  const can = async (verb: string, { apiVersion, kind, ...place }: Omit<ObjectRef, 'name'>) =>
    client.can(
      { ...place, verb, resource: await client.resolve(apiVersion, kind, { signal }) },
      { signal },
    );
  return async ({ ref }: Step): Promise<boolean> => {
    const configMaps = {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      namespace: ref.namespace ?? home,
    };
    return (
      (await can('get', ref)) ||
      ((await can('get', configMaps)) && !(await can('patch', configMaps)))
    );
  };
}
