import { randomBytes } from 'node:crypto';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type * as api from '@fieldwork/api';
import { planOf, ProblemError } from '@fieldwork/api';
import { readManifestOf } from '@fieldwork/engine';
import { storableRequest } from '@fieldwork/history';
import type { JsonObject } from '@fieldwork/json';
import type { Cluster } from '@fieldwork/kube';
import type { Manifest } from '@fieldwork/manifest';
import { findRun } from '@fieldwork/store';
import type { Caller, Target } from '../caller.ts';
import { teamsOf } from '../guardRails.ts';
import { ReadAccess } from '../readAccess.ts';
import { visibleConsequence } from '../visibleConsequences.ts';
import { consequencesFor, reviewedIn } from './consequences.ts';
import { maskNote, maskNoteAsync, objectsOf } from './notes.ts';
import { isInvolved, needsFor, permissionsOf, seesManifest } from './permissions.ts';
import type { Preview } from './preview.ts';
import { RequestPlans, type RequestServices } from './requestPlans.ts';
import { RequestStore, type StoredRequest } from './requestStore.ts';
import { advance, isPending, withoutApprovals, type RequestState } from './state.ts';
import { detailFor, infoFor } from './views.ts';

const MAX_CHECKED = 20;
const CHECK_WAIT_MS = 5000;

const notFound = (detail: string) => new ProblemError(404, 'not-found', detail);
const forbidden = (detail: string) => new ProblemError(403, 'forbidden', detail);
const conflict = (detail: string) => new ProblemError(409, 'conflict', detail);

function requireRevision(state: RequestState, seen: number): void {
  if (state.revision === seen) return;
  throw conflict('The request or its diff has changed since you saw it. Review it again.');
}

/**
 * The change requests, as one caller works with them. Each holds a plan in two parts: its change,
 * which is encrypted, and its steps, whose fingerprints bind the run to what was approved.
 */
export class ChangeRequests {
  private readonly services: RequestServices;
  private readonly caller: Caller;
  private readonly member: { user: string; teams: string[] };
  private readonly store: RequestStore;
  private readonly readAccess: ReadAccess;
  private readonly plans: RequestPlans;

  constructor(services: RequestServices, caller: Caller) {
    const { db, guardRails, keys, announce } = services;
    if (!guardRails) throw notFound('This server has no teams, and so no change requests.');
    this.services = services;
    this.caller = caller;
    this.member = { user: caller.user, teams: teamsOf(guardRails, caller).map(({ name }) => name) };
    this.store = new RequestStore(db, keys.secretKey, announce);
    this.readAccess = new ReadAccess(caller);
    this.plans = new RequestPlans(services, caller, this.store, this.readAccess);
  }

  /** With `check`, approved requests are previewed first, in case their approvals have lapsed. */
  async list({ check, ...query }: api.ChangeRequestQuery): Promise<api.ChangeRequestList> {
    const { show, limit, offset } = query;
    const read = async (filter: Omit<Parameters<RequestStore['list']>[0], 'user' | 'teams'>) =>
      (await this.store.list({ ...this.member, ...filter })).map((each) =>
        infoFor(each, this.member),
      );
    const open = await read({ closed: false });
    const inbox = [...open, ...(await read({ closed: true, unseen: true }))]
      .filter(({ isYourTurn }) => isYourTurn)
      .sort((a, b) => b.createdAt.localeCompare(a.createdAt));
    const found =
      show === 'closed'
        ? await read({ closed: true, limit: limit + 1, offset })
        : (show === 'inbox' ? inbox : open).slice(offset);
    const requests = await Promise.all(found.slice(0, limit).map((info) => this.withOutcome(info)));
    const approved = requests.filter(({ status }) => status === 'approved').slice(0, MAX_CHECKED);
    if (!check || approved.length === 0)
      return { requests, more: found.length > limit, inbox: inbox.length };
    const checks = approved.map(async ({ id }) => this.plans.refresh(await this.find(id)));
    // A cluster that is slow or away must not keep anyone from the list.
    await Promise.race([Promise.allSettled(checks), sleep(CHECK_WAIT_MS, null, { ref: false })]);
    return this.list({ ...query, check: false });
  }

