import type { Diagnostic } from '@fieldwork/manifest';
import { failed, StepFailure } from '../describe/failure.ts';
import { Stage } from '../stages.ts';
import { previewedOnce, succeeded, type Step } from '../step.ts';
import { idOf, partOf, scopeOfParent, scopeOfRefs, unite } from './applySet.ts';
import { homeId } from './bookkeeping.ts';
import { leaseStep } from './lease.ts';
import type { OpenBundle } from './open.ts';
import { parentStep } from './parent.ts';

interface Options {
  fieldManager: string;
  /** Remove the parent and the Lease if no member is left. */
  mayEnd?: boolean;
  /** Fail unless every member could be listed. */
  mustSeeAll?: boolean;
}

/** The steps of a run in a bundle, with those for its parent and its Lease added. */
export function withBookkeeping(bundle: OpenBundle, given: Step[], options: Options): Step[] {
  const { ref, incomplete } = bundle;
  const steps = given.map(previewedOnce);
  const home = steps.find(({ id }) => id === homeId(bundle));

  async function foresee() {
    if (options.mustSeeAll && incomplete[0]) {
      const { kind, reason } = incomplete[0];
      const message = `Nothing can be deleted safely, because the members of kind ${kind} cannot be listed: ${reason}`;
      throw new StepFailure('members-unknown', message);
    }
    const remaining = new Map(bundle.members.map((member) => [member.id, member.ref]));
    let [hasWrites, isNewHome] = [false, false];
    for (const step of steps) {
      const { outcome, effect } = await step
        .preview()
        .catch((error: unknown) => failed(error, { objects: [] }));
      if (!effect || !succeeded(outcome)) continue;
      hasWrites ||= effect.writes.length > 0;
      if (partOf(effect.expected) === idOf(ref)) remaining.set(step.id, step.ref);
      else remaining.delete(step.id);
      if (step === home && outcome.action === 'created') {
        isNewHome = true;
        home.stage = Stage.home;
      }
    }
    const known = scopeOfRefs(ref, [...remaining.values()]);
    const scope = incomplete[0] ? unite(known, scopeOfParent(ref, bundle.parent.live)) : known;
    return {
      scope,
      hasWrites,
      isNewHome,
      isEnding: Boolean(options.mayEnd) && scope.kinds.length === 0,
    };
  }

  let foreseen: ReturnType<typeof foresee> | undefined;
  const outlook = () => (foreseen ??= foresee());
  const parent = previewedOnce(parentStep(bundle, options.fieldManager, outlook));
  const lease = leaseStep(bundle, options.fieldManager, async () => {
    const { outcome } = await parent.preview();
    // The parent's step reports what is wrong, and then nothing is written.
    if (!succeeded(outcome)) return { hasWrites: false, isNewHome: false, isEnding: false };
    const others = await outlook();
    const isLeftAlone = others.isEnding && bundle.lease.live !== undefined;
    return {
      ...others,
      hasWrites: others.hasWrites || isLeftAlone || outcome.action !== 'unchanged',
    };
  });
  return [...steps, parent, lease];
}

export function unlistedKinds({ incomplete }: OpenBundle): Diagnostic[] {
  return incomplete.map(({ kind, reason }) => ({
    severity: 'warning',
    code: 'members-unknown',
    message: `Objects of kind ${kind} may have left the bundle unseen: ${reason}`,
  }));
}
