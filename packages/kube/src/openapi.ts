import { isObject, objectAt, stringAt, type JsonObject } from '@fieldwork/json';
import { readBody } from './answer.ts';
import { query } from './encode.ts';
import type { Session } from './session.ts';
import { Shared } from './shared.ts';
import type { SchemaDocument } from './types.ts';

const INDEX_MAX_AGE_MS = 10_000;

type SharedDocument = Shared<SchemaDocument | undefined>;

/** By path. They are large, so identities share one copy of those that each may read. */
export type KnownDocuments = Map<string, SchemaDocument>;

export class OpenApi {
  readonly #known: KnownDocuments;
  readonly #index = new Shared(loadIndex, INDEX_MAX_AGE_MS);
  readonly #documents = new Map<string, { hash: string; document: SharedDocument }>();

  constructor(known: KnownDocuments) {
    this.#known = known;
  }

  async schemas(session: Session, apiVersion: string, signal?: AbortSignal) {
    const askedAt = performance.now();
    const path = `${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}`;
    const read = (index: JsonObject) => this.#document(index, path)?.recent(session, signal);
    const document = await read(await this.#index.recent(session, signal));
    return document ?? read(await this.#index.since(askedAt, session, signal));
  }

  #document(index: JsonObject, path: string): SharedDocument | undefined {
    // Only the hash is taken from the address, which may or may not have a gateway's prefix.
    const address = stringAt(index, path, 'serverRelativeURL');
    if (address === undefined) return undefined;
    const hash = hashOf(address);
    const cached = this.#documents.get(path);
    if (cached?.hash === hash) return cached.document;
    const maxAge = hash ? Infinity : INDEX_MAX_AGE_MS;
    const document = new Shared(
      (session) => loadDocument(session, path, hash, this.#known),
      maxAge,
    );
    this.#documents.set(path, { hash, document });
    return document;
  }
}

function hashOf(address: string): string {
  return new URLSearchParams(address.split('?')[1]).get('hash') ?? '';
}

async function loadIndex(session: Session): Promise<JsonObject> {
  const answer = await session.sendShared({ method: 'GET', path: '/openapi/v3' });
  if (answer.status === 404) return {};
  const index = readBody(answer, ({ paths }) => isObject(paths));
  return objectAt(index, 'paths') ?? {};
}

async function loadDocument(
  session: Session,
  path: string,
  listedHash: string,
  known: KnownDocuments,
) {
  const copy = known.get(path);
  const fetch = (hash: string) =>
    session.sendShared({
      method: 'GET',
      path: `/openapi/v3/${path}${query({ hash })}`,
      // The server checks the caller's rights before it answers "not modified".
      headers: copy?.hash === hash ? { 'if-none-match': `"${hash}"` } : {},
    });
  let hash = listedHash;
  let answer = await fetch(hash);
  if (answer.status === 301) {
    // The schemas changed after the index was read, and the redirect names their new hash.
    hash = hashOf(answer.headers.location ?? '');
    answer = await fetch(hash);
  }
  if (answer.status === 404) return undefined;
  if (answer.status === 304 && copy) return copy;
  const body = readBody(answer, ({ openapi }) => typeof openapi === 'string');
  const document = { hash, schemas: objectAt(body, 'components', 'schemas') ?? {} };
  if (/^\w+$/.test(hash)) known.set(path, document);
  return document;
}
