import { ProblemError } from '@fieldwork/api';
import { RENDER_DEFAULTS } from '@fieldwork/sources';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { z } from 'zod';
import { section } from './settings.ts';

export const MEBIBYTE = 1024 * 1024;
/** Outside team mode, every tab and script that holds the token is the same caller. */
const DEFAULTS = {
  requestsPerMinute: 6000,
  concurrentRequests: 64,
  concurrentWatches: 64,
  concurrentFightWatches: 4,
  heldMiB: 160,
};
/** Bodies up to this size do not count towards heldMiB, so large requests never block small ones. */
const SMALL_BODY = MEBIBYTE / 2;
const RETRY_SECONDS = 2;

const limitSetting = (usual: number, description: string, range = z.int().min(1)) =>
  range.optional().meta({ default: usual, description });

export const limitsSection = section({
  requestsPerMinute: limitSetting(DEFAULTS.requestsPerMinute, "One caller's API requests."),
  concurrentRequests: limitSetting(
    DEFAULTS.concurrentRequests,
    "One caller's plans, runs and other requests with a body.",
  ),
  concurrentWatches: limitSetting(
    DEFAULTS.concurrentWatches,
    "One caller's watches, such as of open objects.",
  ),
  concurrentFightWatches: limitSetting(
    DEFAULTS.concurrentFightWatches,
    "One caller's watches for fights.",
  ),
  heldMiB: limitSetting(
    DEFAULTS.heldMiB,
    'All bodies over 512 KiB at once. One caller may hold half.',
    z.int().min(2),
  ),
  renderSeconds: limitSetting(
    RENDER_DEFAULTS.renderSeconds,
    'One run of `helm` or `kustomize`, or reading an overlay.',
    z.int().min(1).max(3600),
  ),
  renderMiB: limitSetting(
    RENDER_DEFAULTS.renderMiB,
    'Its memory, on Linux.',
    z.int().min(256).max(65_536),
  ),
  concurrentRenders: limitSetting(
    RENDER_DEFAULTS.concurrentRenders,
    'Such runs at once, for all callers.',
  ),
});

/** A refusal that is temporary, so that the caller may try again. */
export class Busy extends ProblemError {
  readonly retryAfterSeconds: number;

  constructor(status: 429 | 503, detail: string, retryAfterSeconds = RETRY_SECONDS) {
    const code = status === 429 ? 'too-many-requests' : 'server-busy';
    super(status, code, `${detail} Try again in ${retryAfterSeconds} s.`);
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

/** One request's share of the limits, which it holds until it calls `leave`. */
export interface RequestSlot {
  /** Throws unless a body of this size would fit now. */
  expect(bytes: number): void;
  /** Counts the body as this large, or throws. */
  hold(bytes: number): void;
  leave(): void;
}

/** Limits what each caller may ask of this process. Each replica keeps its own counts. */
export class Limits {
  readonly #settings: typeof DEFAULTS;
  readonly #rate: RateLimiterMemory;
  readonly #callers = new Map<string, { requests: number; bytes: number }>();
  readonly #watches = new Map<string, number>();
  #bytes = 0;

  constructor(settings: z.infer<typeof limitsSection> = {}) {
    this.#settings = { ...DEFAULTS, ...settings };
    this.#rate = new RateLimiterMemory({ points: this.#settings.requestsPerMinute, duration: 60 });
  }

  async count(user: string): Promise<void> {
    await this.#rate.consume(user).catch(({ msBeforeNext }: { msBeforeNext: number }) => {
      const limit = `${this.#settings.requestsPerMinute} requests a minute (limits.requestsPerMinute)`;
      throw new Busy(429, `You are over the limit of ${limit}.`, Math.ceil(msBeforeNext / 1000));
    });
  }

  /**
   * Counts a watch until the result is called. Those for fights are counted apart, since each holds
   * a connection to the cluster for every kind.
   */
  watch(user: string, isForFights: boolean): () => void {
    const setting = isForFights ? 'concurrentFightWatches' : 'concurrentWatches';
    const key = `${setting} ${user}`;
    const held = () => this.#watches.get(key) ?? 0;
    if (held() >= this.#settings[setting]) {
      const limit = `${held()} watches${isForFights ? ' for fights' : ''} at once (limits.${setting})`;
      throw new Busy(429, `You are at the limit of ${limit}. Close one.`);
    }
    this.#watches.set(key, held() + 1);
    return () => {
      if (held() > 1) this.#watches.set(key, held() - 1);
      else this.#watches.delete(key);
    };
  }

  enter(user: string): RequestSlot {
    const { concurrentRequests } = this.#settings;
    const caller = this.#callers.get(user) ?? { requests: 0, bytes: 0 };
    if (caller.requests === concurrentRequests) {
      const limit = `${concurrentRequests} plans and runs at once (limits.concurrentRequests)`;
      throw new Busy(429, `You are at the limit of ${limit}.`);
    }
    caller.requests++;
    this.#callers.set(user, caller);

    let held = 0;
    const resize = (bytes: number) => {
      caller.bytes += bytes - held;
      this.#bytes += bytes - held;
      held = bytes;
    };
    const expect = (bytes: number) => this.#refuse(bytes, caller.bytes - held, this.#bytes - held);
    return {
      expect,
      hold(bytes) {
        expect(bytes);
        if (bytes > SMALL_BODY) resize(bytes);
      },
      leave: () => {
        resize(0);
        if (--caller.requests === 0) this.#callers.delete(user);
      },
    };
  }

  #refuse(bytes: number, heldByCaller: number, heldByAll: number): void {
    if (bytes <= SMALL_BODY) return;
    const { heldMiB } = this.#settings;
    const share = (heldMiB * MEBIBYTE) / 2;
    const yours = `${heldMiB / 2} MiB of one person's requests at once (half of limits.heldMiB)`;
    if (bytes > share) {
      throw new ProblemError(
        413,
        'limit-exceeded',
        `The server holds ${yours}. Apply it in parts.`,
      );
    }
    if (heldByCaller + bytes > share) throw new Busy(429, `The server holds at most ${yours}.`);
    if (heldByAll + bytes > heldMiB * MEBIBYTE) {
      const limit = `${heldMiB} MiB of large requests at once (limits.heldMiB)`;
      throw new Busy(503, `The server is at its limit of ${limit}.`);
    }
  }
}
