import type { BundleDeletePlanRequest } from '@fieldwork/api';
import { refuseOtherGroups } from '../groups.ts';
import { selectionOf } from '../only.ts';
import { Refusal } from '../refusal.ts';
import { fieldManagerOf, type Proposal } from '../step.ts';
import { withBookkeeping } from './keep.ts';
import { deletionStep, inDeletionOrder } from './leftovers.ts';
import { openBundle } from './open.ts';

/** Deletes every member of a bundle, and then its parent and its Lease. */
export function proposeBundleDeletion(request: BundleDeletePlanRequest): Proposal {
  return async (client, environment) => {
    const { signal, allowedGroups } = environment;
    const fieldManager = fieldManagerOf(environment);
    const bundle = await openBundle(client, environment, request.bundle);
    const { members, parent, ref } = bundle;
    if (!parent.live && !parent.fault) {
      throw new Refusal('invalid-request', `There is no bundle ${ref.name} in ${ref.namespace}.`);
    }
    refuseOtherGroups(
      [parent.ref, bundle.lease.ref, ...members.map((member) => member.ref)],
      allowedGroups,
    );

    const isWanted = selectionOf(request.only);
    const staying = members.filter((member) => !isWanted(member)).map((member) => member.ref);
    if (staying.length > 0) staying.push(parent.ref);
    const deleter = { ...request, client, fieldManager, signal };
    const steps = await Promise.all(
      inDeletionOrder(members.filter(isWanted)).map((member) =>
        deletionStep(bundle, deleter, member, staying),
      ),
    );
    return {
      steps: withBookkeeping(bundle, steps, { fieldManager, mayEnd: true, mustSeeAll: true }),
    };
  };
}
