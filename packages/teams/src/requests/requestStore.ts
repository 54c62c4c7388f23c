import type { Activity, ObjectEvent, ProposedChange } from '@fieldwork/api';
import { readManifestOf } from '@fieldwork/engine';
import { cipherOf, markTexts, maskPlaintextStep, seal, sealLabels } from '@fieldwork/history';
import { tryUnseal, undecryptable, unseal, withoutTexts, withTexts } from '@fieldwork/history';
import { mapInSlices, parseJson, stringAt, stringifyJson } from '@fieldwork/json';
import { retry } from '@fieldwork/kube';
import type { Manifest } from '@fieldwork/manifest';
import * as store from '@fieldwork/store';
import { maskNote, objectsOf } from './notes.ts';
import { involvedTeams } from './permissions.ts';
import { isPending, type RequestState } from './state.ts';
import { summaryOf, type Summary } from './views.ts';

export interface StoredRequest {
  state: RequestState;
  /** Decrypts the change, which has Secret values in the clear. Throws under another key. */
  change: () => ProposedChange;
  /** Parses the change's text, at most once. */
  manifest: () => Promise<Manifest>;
}

/** Is told of each entry in a request's timeline, once it is stored. */
export type Announce = (request: Summary, activity: Activity) => void;

/** Keeps change requests in the database, where any number of replicas may edit one at once. */
export class RequestStore {
  private readonly db: store.Database;
  private readonly key: Uint8Array;
  private readonly announce: Announce | undefined;

  constructor(db: store.Database, key: Uint8Array, announce?: Announce) {
    this.db = db;
    this.key = key;
    this.announce = announce;
  }

  async add(state: RequestState, change: ProposedChange): Promise<void> {
    const row = { ...rowOf(state), sealed: this.seal(state, change) };
    await store.createChangeRequest(this.db, row, await this.partsOf(state, change));
    for (const entry of state.activity) this.announce?.(summaryOf(state), entry);
  }

  async find(id: string) {
    const row = await store.readChangeRequest(this.db, id, cipherOf(this.key));
    if (!row) return undefined;
    const texts = row.texts && (await store.filesFrom(row.texts));
    const change = (): ProposedChange => {
      const text = unseal(this.key, sealLabels.changeRequest(id), row.sealed);
      const stored = JSON.parse(text) as ProposedChange;
      if (!texts) throw undecryptable();
      return stored.kind === 'apply'
        ? { ...stored, request: withTexts(stored.request, texts) }
        : stored;
    };
    let parsed: Promise<Manifest> | undefined;
    const manifest = () => (parsed ??= readManifestOf(change(), { withhold: true }));
    const { version, sealed } = row;
    const rest = parseJson(row.state) as unknown as RequestState;
    // An earlier release kept the steps with the rest.
    const hasParts = !('steps' in (rest as object));
    const state = hasParts
      ? { ...rest, steps: await store.parseLines<ObjectEvent>(row.steps) }
      : rest;
    return { version, sealed, hasParts, state, change, manifest };
  }

  async list(filter: store.ChangeRequestFilter): Promise<Summary[]> {
    const summaries = await store.listChangeRequests(this.db, filter);
    return summaries.map((text) => JSON.parse(text) as Summary);
  }

  /** `edit` runs again whenever another update was stored first. It may throw to refuse. */
  async update(
    id: string,
    edit: (state: RequestState) => RequestState | Promise<RequestState>,
    change?: ProposedChange,
  ): Promise<RequestState> {
    const attempt = async () => {
      const found = await this.find(id);
      if (!found) throw new Error('The change request has expired.');
      const state = await edit(found.state);
      if (state === found.state) return { state, isStored: true, added: [] };
      const row = { ...rowOf(state), sealed: change && this.seal(state, change) };
      const parts = await this.partsOf(state, change, found.hasParts ? found.state : undefined);
      const isStored = await store.replaceChangeRequest(this.db, row, parts, found.version);
      return { state, isStored, added: state.activity.slice(found.state.activity.length) };
    };
    const { state, added } = await retry(attempt, { until: ({ isStored }) => isStored });
    for (const entry of added) this.announce?.(summaryOf(state), entry);
    return state;
  }

  /** Masks a request that an earlier release stored with credentials in the clear. */
  async protect(id: string): Promise<void> {
    const found = await this.find(id);
    if (!found) return;
    const canRead = tryUnseal(this.key, sealLabels.changeRequest(id), found.sealed) !== undefined;
    const objects = canRead ? objectsOf(await found.manifest()) : [];
    const named = (name: string) =>
      objects.filter((object) => stringAt(object, 'metadata', 'name') === name);
    const mask = (state: RequestState) => ({
      ...state,
      title: maskNote(state.title, objects),
      description: maskNote(state.description, objects),
      activity: state.activity.map((each) => ({ ...each, text: each.text && maskNote(each.text) })),
      steps: state.steps.map((step) => maskPlaintextStep(step, named(step.ref.name))),
    });
    await this.update(id, mask);
    // Storing the change again shares its texts, unless it has been edited meanwhile.
    const masked = canRead && (await this.find(id));
    if (!masked) return;
    const change = masked.change();
    const row = { ...rowOf(masked.state), sealed: this.seal(masked.state, change) };
    const parts = await this.partsOf(masked.state, change, masked.state);
    await store.replaceChangeRequest(this.db, row, parts, masked.version);
  }

  private seal({ id }: RequestState, change: ProposedChange): string {
    const rest =
      change.kind === 'apply' ? { ...change, request: withoutTexts(change.request) } : change;
    return seal(this.key, sealLabels.changeRequest(id), JSON.stringify(rest));
  }

  /** The parts that differ from what is `stored`. */
  private async partsOf(
    { cluster, team, steps }: RequestState,
    change: ProposedChange | undefined,
    stored?: RequestState,
  ): Promise<store.RequestParts> {
    const areNew = steps !== stored?.steps;
    return {
      cipher: cipherOf(this.key),
      series: JSON.stringify(['request', cluster, team, steps.map(({ id }) => id).sort()[0]]),
      steps: areNew ? await mapInSlices(steps, (step) => stringifyJson(step)) : undefined,
      texts: change && (await markTexts(change.kind === 'apply' ? change.request : {})),
    };
  }
}

function rowOf(state: RequestState): Omit<store.StoredChangeRequest, 'sealed'> {
  const { id, requester, createdAt, updatedAt } = state;
  const closedAt = isPending(state) ? undefined : updatedAt;
  const contents = {
    summary: JSON.stringify(summaryOf(state)),
    state: stringifyJson({ ...state, steps: undefined }),
  };
  return { id, requester, createdAt, closedAt, teams: involvedTeams(state), ...contents };
}
