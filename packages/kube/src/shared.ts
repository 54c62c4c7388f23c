import { setImmediate } from 'node:timers/promises';
import { unlessAborted } from './abort.ts';
import { ApiError } from './errors.ts';
import type { Session } from './session.ts';

type Load<T> = (session: Session, previous: T | undefined) => Promise<T>;

interface Flight<T> {
  session: Session;
  value: Promise<T>;
}

/** Answers that may be about who asked rather than about the cluster. */
const PERSONAL_REFUSALS = new Set([401, 403, 429]);

/** A value that is the same for every user, loaded for all by whichever client needs it first. */
export class Shared<T> {
  readonly #load: Load<T>;
  readonly #maxAgeMs: number;
  #latest: { value: T; startedAt: number } | undefined;
  #running: Flight<T> | undefined;
  #upcoming: Flight<T> | undefined;

  constructor(load: Load<T>, maxAgeMs: number) {
    this.#load = load;
    this.#maxAgeMs = maxAgeMs;
  }

  /** The value, no older than the maximum age. */
  async recent(session: Session, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    const latest = this.#latest;
    if (latest && performance.now() - latest.startedAt < this.#maxAgeMs) return latest.value;
    return this.#join(this.#running ?? this.#schedule(session), session, signal);
  }

  /** The value from a load begun after `moment`, a `performance.now()`. */
  async since(moment: number, session: Session, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    if (this.#latest && this.#latest.startedAt > moment) return this.#latest.value;
    return this.#join(this.#schedule(session), session, signal);
  }

  async #join(flight: Flight<T>, session: Session, signal?: AbortSignal): Promise<T> {
    try {
      return await unlessAborted(flight.value, signal);
    } catch (error) {
      const personal = error instanceof ApiError && PERSONAL_REFUSALS.has(error.status);
      if (!personal || flight.session === session) throw error;
      return this.#join(this.#schedule(session), session, signal);
    }
  }

  /** Everyone who asks before the next load leaves shares it. */
  #schedule(session: Session): Flight<T> {
    return (this.#upcoming ??= { session, value: this.#fly(session) });
  }

  async #fly(session: Session): Promise<T> {
    await this.#running?.value.catch(() => {});
    await setImmediate();
    this.#running = this.#upcoming;
    this.#upcoming = undefined;
    const startedAt = performance.now();
    try {
      const value = await this.#load(session, this.#latest?.value);
      this.#latest = { value, startedAt };
      return value;
    } finally {
      this.#running = undefined;
    }
  }
}
