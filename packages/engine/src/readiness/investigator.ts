import { setTimeout as sleep } from 'node:timers/promises';
import type { JsonObject } from '@fieldwork/json';
import type { Reader } from '@fieldwork/kube';
import pLimit from 'p-limit';
import { gatherEvidence, type Evidence } from './evidence.ts';

/** How long a failure, or the end of the wait, may be held back to read Events. */
const URGENT_MS = 10_000;
const REST_MS = 100;
/** When more than this fail together, further Events would tell nothing new. */
const MOST_QUEUED = 100;

/** Paces the reading of Events, since each list of them scans all of a namespace's. */
export class Investigator {
  private readonly client: Reader;
  private readonly signal: AbortSignal;
  private readonly routine = pLimit(1);
  private readonly urgent = pLimit(4);

  constructor(client: Reader, signal: AbortSignal) {
    this.client = client;
    this.signal = signal;
  }

  /** Undefined if the object has moved on by the time that its turn comes. */
  inTurn(object: JsonObject, isWanted: () => boolean): Promise<Evidence | undefined> {
    return this.routine(async () => {
      if (!isWanted()) return undefined;
      await sleep(REST_MS);
      return this.gather(object, this.signal);
    });
  }

  /** Undefined if there was no time or room for it. */
  async atOnce(object: JsonObject): Promise<Evidence | undefined> {
    if (this.urgent.pendingCount >= MOST_QUEUED) return undefined;
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), URGENT_MS);
    try {
      return await this.urgent(() =>
        this.gather(object, AbortSignal.any([late.signal, this.signal])),
      );
    } finally {
      clearTimeout(timer);
    }
  }

  private async gather(object: JsonObject, signal: AbortSignal): Promise<Evidence | undefined> {
    if (signal.aborted) return undefined;
    const evidence = await gatherEvidence(this.client, object, signal);
    return signal.aborted && evidence.events.length === 0 ? undefined : evidence;
  }
}
