import type { ChangeRequestDetail, ChangeRequestInfo, ObjectEvent } from '@fieldwork/api';
import { objectAt } from '@fieldwork/json';
import { countsOf } from '../teams/seenRun.ts';
import { withoutContent } from '../teams/sight.ts';
import {
  isPending,
  isUnverified,
  needsOf,
  obstacleIn,
  waitingFor,
  type Need,
  type RequestState,
} from './state.ts';

/** One person before one request. */
export interface Reviewer {
  user: string;
  teams: string[];
  /** The ids of the steps that they may read in the cluster. */
  readable: Set<string>;
}

export type Summary = Omit<ChangeRequestInfo, 'isYourTurn'>;

export function summaryOf(state: RequestState): Summary {
  const { id, title, kind, status, cluster, team, requester, createdAt, updatedAt, run } = state;
  return {
    id,
    title,
    kind,
    status,
    cluster,
    team,
    requester,
    createdAt,
    updatedAt,
    run,
    waitingFor: waitingFor(state),
  };
}

export function infoFor(
  summary: Summary,
  { user, teams }: Omit<Reviewer, 'readable'>,
): ChangeRequestInfo {
  const isYourTurn =
    summary.requester === user
      ? summary.status === 'approved'
      : summary.waitingFor.some((team) => teams.includes(team));
  return { ...summary, isYourTurn };
}

export const involvedTeams = (state: RequestState) => [
  ...new Set([state.team, ...needsOf(state).flatMap(({ from }) => from)]),
];

export const isInvolved = (state: RequestState, { user, teams }: Reviewer) =>
  state.requester === user || involvedTeams(state).some((team) => teams.includes(team));

/** The needs that this person's word would count for. */
export const needsFor = (state: RequestState, { teams }: Reviewer): Need[] =>
  needsOf(state).filter(({ from }) => from.some((team) => teams.includes(team)));

const isSecretStep = ({ ref }: ObjectEvent) => ref.apiVersion === 'v1' && ref.kind === 'Secret';

function whyNotApprove(state: RequestState, reviewer: Reviewer): string | undefined {
  const needs = needsFor(state, reviewer);
  if (needs.every(({ approvedBy }) => approvedBy)) return 'Your team has already approved it.';
  if (obstacleIn(state.steps))
    return 'It cannot be applied as it stands, so its requester must edit it.';
  const steps = needs.flatMap((need) => need.steps);
  // Few may read Secrets, and nobody is shown their values anyway.
  if (steps.some((step) => !reviewer.readable.has(step.id) && !isSecretStep(step))) {
    return 'You may not read all that you would be approving.';
  }
  return steps.some(isUnverified)
    ? 'It has had no real dry run yet, which takes someone who may write its objects.'
    : undefined;
}

export function powersOver(state: RequestState, reviewer: Reviewer): ChangeRequestDetail['may'] {
  const closed = isPending(state) ? undefined : `It has been ${state.status}.`;
  const isOwn = state.requester === reviewer.user;
  const asRequester = closed ?? (isOwn ? undefined : `Only ${state.requester} can do that.`);
  const asApprover =
    closed ??
    (isOwn ? 'Nobody approves or rejects their own request.' : undefined) ??
    (needsFor(state, reviewer).length > 0 ? undefined : 'None of your teams is asked.');
  const unapproved = obstacleIn(state.steps)
    ? 'It cannot be applied as it stands.'
    : `It is waiting for the approval of ${waitingFor(state).join(' and ')}.`;
  const asApplier =
    closed ??
    (isInvolved(state, reviewer) ? undefined : 'None of your teams is involved.') ??
    (state.status === 'approved' ? undefined : unapproved);
  return {
    approve: asApprover ?? whyNotApprove(state, reviewer) ?? true,
    reject: asApprover ?? true,
    edit: asRequester ?? true,
    withdraw: asRequester ?? true,
    apply: asApplier ?? true,
  };
}

export const seesWhole = (state: RequestState, { user, readable }: Reviewer) =>
  state.requester === user || state.steps.every(({ id }) => readable.has(id));

/** To someone who may not read the Secret, only the keys that the request itself touches. */
function secretKeysOf({ diff, changes, action }: ObjectEvent): string[] {
  if (action === 'created') return Object.keys(objectAt(diff?.after, 'data') ?? {});
  return changes.flatMap(({ path: [field, key] }) =>
    field === 'f:data' && key ? key.slice(2) : [],
  );
}

export function detailFor(state: RequestState, reviewer: Reviewer): ChangeRequestDetail {
  const { readable } = reviewer;
  const isOwn = state.requester === reviewer.user;
  const steps = state.steps
    .filter(({ id }) => isOwn || readable.has(id))
    .map((step, index) => ({ ...(readable.has(step.id) ? step : withoutContent(step)), index }));
  const asked = new Set(needsFor(state, reviewer).flatMap((need) => need.steps));
  return {
    ...infoFor(summaryOf(state), reviewer),
    description: state.description,
    revision: state.revision,
    needs: needsOf(state).map(({ from, reason, approvedBy, steps: [first] }) => ({
      from,
      approvedBy,
      // A reason names a field of the object.
      reason:
        first && readable.has(first.id) ? reason : 'It concerns an object that you may not read.',
    })),
    steps,
    counts: countsOf(steps),
    hidden: state.steps.length - steps.length,
    secretKeys: state.steps
      .filter((step) => isSecretStep(step) && (readable.has(step.id) || asked.has(step)))
      .map((step) => ({ ref: step.ref, keys: secretKeysOf(step) }))
      .filter(({ keys }) => keys.length > 0),
    hasManifest: state.kind === 'apply' && seesWhole(state, reviewer),
    activity: state.activity,
    may: powersOver(state, reviewer),
  };
}
