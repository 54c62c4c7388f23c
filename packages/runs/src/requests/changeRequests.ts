import { randomBytes } from 'node:crypto';
import type * as api from '@fieldwork/api';
import { Refusal } from '@fieldwork/engine';
import type { JsonObject } from '@fieldwork/json';
import type { Cluster } from '@fieldwork/kube';
import type { Database } from '@fieldwork/store';
import type { Caller, Target } from '../caller.ts';
import { storableRequest } from '../change.ts';
import { Denied } from '../errors.ts';
import type { Installation } from '../installation.ts';
import type { Runner } from '../runner.ts';
import { chooseTeam, teamsOf } from '../teams/guardRails.ts';
import { Sight } from '../teams/sight.ts';
import {
  detailFor,
  infoFor,
  isInvolved,
  needsFor,
  powersOver,
  seesWhole,
  summaryOf,
  type Reviewer,
  type Summary,
} from './present.ts';
import { lookAt, reconcile, type Look } from './reconcile.ts';
import { Shelf, type Shelved } from './shelf.ts';
import {
  after,
  isPending,
  isUnverified,
  obstacleIn,
  withoutApprovals,
  type RequestState,
} from './state.ts';

export interface RequestServices {
  db: Database;
  installation: Installation;
  clusters: Cluster[];
  runner: Runner;
  /** Told of each entry in a request's timeline, once it is stored. */
  announce(request: Summary, activity: api.Activity): void;
}

const notFound = () =>
  new Denied('not-found', 'There is no such change request, or none that you may see.');

/** The change requests, as one caller works with them. */
export class ChangeRequests {
  private readonly services: RequestServices;
  private readonly caller: Caller;
  private readonly teams: string[];
  private readonly shelf: Shelf;
  private readonly sight: Sight;

  constructor(services: RequestServices, caller: Caller) {
    const { guardRails, secretKey } = services.installation;
    if (!guardRails)
      throw new Denied('not-found', 'This server has no teams, and so no change requests.');
    this.services = services;
    this.caller = caller;
    this.teams = teamsOf(guardRails, caller).map(({ name }) => name);
    this.shelf = new Shelf(services.db, secretKey);
    this.sight = new Sight(caller);
  }

  async list({ show, limit, offset }: api.ChangeRequestQuery): Promise<api.ChangeRequestList> {
    const who = { user: this.caller.user, teams: this.teams };
    const read = async (page: { closed: boolean; limit?: number; offset?: number }) =>
      (await this.shelf.list({ ...who, ...page })).map((summary) => infoFor(summary, who));
    const open = await read({ closed: false });
    const inbox = open.filter(({ isYourTurn }) => isYourTurn);
    const found =
      show === 'closed'
        ? await read({ closed: true, limit: limit + 1, offset })
        : (show === 'inbox' ? inbox : open).slice(offset);
    return { requests: found.slice(0, limit), more: found.length > limit, inbox: inbox.length };
  }

  async open(cluster: Cluster, { title, description = '', change }: api.NewChangeRequest) {
    const { user } = this.caller;
    const now = new Date().toISOString();
    const state = after(
      {
        id: randomBytes(6).toString('hex'),
        cluster: cluster.name,
        requester: user,
        title,
        description,
        status: 'open',
        createdAt: now,
        updatedAt: now,
        revision: 1,
        edition: 1,
        approvals: [],
        activity: [],
        ...(await this.propose(cluster, change)),
      },
      { type: 'opened', user },
    );
    await this.shelf.add(state, change);
    for (const activity of state.activity) this.services.announce(summaryOf(state), activity);
    return this.present(state);
  }

  /** A pending request is dry-run afresh, with the caller's rights. */
  async show(id: string): Promise<api.ChangeRequestDetail> {
    return this.present((await this.refresh(await this.find(id))).state);
  }

  async manifest(id: string): Promise<api.ChangeRequestManifest> {
    const found = await this.find(id);
    if (!seesWhole(found.state, await this.reviewerOf(found.state))) {
      throw new Denied('forbidden', 'Its manifest holds objects that you may not read.');
    }
    const { request, files = [] } = storableRequest(found.change());
    return { request: request as JsonObject, files };
  }

  async comment(id: string, text: string) {
    await this.find(id);
    return this.present(
      await this.update(id, (state) =>
        after(state, { type: 'commented', user: this.caller.user, text }),
      ),
    );
  }

  async edit(id: string, { change, title, description }: api.ChangeRequestEdit) {
    const { state: current } = await this.find(id);
    await this.require('edit', current);
    const proposed = change && (await this.propose(this.clusterOf(current), change));
    const edit = async (state: RequestState) => {
      await this.require('edit', state);
      const texts = { title: title ?? state.title, description: description ?? state.description };
      const next = {
        ...state,
        ...proposed,
        ...texts,
        revision: state.revision + 1,
        edition: state.edition + 1,
      };
      return withoutApprovals(
        after(next, { type: 'edited', user: this.caller.user }),
        state.approvals,
        'The request was edited.',
      );
    };
    return this.present(await this.update(id, edit, change));
  }

  async approve(id: string, { revision, text }: api.Approval) {
    await this.refresh(await this.find(id));
    const { user } = this.caller;
    const approve = async (state: RequestState) => {
      const reviewer = await this.require('approve', state);
      if (state.revision !== revision)
        throw new Denied(
          'conflict',
          'The request or its diff has changed since you saw it. Review it again.',
        );
      const teams = this.teamsAsked(state, reviewer);
      return after(
        { ...state, approvals: [...state.approvals, { user, teams }] },
        { type: 'approved', user, teams, text },
      );
    };
    return this.present(await this.update(id, approve));
  }

