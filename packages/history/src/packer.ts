import { parseJson, type JsonObject } from '@fieldwork/json';
import * as store from '@fieldwork/store';
import type { Log } from './errors.ts';
import { markKept, openWhole } from './keptRuns.ts';
import { fitsHistory } from './keys.ts';
import { markStates } from './marking.ts';
import { isAbandoned } from './recovery.ts';
import { cipherOf, isSealed, sealLabels, tryUnseal } from './seal.ts';

/** After a failure, such as a full disk, the runs that others left are not tried again for this long. */
const PAUSE_MS = 600_000;

export interface PackingOptions {
  log?: Log;
  /** Leaves the runs of others unpacked, and so never keeps the process waiting for them. */
  packsOnlyOwnRuns?: boolean;
  /** Once it is aborted, the runs that are left wait for another process. */
  stopping?: AbortSignal;
  /** Called before the records of an earlier release are rewritten, which can take long. */
  onUpgrade?: () => void;
}

function unsealerOf(key: Uint8Array): store.Unsealer {
  return {
    cipher: cipherOf(key),
    *openState(write, part) {
      const stored = (part === 'intent' ? write.stateBefore : write.stateAfter) ?? '';
      const text = isSealed(stored) && tryUnseal(key, sealLabels.write(write, part), stored);
      return text ? yield* markStates(parseJson(text) as Record<string, JsonObject>) : undefined;
    },
    async openKept(run, sealed, files) {
      const kept = openWhole(key, run, sealed);
      return kept && markKept(kept, files);
    },
  };
}

/** Packs runs that have ended. A run reads the same either way, so a failure is only logged. */
export class Packer {
  private readonly db: store.Database;
  private readonly key: Uint8Array;
  private readonly worker: store.Worker;
  private readonly options: PackingOptions;
  private working: Promise<void> | undefined;
  private pausedUntil = 0;

  constructor(db: store.Database, key: Uint8Array, worker: store.Worker, options: PackingOptions) {
    this.db = db;
    this.key = key;
    this.worker = worker;
    this.options = options;
  }

  async packOwn(run: string): Promise<void> {
    try {
      if (await store.packRun(this.db, run, unsealerOf(this.key))) await store.freeSpace(this.db);
    } catch (error) {
      this.options.log?.warn({ run, error }, 'the run could not be packed');
    }
  }

  /** Starts on the runs of earlier releases and of dead processes, unless that is under way. */
  packOthers(): void {
    if (this.options.packsOnlyOwnRuns || Date.now() < this.pausedUntil) return;
    this.working ??= this.packAll()
      .catch((error: unknown) => this.pause(error))
      .finally(() => (this.working = undefined));
  }

  async finish(): Promise<void> {
    await this.working;
  }

  private pause(error: unknown, run?: string): void {
    this.pausedUntil = Date.now() + PAUSE_MS;
    this.options.log?.warn({ run, error }, 'earlier runs could not be packed');
  }

  private async packAll(): Promise<void> {
    const { db, key } = this;
    const runs = (await store.listPackable(db)).filter((run) => isAbandoned(run, this.worker));
    // Under a wrong key, what is encrypted could never be shared or compressed.
    if (runs.length === 0 || !(await fitsHistory(db, key))) return;
    // Interrupted runs are few and quick to pack. An earlier release may have left many others.
    if (runs.some(({ status }) => status !== 'interrupted')) this.options.onUpgrade?.();
    for (const { id } of runs) {
      if (this.options.stopping?.aborted) return;
      await store.packRun(db, id, unsealerOf(key)).catch((error: unknown) => this.pause(error, id));
    }
    await store.freeSpace(db, { isAfterMany: true });
    this.options.log?.info({ runs: runs.length }, 'earlier runs packed');
  }
}
