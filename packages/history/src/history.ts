import { setTimeout as sleep } from 'node:timers/promises';
import type * as api from '@fieldwork/api';
import { manifestOfObjects, parentRef, type BundleState, type PastRun } from '@fieldwork/engine';
import { mapInSlices, stringAt, stringifyJson, type JsonObject } from '@fieldwork/json';
import * as store from '@fieldwork/store';
import { HistoryError, historyError, type Log } from './errors.ts';
import { openWrite, withoutStates } from './journal.ts';
import { markKept, openKept, type KeptRun } from './keptRuns.ts';
import { fitsHistory } from './keys.ts';
import { formerUidsIn, traceFields } from './objectHistory.ts';
import { Packer, type PackingOptions } from './packer.ts';
import { PlaintextRecords, type HistoryOptions } from './plaintextRecords.ts';
import { Recorder } from './recorder.ts';
import { closeInterrupted, isAbandoned, thisWorker } from './recovery.ts';
import { cipherOf, KEY_CHANGED, KEY_MISSING, NO_KEY } from './seal.ts';
import { RunTotals } from './runTotals.ts';

const FOLLOW_POLL_MS = 100;
const DAY_MS = 86_400_000;

interface Retention {
  retentionDays?: number;
  maxRuns?: number;
}

interface RunHeader extends Omit<
  store.NewRun,
  'startedAt' | 'overview' | 'worker' | 'steps' | 'kept'
> {
  /** The request with its Secret values, which is stored encrypted to show a bundle's drift. */
  whole?: api.PlanRequest;
  /** Stored with it, for the bundle's revision. */
  state?: BundleState;
}

/**
 * The record of runs, which any number of processes may share. `pastRun`, `lastApplyOf` and `kept`
 * give Secret values, for the engine alone.
 */
export class History {
  private readonly db: store.Database;
  private readonly secretKey: Uint8Array;
  private readonly cipher: store.Cipher;
  private readonly packer: Packer;
  private readonly log: Log | undefined;
  private readonly plaintextRecords: PlaintextRecords;
  private readonly worker = thisWorker();
  /** These are never taken for abandoned, even if this process was suspended and missed heartbeats. */
  private readonly ownRuns = new Set<string>();

  constructor(
    db: store.Database,
    secretKey: Uint8Array,
    options: HistoryOptions & PackingOptions = {},
  ) {
    this.db = db;
    this.secretKey = secretKey;
    this.cipher = cipherOf(secretKey);
    this.packer = new Packer(db, secretKey, this.worker, options);
    this.log = options.log;
    this.plaintextRecords = new PlaintextRecords(db, secretKey, options);
  }

  /** What to tell the person, if this is not the key under which history was last encrypted. */
  async keyProblem(): Promise<{ isMissing: boolean; message: string } | undefined> {
    if (this.secretKey === NO_KEY) return { isMissing: true, message: KEY_MISSING };
    if (await fitsHistory(this.db, this.secretKey)) return undefined;
    return { isMissing: false, message: KEY_CHANGED };
  }

  async list(query: api.RunListQuery): Promise<api.RunList> {
    await this.catchUp();
    return store.listRuns(this.db, query);
  }

  async find(id: string): Promise<api.RunInfo | undefined> {
    await this.catchUp();
    return store.findRun(this.db, id);
  }

  detail(run: api.RunInfo): Promise<api.RunDetail | undefined> {
    return store.readDetail(this.db, run);
  }

  async manifest({ id }: api.RunInfo): Promise<api.RunManifest> {
    return { files: await store.readFiles(this.db, id) };
  }

  /** The run's events from position `from`. With `follow`, then each new one until it has ended. */
  async *events(
    { id }: api.RunInfo,
    { from = 0, follow }: { from?: number; follow?: AbortSignal } = {},
  ): AsyncGenerator<api.StreamEvent> {
    for (let position = from; ;) {
      // Asked first, so that events stored together with the end are not missed.
      const waiting = follow?.aborted === false && (await this.find(id))?.status === 'running';
      for await (const event of store.readEvents(this.db, id, position)) {
        position++;
        yield event;
      }
      if (!waiting) return;
      await sleep(FOLLOW_POLL_MS);
    }
  }

  async export(info: api.RunInfo): Promise<api.RunExport | undefined> {
    const run = await this.detail(info);
    const events: api.StreamEvent[] = [];
    for await (const event of this.events(info)) events.push(event);
    const writes = (await store.readWrites(this.db, info.id, this.cipher)).map(withoutStates);
    return run && { format: 1, run, ...(await this.manifest(info)), events, writes };
  }

  /** Every write that the run intended, in order, with its outcome and its objects decrypted. */
  async pastRun({ id, bundle }: api.RunInfo): Promise<PastRun> {
    const stored = await store.readWrites(this.db, id, this.cipher);
    const writes = await mapInSlices(
      stored,
      (write) => openWrite(this.secretKey, write) ?? { ...withoutStates(write), isSealed: true },
    );
    const isOthersCreation = async (uid: string) => {
      for await (const write of this.writesTo(uid))
        if (!write.before && write.run !== id) return true;
      return false;
    };
    const formerUids = formerUidsIn(this.db, this.secretKey);
    return { bundle, writes, isOthersCreation, formerUids };
  }