  async open(cluster: Cluster, asked: api.NewChangeRequest, manifest: Manifest) {
    const { title, description = '', change, message, git } = asked;
    const { user } = this.caller;
    const now = new Date().toISOString();
    const objects = objectsOf(manifest, change);
    const draft: RequestState = {
      id: randomBytes(6).toString('hex'),
      cluster: cluster.name,
      requester: user,
      title: await maskNoteAsync(title, objects),
      description: await maskNoteAsync(description, objects),
      message: message && (await maskNoteAsync(message, objects)),
      git,
      status: 'open',
      createdAt: now,
      updatedAt: now,
      revision: 1,
      edition: 1,
      approvals: [],
      activity: [],
      ...(await this.plans.propose(cluster, change, manifest)),
    };
    const state = await this.plans.withDigests(advance(draft, { type: 'opened', user }));
    await this.store.add(state, change);
    return this.detail(state);
  }

  /** A pending request is previewed afresh, with the caller's rights. */
  async show(id: string): Promise<api.ChangeRequestDetail> {
    const { state, preview } = await this.plans.refresh(await this.find(id));
    if (!state.isUnseen || state.requester !== this.caller.user) return this.detail(state, preview);
    return this.detail(await this.store.update(id, (each) => ({ ...each, isUnseen: false })));
  }

  async manifest(id: string): Promise<api.ChangeRequestManifest> {
    const { state, change, manifest } = await this.find(id);
    if (!seesManifest(state, await this.reviewerOf(state)))
      throw forbidden('Its manifest may hold objects that you may not read.');
    const { request, files = [] } = await storableRequest(change(), await manifest());
    return { request: request as JsonObject, files };
  }

  async comment(id: string, text: string) {
    await this.find(id);
    const entry = { type: 'commented' as const, user: this.caller.user, text: maskNote(text) };
    return this.detail(await this.store.update(id, (state) => advance(state, entry)));
  }

  /** `pin` gives a new change the form in which it is kept. */
  async edit(
    id: string,
    { change: given, title, description, git }: api.ChangeRequestEdit,
    pin: (change: api.ProposedChange, target: Target) => Promise<api.ProposedChange>,
  ) {
    const stored = await this.find(id);
    await this.require('edit', stored.state);
    const change = given && (await pin(given, this.plans.targetOf(stored.state)));
    const manifest = await (change ? readManifestOf(change) : stored.manifest());
    const objects = objectsOf(manifest, change ?? stored.change());
    const proposed =
      change &&
      (await this.plans.propose(this.plans.targetOf(stored.state).cluster, change, manifest));
    const edit = async (state: RequestState) => {
      await this.require('edit', state);
      const next = {
        ...state,
        ...proposed,
        title: await maskNoteAsync(title ?? state.title, objects),
        description: await maskNoteAsync(description ?? state.description, objects),
        // Another change no longer comes from the commit of the first.
        git: git ?? (change ? undefined : state.git),
        revision: state.revision + 1,
        edition: state.edition + 1,
      };
      const entry = { type: 'edited' as const, user: this.caller.user };
      const edited = advance(proposed ? await this.plans.withDigests(next) : next, entry);
      return withoutApprovals(edited, state.approvals, 'The request was edited.');
    };
    return this.detail(await this.store.update(id, edit, change));
  }

  async approve(id: string, { revision, text }: api.Approval) {
    const { preview } = await this.plans.refresh(await this.find(id));
    const { user } = this.caller;
    const approve = async (state: RequestState) => {
      const teams = await this.require('approve', state);
      requireRevision(state, revision);
      return advance(
        { ...state, approvals: [...state.approvals, { user, teams }] },
        { type: 'approved', user, teams, text: text && maskNote(text) },
      );
    };
    return this.detail(await this.store.update(id, approve), preview);
  }

  async close(id: string, how: 'reject' | 'withdraw', text: string | undefined) {
    await this.find(id);
    const type = how === 'reject' ? 'rejected' : 'withdrawn';
    const close = async (state: RequestState) => {
      const asked = await this.require(how, state);
      const teams = how === 'reject' ? asked : undefined;
      return advance(
        { ...state, status: type, isUnseen: how === 'reject' },
        { type, user: this.caller.user, teams, text: text && maskNote(text) },
      );
    };
    return this.detail(await this.store.update(id, close));
  }

