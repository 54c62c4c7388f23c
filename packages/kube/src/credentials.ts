import { ConnectionError } from './errors.ts';

/** Keeps a queue of requests from running a failing plugin once each. */
const RENEWAL_PAUSE_MS = 2000;
/** How long a token or certificate read from a file is used before the file is read again. */
export const FILE_AGE_MS = 60_000;

export interface Credential {
  authorization?: string;
  cert?: string;
  key?: string;
  expiresAt: number;
}

/** The signal aborts when the cluster is closed. */
export type CredentialSource = (closed: AbortSignal) => Promise<Credential>;

export function isSameCredential(a: Credential, b: Credential): boolean {
  return a.authorization === b.authorization && a.cert === b.cert;
}

/** Fetches a credential once for all who wait, and again when it expires or is refused. */
export class Credentials {
  readonly #fetch: () => Promise<Credential>;
  #current: Credential | undefined;
  #pending: Promise<Credential> | undefined;
  #failure: { error: ConnectionError; until: number } | undefined;
  #nextRenewal = 0;

  constructor(fetch: () => Promise<Credential>) {
    this.#fetch = fetch;
  }

  get(): Credential | Promise<Credential> {
    if (this.#current && Date.now() < this.#current.expiresAt) return this.#current;
    if (this.#failure && Date.now() < this.#failure.until) throw this.#failure.error;
    return (this.#pending ??= this.#renew().finally(() => (this.#pending = undefined)));
  }

  accepted(credential: Credential): void {
    if (credential === this.#current) this.#nextRenewal = 0;
  }

  refused(credential: Credential): void {
    if (credential !== this.#current || Date.now() < this.#nextRenewal) return;
    this.#current = undefined;
    this.#nextRenewal = Infinity;
  }

  async #renew(): Promise<Credential> {
    try {
      const credential = await this.#fetch();
      const resumeAt = Date.now() + RENEWAL_PAUSE_MS;
      if (this.#nextRenewal > 0) this.#nextRenewal = resumeAt;
      // One that is born expired means that the clocks differ: let the server judge it.
      const expiresAt = credential.expiresAt > Date.now() ? credential.expiresAt : resumeAt;
      return (this.#current = { ...credential, expiresAt });
    } catch (cause) {
      const message = cause instanceof Error ? cause.message : String(cause);
      const error = new ConnectionError(`No credential for the cluster. ${message}`, {
        sent: false,
      });
      this.#failure = { error, until: Date.now() + RENEWAL_PAUSE_MS };
      throw error;
    }
  }
}
