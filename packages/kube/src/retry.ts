import type { Answer } from './answer.ts';
import { ConnectionError } from './errors.ts';
import { isTransient, type Request } from './exchange.ts';

const FAULT_DELAYS_MS = [50, 250, 750];
const THROTTLE_RETRIES = 8;
const GATEWAY_FAULTS = new Set([502, 503, 504]);

/** Says how long to wait before sending one request again, or undefined to give up. */
export class Retries {
  readonly #request: Request;
  readonly #deadline: number;
  #faults = 0;
  #throttles = 0;

  constructor(request: Request, withinMs: number) {
    this.#request = request;
    this.#deadline = performance.now() + withinMs;
  }

  afterError(error: unknown): number | undefined {
    if (!(error instanceof ConnectionError) || !isTransient(error)) return undefined;
    if (error.sent && this.#request.writes) return undefined;
    return this.#inTime(FAULT_DELAYS_MS[this.#faults++]);
  }

  afterAnswer(answer: Answer): number | undefined {
    // A 429 is given before any work is done, so even a write may be sent again.
    if (answer.status === 429) {
      if (this.#throttles === THROTTLE_RETRIES) return undefined;
      const backoff = Math.min(100 * 2 ** this.#throttles++, 2000);
      return this.#inTime((retryAfterMs(answer) ?? backoff) + Math.random() * 100);
    }
    if (!GATEWAY_FAULTS.has(answer.status) || this.#request.writes) return undefined;
    const delay = FAULT_DELAYS_MS[this.#faults++];
    return this.#inTime(delay && Math.max(delay, retryAfterMs(answer) ?? 0));
  }

  #inTime(delay: number | undefined): number | undefined {
    return delay !== undefined && performance.now() + delay < this.#deadline ? delay : undefined;
  }
}

function retryAfterMs({ headers }: Answer): number | undefined {
  const value = headers['retry-after'] ?? '';
  const delay = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return delay >= 0 ? delay : undefined;
}
