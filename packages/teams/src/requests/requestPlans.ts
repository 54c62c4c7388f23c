import { setImmediate as nextTurn } from 'node:timers/promises';
import type * as api from '@fieldwork/api';
import { isSelection, ProblemError } from '@fieldwork/api';
import type { Keys } from '@fieldwork/history';
import type { Cluster } from '@fieldwork/kube';
import type { Manifest } from '@fieldwork/manifest';
import type { Database } from '@fieldwork/store';
import { clientOf, type Caller, type Target } from '../caller.ts';
import { chooseTeam, type GuardRails } from '../guardRails.ts';
import type { ReadAccess } from '../readAccess.ts';
import { firstConsequences, mergeConsequences } from './consequences.ts';
import { checkDigests, readDigest } from './liveDigests.ts';
import { collectPreview, mergePreview, requireProposable, type Preview } from './preview.ts';
import type { Announce, RequestStore, StoredRequest } from './requestStore.ts';
import { isPending, isUnverified, type RequestState } from './state.ts';

export interface RequestServices {
  db: Database;
  keys: Keys;
  clusters: Cluster[];
  guardRails?: GuardRails;
  runner: {
    preview(
      change: api.ProposedChange,
      target: Target,
      options: { manifest: Manifest },
    ): AsyncIterable<api.StreamEvent>;
    run(
      plan: api.Plan,
      target: Target,
      options: api.RunOptions & { manifest: Manifest; callerGone?: AbortSignal },
    ): AsyncIterable<api.StreamEvent>;
  };
  announce?: Announce;
}

/** Makes a change request's plan, and keeps it up to date, with one caller's rights. */
export class RequestPlans {
  private readonly services: RequestServices;
  private readonly caller: Caller;
  private readonly store: RequestStore;
  private readonly readAccess: ReadAccess;

  constructor(
    services: RequestServices,
    caller: Caller,
    store: RequestStore,
    readAccess: ReadAccess,
  ) {
    this.services = services;
    this.caller = caller;
    this.store = store;
    this.readAccess = readAccess;
  }

  /** Previews a new change, and gives the part of a request's state that follows from it. */
  async propose(cluster: Cluster, change: api.ProposedChange, manifest: Manifest) {
    const { caller, services } = this;
    const team = chooseTeam(services.guardRails, caller, change.request) ?? '';
    const target = { cluster, caller, actingFor: { team } };
    const preview = await collectPreview(services.runner.preview(change, target, { manifest }));
    const { steps } = preview;
    requireProposable(steps);
    const readable = await this.readAccess.readable(cluster, steps);
    const unverified = steps.filter(isUnverified).map(({ id }) => id);
    const unreadable = unverified.filter((id) => !readable.has(id));
    const { kind, request } = change;
    const unread =
      kind === 'apply' || kind === 'release'
        ? { steps: unreadable, force: request.forceConflicts ?? false }
        : undefined;
    const consequences = firstConsequences(caller.user, preview);
    return {
      team,
      kind,
      steps,
      consequences,
      unverified,
      unread,
      isSelection: isSelection(request),
    };
  }

  /** Previews a pending request as the caller, and stores what that shows. */
  async refresh({ state, change, manifest }: StoredRequest) {
    if (!isPending(state)) return { state };
    const makePreview = async (): Promise<Preview> => {
      try {
        const [target, options] = [this.targetOf(state), { manifest: await manifest() }];
        return await collectPreview(this.services.runner.preview(change(), target, options));
      } catch (error) {
        // A request that can no longer be planned must still be there to read and to close.
        return { steps: [], gap: error instanceof Error ? error.message : String(error) };
      }
    };
    const preview = await makePreview();
    let second: Promise<Preview> | undefined;
    const merge = async (current: RequestState) => {
      if (!isPending(current) || current.edition !== state.edition) return current;
      const next = await mergePreview(current, preview, () => (second ??= makePreview()));
      return this.withDigests(
        mergeConsequences(next, this.caller.user, preview),
        current.steps,
        preview,
      );
    };
    return { state: await this.store.update(state.id, merge), preview };
  }

  /** Without the last two arguments, the steps are taken to be new and just previewed. */
  async withDigests(
    state: RequestState,
    earlierSteps: api.ObjectEvent[] = [],
    preview: Preview = { steps: state.steps },
  ): Promise<RequestState> {
    if (!this.clusterOf(state)) return state;
    // Merging a large preview has just taken long, and so does comparing its digests.
    await nextTurn();
    const client = clientOf(this.targetOf(state));
    return checkDigests(state, earlierSteps, preview, (step) =>
      readDigest(client, this.services.keys.fingerprintKey, state, step),
    );
  }

  clusterOf(state: RequestState): Cluster | undefined {
    return this.services.clusters.find(({ name }) => name === state.cluster);
  }

  targetOf(state: RequestState): Target {
    const cluster = this.clusterOf(state);
    if (!cluster)
      throw new ProblemError(
        409,
        'conflict',
        `The cluster ${state.cluster} is no longer configured.`,
      );
    return { cluster, caller: this.caller, actingFor: { team: state.team, unread: state.unread } };
  }
}