  /** Runs an approved request, once, with the caller's rights and for its requester's team. */
  async *apply(
    id: string,
    revision?: number,
    callerGone?: AbortSignal,
  ): AsyncGenerator<api.StreamEvent> {
    const stored = await this.find(id);
    const refreshed = await this.plans.refresh(stored);
    // Checked before the request is marked as applied, so that a lack of rights leaves it open.
    await this.require('apply', refreshed.state, refreshed.preview);
    const state = await this.store.update(id, async (current) => {
      await this.require('apply', current);
      if (revision !== undefined) requireRevision(current, revision);
      if (current.edition !== stored.state.edition)
        throw conflict('The request has just been edited.');
      return advance({ ...current, status: 'applied' });
    });
    const record = (fields: Partial<RequestState>, entry?: Omit<api.Activity, 'at'>) =>
      this.store.update(id, (current) => advance({ ...current, ...fields }, entry));

    const { user } = this.caller;
    const { team, unread, requester, approvals, steps } = state;
    const request = { id, requester, approvedBy: approvals.map((approval) => approval.user) };
    const approval = {
      request,
      teams: approvals.flatMap(({ teams }) => teams),
      wasReviewed: reviewedIn(state),
    };
    let hasStarted = false;
    try {
      const target = { ...this.plans.targetOf(state), actingFor: { team, unread, approval } };
      const plan = planOf(state.cluster, stored.change(), steps);
      const manifest = await stored.manifest();
      const options = {
        message: state.message || state.title,
        git: state.git,
        manifest,
        callerGone,
      };
      for await (const event of this.services.runner.run(plan, target, options)) {
        if (event.type === 'start') {
          hasStarted = true;
          await record({ run: event.run }, { type: 'applied', user });
        } else if (event.type === 'summary' && !event.ok) {
          await record({ status: 'failed', isUnseen: user !== requester }, { type: 'failed' });
        }
        yield event;
      }
    } catch (error) {
      if (!hasStarted) await record({ status: 'open' });
      throw error;
    }
  }

  private async find(id: string): Promise<StoredRequest> {
    const found = await this.store.find(id);
    const reviewer = found && (await this.reviewerOf(found.state));
    if (reviewer && (isInvolved(found.state, reviewer) || reviewer.readable.size > 0)) return found;
    throw notFound('There is no such change request, or none that you may see.');
  }

  /** Throws unless the caller may take the action. Gives those of their teams that are asked. */
  private async require(
    action: keyof api.ChangeRequestDetail['may'],
    state: RequestState,
    preview?: Preview,
  ): Promise<string[]> {
    const reviewer = await this.reviewerOf(state, preview);
    const permission = permissionsOf(state, reviewer)[action];
    if (permission !== true) throw isPending(state) ? forbidden(permission) : conflict(permission);
    const asked = needsFor(state, reviewer).flatMap(({ from }) => from);
    return reviewer.teams.filter((team) => asked.includes(team));
  }

  private async reviewerOf(state: RequestState, preview?: Preview) {
    const readable = await this.readAccess.readable(this.plans.clusterOf(state), state.steps);
    return { ...this.member, readable, gap: preview?.gap, consequences: preview?.consequences };
  }

  private async detail(state: RequestState, preview?: Preview) {
    const reviewer = await this.reviewerOf(state, preview);
    const detail = detailFor(state, reviewer);
    const steps = new Map(
      detail.steps.map(({ id, ref, index }) => [
        id,
        { ref, index, isReadable: reviewer.readable.has(id) },
      ]),
    );
    // What the caller's own preview has just found needs no further check. Their rights may have changed since an earlier one.
    const { own, others } = consequencesFor(state, this.caller.user);
    const stored = await Promise.all(
      [...(preview?.consequences ? [] : own), ...others].map((each) =>
        visibleConsequence(each, steps.get(each.id), this.readAccess, this.plans.clusterOf(state)),
      ),
    );
    // For thousands of steps, the work above and the writing of the answer are each long.
    await nextTurn();
    const indexOf = ({ id }: api.ConsequenceEvent) => steps.get(id)?.index ?? -1;
    const consequences = [...(preview?.consequences ?? []), ...stored]
      .flatMap((each) => (each && steps.has(each.id) ? each : []))
      .sort((a, b) => indexOf(a) - indexOf(b));
    return this.withOutcome({ ...detail, consequences });
  }

  /**
   * A request is marked as applied when its run starts. Only history knows what came of that,
   * including a run that was interrupted and a rollout that failed later.
   */
  private async withOutcome<Info extends api.ChangeRequestInfo>(request: Info): Promise<Info> {
    const run = request.run && (await findRun(this.services.db, request.run));
    if (!run) return request;
    const hasFailed = run.status !== 'succeeded' && run.status !== 'running';
    const outcome = { status: run.status, rollout: run.rollout };
    return { ...request, status: hasFailed ? 'failed' : request.status, outcome };
  }
}
