import { ConnectionError } from './errors.ts';

const FAILURES_IN_A_ROW = 16;
const PAUSE_MS = 2000;

/**
 * Fails one client's requests at once while its cluster answers none. Otherwise a plan of thousands
 * of objects would wait out a timeout for each.
 */
export class Outage {
  #failures = 0;
  #last: { error: ConnectionError; at: number } | undefined;

  async guard<Reply>(send: () => Promise<Reply>): Promise<Reply> {
    const last = this.#last;
    if (last && this.#failures >= FAILURES_IN_A_ROW && performance.now() < last.at + PAUSE_MS) {
      const message = `Not tried, because the last ${FAILURES_IN_A_ROW} requests got no answer. ${last.error.message}`;
      throw new ConnectionError(message, { sent: false });
    }
    try {
      const reply = await send();
      this.#failures = 0;
      return reply;
    } catch (error) {
      if (error instanceof ConnectionError) {
        this.#failures++;
        this.#last = { error, at: performance.now() };
      }
      throw error;
    }
  }
}
