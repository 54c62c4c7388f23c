import type { Kind, KindList, SchemaDocument } from '@fieldwork/api';
import { schemaFromDocument } from '@fieldwork/manifest/schema';
import { clusterPath, getJson } from '../../api/client.ts';
import type { Catalog } from './catalog.ts';

const FRESH_MS = 15_000;
const TIMEOUT_MS = 20_000;

interface Entry {
  asked: number;
  answer: Promise<unknown>;
}

/** Loads a group version's schemas when a kind of it is first needed. */
export class ClusterCatalog implements Catalog {
  readonly #cluster: string;
  readonly #entries = new Map<string, Entry>();
  readonly #documents = new Map<string, SchemaDocument>();

  constructor(cluster: string) {
    this.#cluster = cluster;
  }

  async kinds(): Promise<Kind[]> {
    const list = await this.#load<KindList>(clusterPath(this.#cluster, 'kinds'), (kinds) => ({
      kinds: kinds.kinds.filter(({ verbs }) => verbs.includes('patch')),
    }));
    return list?.kinds ?? [];
  }

  async schema(apiVersion: string, kind: string) {
    // Every half-typed apiVersion would otherwise be a request.
    if (!(await this.kinds()).some((each) => each.apiVersion === apiVersion)) return undefined;
    const path = clusterPath(this.#cluster, 'schemas', { apiVersion });
    const document = await this.#load<SchemaDocument>(path, (loaded) => {
      // The same hash keeps the same object, and with it all that was worked out from it.
      const known = this.#documents.get(apiVersion);
      if (known?.hash === loaded.hash) return known;
      this.#documents.set(apiVersion, loaded);
      return loaded;
    });
    return document && schemaFromDocument(document.schemas, apiVersion, kind);
  }

  /** A failure gives the last good answer: the plan is what reports a cluster in trouble. */
  #load<T>(path: string, adopt: (loaded: T) => T): Promise<T | undefined> {
    let entry = this.#entries.get(path);
    if (!entry || Date.now() - entry.asked > FRESH_MS) {
      const previous = entry?.answer;
      const signal = AbortSignal.timeout(TIMEOUT_MS);
      const answer = getJson<T>(path, { signal }).then(adopt, () => previous);
      entry = { asked: Date.now(), answer };
      this.#entries.set(path, entry);
    }
    return entry.answer as Promise<T | undefined>;
  }
}
