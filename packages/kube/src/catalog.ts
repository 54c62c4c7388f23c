import { listAt, stringAt, type Json } from '@fieldwork/json';
import { stringsAt } from './answer.ts';
import type { Resource } from './types.ts';

/** One group version, as discovery lists them: a group's preferred version comes first. */
export interface ServedVersion {
  group: string;
  version: string;
  /** False when the aggregated server behind it does not answer. */
  available: boolean;
  kinds: Omit<Resource, 'apiVersion' | 'group' | 'version' | 'preferred'>[];
}

export function apiVersionOf({ group, version }: { group: string; version: string }): string {
  return group ? `${group}/${version}` : version;
}

export class Catalog {
  readonly versions: ServedVersion[];
  readonly resources: Resource[] = [];
  readonly #byVersion = new Map<string, Map<string, Resource>>();

  constructor(versions: ServedVersion[]) {
    this.versions = versions;
    const seen = new Set<string>();
    for (const { group, version, available, kinds } of versions) {
      if (!available) continue;
      const apiVersion = apiVersionOf({ group, version });
      const byKind = new Map<string, Resource>();
      this.#byVersion.set(apiVersion, byKind);
      for (const entry of kinds) {
        if (!entry.kind || byKind.has(entry.kind)) continue;
        const id = `${group}/${entry.kind}`;
        const resource = { apiVersion, group, version, ...entry, preferred: !seen.has(id) };
        seen.add(id);
        byKind.set(entry.kind, resource);
        this.resources.push(resource);
      }
    }
  }

  find(apiVersion: string, kind: string): Resource | undefined {
    return this.#byVersion.get(apiVersion)?.get(kind);
  }
}

/** Reads an APIGroupDiscoveryList. */
export function aggregatedVersions(document: Json): ServedVersion[] {
  return listAt(document, 'items').flatMap((group) =>
    listAt(group, 'versions').map((version) => ({
      group: stringAt(group, 'metadata', 'name') ?? '',
      version: stringAt(version, 'version') ?? '',
      available: stringAt(version, 'freshness') !== 'Stale',
      kinds: listAt(version, 'resources').map((resource) => ({
        kind: stringAt(resource, 'responseKind', 'kind') ?? '',
        plural: stringAt(resource, 'resource') ?? '',
        namespaced: stringAt(resource, 'scope') === 'Namespaced',
        verbs: stringsAt(resource, 'verbs'),
        shortNames: stringsAt(resource, 'shortNames'),
        subresources: listAt(resource, 'subresources').flatMap(
          (subresource) => stringAt(subresource, 'subresource') ?? [],
        ),
      })),
    })),
  );
}