  async close(id: string, how: 'reject' | 'withdraw', text: string | undefined) {
    await this.find(id);
    const type = how === 'reject' ? 'rejected' : 'withdrawn';
    const close = async (state: RequestState) => {
      const reviewer = await this.require(how, state);
      const teams = how === 'reject' ? this.teamsAsked(state, reviewer) : undefined;
      return after({ ...state, status: type }, { type, user: this.caller.user, teams, text });
    };
    return this.present(await this.update(id, close));
  }

  /** Runs an approved request, once, with the caller's rights and under its requester's team. */
  async *apply(id: string): AsyncGenerator<api.StreamEvent> {
    const found = await this.find(id);
    const { state: checked, look } = await this.refresh(found);
    await this.require('apply', checked);
    // Found out now, this does not use the request up.
    if (look?.gap) throw new Denied('forbidden', `You cannot apply it. ${look.gap}`);
    const { user } = this.caller;
    const state = await this.update(id, async (current) => {
      await this.require('apply', current);
      if (current.edition !== found.state.edition)
        throw new Denied('conflict', 'The request has just been edited.');
      return after({ ...current, status: 'applied' });
    });

    const { team, requester, approvals, steps } = state;
    const request = { id, requester, approvedBy: approvals.map((approval) => approval.user) };
    const approval = { request, teams: approvals.flatMap(({ teams }) => teams) };
    const fingerprints = Object.fromEntries(
      steps.flatMap((step) => (step.fingerprint ? [[step.id, step.fingerprint]] : [])),
    );
    const change = found.change();
    Object.assign(change.request, { fingerprints });
    let hasStarted = false;
    try {
      for await (const event of this.services.runner.run(change, {
        ...this.targetOf(state),
        mandate: { team, approval },
      })) {
        if (event.type === 'start') {
          hasStarted = true;
          await this.update(id, (current) =>
            after({ ...current, run: event.run }, { type: 'applied', user }),
          );
        }
        yield event;
      }
    } catch (error) {
      if (!hasStarted) await this.update(id, (current) => after({ ...current, status: 'open' }));
      throw error;
    }
  }

  private async propose(cluster: Cluster, change: api.ProposedChange) {
    const { caller, services } = this;
    const team = chooseTeam(services.installation.guardRails, caller, change.request) ?? '';
    const { steps } = await lookAt(
      services.runner.preview(change, { cluster, caller, mandate: { team } }),
    );
    const obstacle = obstacleIn(steps);
    if (obstacle) {
      const why = obstacle.error?.message ?? 'It has a conflict that is not settled.';
      throw new Refusal(
        obstacle.error?.code === 'policy' ? 'not-allowed' : 'invalid-request',
        `${obstacle.id}: ${why}`,
      );
    }
    if (
      steps.every((step) => !step.proposalOnly && ['unchanged', 'skipped'].includes(step.action))
    ) {
      throw new Refusal('invalid-request', 'It would change nothing.');
    }
    return {
      team,
      kind: change.kind,
      steps,
      unverified: steps.filter(isUnverified).map(({ id }) => id),
    };
  }

  private async refresh({ state, change }: Shelved): Promise<{ state: RequestState; look?: Look }> {
    if (!isPending(state)) return { state };
    const target = { ...this.targetOf(state), mandate: { team: state.team } };
    const preview = () =>
      lookAt(this.services.runner.preview(change(), target)).catch((error: unknown): Look => {
        // A request that can no longer be planned must still be there to read and to close.
        return { steps: [], gap: error instanceof Error ? error.message : String(error) };
      });
    const look = await preview();
    let second: Promise<Look> | undefined;
    const take = (current: RequestState) =>
      isPending(current) && current.edition === state.edition
        ? reconcile(current, look, () => (second ??= preview()))
        : current;
    return { state: await this.update(state.id, take), look };
  }

  private async find(id: string): Promise<Shelved> {
    const found = await this.shelf.find(id);
    if (!found) throw notFound();
    const reviewer = await this.reviewerOf(found.state);
    if (isInvolved(found.state, reviewer) || reviewer.readable.size > 0) return found;
    throw notFound();
  }

  private async update(...edit: Parameters<Shelf['update']>): Promise<RequestState> {
    const { before, state } = await this.shelf.update(...edit);
    for (const activity of state.activity.slice(before.activity.length))
      this.services.announce(summaryOf(state), activity);
    return state;
  }

  private async require(
    power: keyof api.ChangeRequestDetail['may'],
    state: RequestState,
  ): Promise<Reviewer> {
    const reviewer = await this.reviewerOf(state);
    const verdict = powersOver(state, reviewer)[power];
    if (verdict === true) return reviewer;
    throw new Denied(isPending(state) ? 'forbidden' : 'conflict', verdict);
  }

  private teamsAsked(state: RequestState, reviewer: Reviewer): string[] {
    const asked = needsFor(state, reviewer).flatMap(({ from }) => from);
    return this.teams.filter((team) => asked.includes(team));
  }

  private async reviewerOf({ cluster: name, steps }: RequestState): Promise<Reviewer> {
    const cluster = this.services.clusters.find((each) => each.name === name);
    return {
      user: this.caller.user,
      teams: this.teams,
      readable: await this.sight.readable(cluster, steps),
    };
  }

  private async present(state: RequestState): Promise<api.ChangeRequestDetail> {
    return detailFor(state, await this.reviewerOf(state));
  }

  private clusterOf({ cluster: name }: RequestState): Cluster {
    const cluster = this.services.clusters.find((each) => each.name === name);
    if (cluster) return cluster;
    throw new Denied('conflict', `The cluster ${name} is no longer configured.`);
  }

  private targetOf(state: RequestState): Target {
    return { cluster: this.clusterOf(state), caller: this.caller };
  }
}
