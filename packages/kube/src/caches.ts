import { createHash } from 'node:crypto';
import { Discovery } from './discovery.ts';
import { OpenApi, type KnownDocuments } from './openapi.ts';
import type { Identity } from './types.ts';

const MAX_IDENTITIES = 200;

export interface Cache {
  discovery: Discovery;
  openApi: OpenApi;
}

/** One cache for each identity, so that nobody is shown what the cluster would refuse them. */
export class Caches {
  /** The least recently used comes first. */
  readonly #byIdentity = new Map<string, Cache>();
  readonly #documents: KnownDocuments = new Map();

  of(identity: Identity | undefined): Cache {
    const key = createHash('sha256')
      .update(JSON.stringify(identity ?? null))
      .digest('base64');
    const cache = this.#byIdentity.get(key) ?? {
      discovery: new Discovery(),
      openApi: new OpenApi(this.#documents),
    };
    this.#byIdentity.delete(key);
    this.#byIdentity.set(key, cache);
    const [oldest = ''] = this.#byIdentity.keys();
    if (this.#byIdentity.size > MAX_IDENTITIES) this.#byIdentity.delete(oldest);
    return cache;
  }
}
