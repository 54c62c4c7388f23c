import { objectId, type ObjectRef } from '@fieldwork/api';
import type { Subject, Unknown } from '../apply/subjects.ts';
import { evaluateDeletion, holdBackDeletion, takesAlong, type Deleter } from '../deletion.ts';
import { liveStep } from '../liveStep.ts';
import { uidOf } from '../preconditions.ts';
import { deletionStageOf } from '../stages.ts';
import { outcome, skipped, type Step } from '../step.ts';
import { idOf, partOf } from './applySet.ts';
import { isMember, type Member } from './members.ts';
import type { OpenBundle } from './open.ts';

/** The members that a manifest no longer has, under any version or group. */
export async function membersNotAmong(
  { client, environment: { signal }, members }: OpenBundle,
  subjects: (Subject | Unknown)[],
): Promise<Member[]> {
  const stated = new Set(subjects.map(({ id }) => id));
  const absent = members.filter(({ id }) => !stated.has(id));
  const namesakes = new Set(absent.map(({ ref }) => `${ref.kind}/${ref.name}`));
  const renamed = new Set<Member>();
  for (const subject of subjects.filter(({ ref }) => namesakes.has(`${ref.kind}/${ref.name}`))) {
    // Two groups can serve one object. Of a kind that is not served, nothing more can be known.
    const uid =
      'target' in subject &&
      uidOf(await client.get(subject.target, { signal }).catch(() => undefined));
    for (const member of absent) {
      const isNamesake =
        member.ref.kind === subject.ref.kind && member.ref.name === subject.ref.name;
      if (isNamesake && (uid === false || uid === member.uid)) renamed.add(member);
    }
  }
  return absent.filter((member) => !renamed.has(member));
}

/** A step that deletes one member, unless it is a Namespace or CRD that one of `staying` needs. */
export async function deletionStep(
  bundle: OpenBundle,
  deleter: Deleter,
  { ref, uid }: Member,
  staying: ObjectRef[],
): Promise<Step> {
  const { client, environment } = bundle;
  const step = await liveStep(
    client,
    environment,
    ref,
    deletionStageOf(ref),
    async (target, live) => {
      if (
        !live ||
        uidOf(live) !== uid ||
        partOf(live) !== idOf(bundle.ref) ||
        !isMember(live, ref)
      ) {
        return { outcome: outcome('unchanged', 'server') };
      }
      const dependant = staying.find((other) => takesAlong(ref, live, other));
      if (dependant) return skipped(`It is kept, because ${objectId(dependant)} needs it.`);
      return evaluateDeletion(deleter, ref, target, live);
    },
  );
  return { ...step, holdBack: holdBackDeletion(ref) };
}

/** A step for each member that the manifest no longer has. Without a deleter, it only says so. */
export function leftoverSteps(
  bundle: OpenBundle,
  leftovers: Member[],
  staying: ObjectRef[],
  deleter: Deleter | undefined,
): Promise<Step[]> {
  const listed = () =>
    Promise.resolve(skipped('It has left the bundle, and stays until it is pruned.'));
  const steps = inDeletionOrder(leftovers).map(async (member): Promise<Step> => {
    const { id, ref } = member;
    const step = deleter
      ? await deletionStep(bundle, deleter, member, staying)
      : { id, ref, stage: deletionStageOf(ref), preview: listed, recheck: listed };
    return { ...step, role: 'leftover' };
  });
  return Promise.all(steps);
}

export const inDeletionOrder = (members: Member[]): Member[] =>
  members.toSorted((a, b) => deletionStageOf(a.ref) - deletionStageOf(b.ref));
