import { onAbort } from './abort.ts';

const SHARED_SLOTS = 32;
/** For clients with nothing in flight, so that one client's hung requests block nobody else. */
const RESERVED_SLOTS = 8;

/** One client's requests. */
export class Lane {
  running = 0;
  readonly waiting: (() => boolean)[] = [];
}

/** Bounds the requests in flight; a free slot goes to the waiting client that holds fewest. */
export class Scheduler {
  #running = 0;
  readonly #waiting = new Set<Lane>();

  /** Resolves once the lane holds a slot, which it must then release. */
  acquire(lane: Lane, signal: AbortSignal | undefined): Promise<void> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const stop = onAbort(signal, () => reject(signal?.reason));
      lane.waiting.push(() => {
        stop();
        resolve();
        return !signal?.aborted;
      });
      this.#waiting.add(lane);
      this.#admit();
    });
  }

  release(lane: Lane): void {
    lane.running--;
    this.#running--;
    this.#admit();
  }

  #admit(): void {
    for (let lane = this.#next(); lane; lane = this.#next()) {
      if (lane.waiting.shift()?.()) {
        lane.running++;
        this.#running++;
      }
      // Moving to the back makes equals take turns.
      this.#waiting.delete(lane);
      if (lane.waiting.length > 0) this.#waiting.add(lane);
    }
  }

  #next(): Lane | undefined {
    let next: Lane | undefined;
    for (const lane of this.#waiting) if (!next || lane.running < next.running) next = lane;
    const limit = SHARED_SLOTS + (next?.running === 0 ? RESERVED_SLOTS : 0);
    return this.#running < limit ? next : undefined;
  }
}