  /** The run whose manifest a bundle should match. None if its request can no longer be decrypted. */
  async lastApplyOf(cluster: string, bundle: api.BundleRef) {
    await this.catchUp();
    const last = await store.lastApplyOf(this.db, cluster, bundle);
    const { request, state } = (last && (await this.kept(last.id))) ?? {};
    // A rollback has no manifest but the content that it restored.
    const restored = state &&
      !request && {
        manifest: await manifestOfObjects(state.content.objects),
        bundle: bundle.name,
        fieldManager: state.next.fieldManager,
      };
    const applied: api.PlanRequest | undefined = restored || request;
    return last && applied && { run: last, request: applied, state };
  }

  /** What is kept encrypted of a run in a bundle. Undefined if that cannot be decrypted. */
  async kept(id: string): Promise<KeptRun | undefined> {
    return openKept(this.secretKey, id, await store.readKept(this.db, id, this.cipher));
  }

  /** Oldest first. */
  runsOfBundle(cluster: string, bundle: api.BundleRef): Promise<store.BundleRun[]> {
    return store.listBundleRuns(this.db, cluster, bundle, parentRef(bundle).name);
  }

  /** Which run set each field of this live object. */
  async fieldRuns(live: JsonObject): Promise<api.FieldRuns> {
    const uid = stringAt(live, 'metadata', 'uid') ?? '';
    const fields = await traceFields(live, this.writesTo(uid));
    const ids = [...new Set(fields.map(({ run }) => run))];
    const runs = await Promise.all(ids.map((id) => store.findRun(this.db, id)));
    return { uid, fields, runs: runs.filter((run) => run !== undefined) };
  }

  /** By step id: the later run that last wrote the same object. */
  laterChanges(run: api.RunInfo): Promise<Map<string, store.LaterChange>> {
    return store.laterChanges(this.db, run);
  }

  recordRollout(id: string, rollout: api.Rollout): Promise<void> {
    return store.recordRollout(this.db, id, rollout);
  }

  async requestCancel(id: string, user: string): Promise<void> {
    await store.requestCancel(this.db, id, user).catch((error: unknown) => {
      throw historyError('History cannot be written', error);
    });
  }

  /** Stores a new run. `release` the recorder when the run has ended. */
  async begin(
    { whole, state, ...header }: RunHeader,
    start: api.StartEvent,
    onCancel: (user: string) => void,
  ) {
    const { db, secretKey, worker } = this;
    if (secretKey === NO_KEY) throw new HistoryError(`Nothing was applied. ${KEY_MISSING}`);
    const overview = new RunTotals(start).overview();
    const startedAt = new Date().toISOString();
    const kept = await markKept({ request: whole, state }, header.files ?? []);
    const run = { ...header, kept, startedAt, overview, worker, steps: start.steps };
    const first = { type: 'event' as const, position: 0, body: stringifyJson(start) };
    await store.createRun(db, run, first, this.cipher).catch((error: unknown) => {
      throw historyError('Nothing was applied, because history cannot be written', error);
    });
    this.ownRuns.add(run.id);
    const recorder = new Recorder({ db, secretKey, run: run.id, start, onCancel });
    const release = async () => {
      await recorder.close().finally(() => this.ownRuns.delete(run.id));
      await this.packer.packOwn(run.id);
      this.packer.packOthers();
    };
    return { recorder, release };
  }

  /** Deletes the finished runs that are past either limit, and says how many. */
  async expire({ retentionDays, maxRuns }: Retention): Promise<number> {
    await this.catchUp();
    if (retentionDays === undefined && maxRuns === undefined) return 0;
    const before = retentionDays && new Date(Date.now() - retentionDays * DAY_MS).toISOString();
    if (before) await store.deleteOldChangeRequests(this.db, before);
    const count = await store.deleteOldRuns(this.db, {
      before: before || undefined,
      keep: maxRuns,
    });
    // Also after none, since a process may have stopped between deleting runs and this.
    await store.deleteUnusedContents(this.db, this.cipher);
    await store.freeSpace(this.db);
    return count;
  }

  /** Waits for earlier runs to be packed. A process that is killed meanwhile loses nothing. */
  async close(): Promise<void> {
    await this.packer.finish();
    await this.db.destroy();
  }

  private async *writesTo(uid: string) {
    for await (const write of store.writesTo(this.db, uid, this.cipher)) {
      const opened = openWrite(this.secretKey, write);
      if (!opened) return;
      yield { ...opened, run: write.run };
    }
  }

  /** Before a read, closes the runs of dead processes and masks what earlier releases stored. */
  private async catchUp(): Promise<void> {
    for (const run of await store.listOpenRuns(this.db)) {
      if (this.ownRuns.has(run.id) || !isAbandoned(run, this.worker)) continue;
      try {
        const closed = await closeInterrupted(this.db, this.secretKey, run);
        if (closed) this.log?.warn({ run: run.id }, 'run was interrupted');
      } catch (error) {
        throw historyError(`Cannot close the interrupted run ${run.id}`, error);
      }
    }
    await this.plaintextRecords.protect();
    this.packer.packOthers();
  }
}
