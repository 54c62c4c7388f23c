import { child, listAt, stringAt, type JsonObject } from '@fieldwork/json';
import { readBody, stringsAt } from './answer.ts';
import { aggregatedVersions, Catalog, type ServedVersion } from './catalog.ts';
import { groupVersionPath } from './encode.ts';
import type { Session } from './session.ts';
import { Shared } from './shared.ts';
import type { Resource } from './types.ts';
import { unknownKind } from './unknownKind.ts';

const MAX_AGE_MS = 10_000;
const AGGREGATED = 'APIGroupDiscoveryList';
const ACCEPT = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=${AGGREGATED},`)
  .join('')
  .concat('application/json');

interface Root {
  etag?: string;
  versions: ServedVersion[];
}

interface Snapshot {
  core: Root;
  groups: Root;
  catalog: Catalog;
}

export class Discovery {
  readonly #snapshot = new Shared(loadSnapshot, MAX_AGE_MS);

  async resources(session: Session, fresh?: boolean, signal?: AbortSignal): Promise<Resource[]> {
    const { catalog } = await (fresh
      ? this.#snapshot.since(performance.now(), session, signal)
      : this.#snapshot.recent(session, signal));
    return [...catalog.resources];
  }

  async resolve(session: Session, apiVersion: string, kind: string, signal?: AbortSignal) {
    const askedAt = performance.now();
    const cached = (await this.#snapshot.recent(session, signal)).catalog.find(apiVersion, kind);
    if (cached) return cached;
    const { catalog } = await this.#snapshot.since(askedAt, session, signal);
    const found = catalog.find(apiVersion, kind);
    if (found) return found;
    throw unknownKind(catalog, apiVersion, kind);
  }
}

async function loadSnapshot(session: Session, previous?: Snapshot): Promise<Snapshot> {
  const [core, groups] = await Promise.all([
    loadRoot(session, '/api', previous?.core),
    loadRoot(session, '/apis', previous?.groups),
  ]);
  if (core === previous?.core && groups === previous.groups) return previous;
  return { core, groups, catalog: new Catalog([...core.versions, ...groups.versions]) };
}

async function loadRoot(session: Session, path: string, previous?: Root): Promise<Root> {
  const answer = await session.sendShared({
    method: 'GET',
    path,
    headers: { accept: ACCEPT, ...(previous?.etag && { 'if-none-match': previous.etag }) },
  });
  if (answer.status === 304 && previous) return previous;
  const body = readBody(answer, (document) =>
    [AGGREGATED, 'APIVersions', 'APIGroupList'].includes(stringAt(document, 'kind') ?? ''),
  );
  if (body.kind === AGGREGATED) {
    return { etag: answer.headers.etag, versions: aggregatedVersions(body) };
  }
  // Old servers and some gateways offer only a request for each group version.
  const versions = plainVersions(body).map(([group, version]) =>
    loadPlain(session, group, version),
  );
  return { versions: await Promise.all(versions) };
}

function plainVersions(root: JsonObject): (readonly [group: string, version: string])[] {
  return [
    ...stringsAt(root, 'versions').map((version) => ['', version] as const),
    ...listAt(root, 'groups').flatMap((group) =>
      listAt(group, 'versions').map(
        (version) => [stringAt(group, 'name') ?? '', stringAt(version, 'version') ?? ''] as const,
      ),
    ),
  ];
}

async function loadPlain(session: Session, group: string, version: string): Promise<ServedVersion> {
  const list = await session
    .sendShared({ method: 'GET', path: groupVersionPath(group, version) })
    .then((answer) => readBody(answer, ({ kind }) => kind === 'APIResourceList'))
    .catch(() => undefined);
  const entries = listAt(list, 'resources').map((entry) => {
    const [plural = '', subresource] = (stringAt(entry, 'name') ?? '').split('/');
    return { entry, plural, subresource };
  });
  const kinds = entries
    .filter(({ subresource }) => subresource === undefined)
    .map(({ entry, plural }) => ({
      kind: stringAt(entry, 'kind') ?? '',
      plural,
      namespaced: child(entry, 'namespaced') === true,
      verbs: stringsAt(entry, 'verbs'),
      shortNames: stringsAt(entry, 'shortNames'),
      subresources: entries.flatMap(
        (other) => (other.plural === plural && other.subresource) || [],
      ),
    }));
  return { group, version, available: list !== undefined, kinds };
}
