import type { Kind } from '@fieldwork/api';
import { listAt, stringAt, valueAt } from '@fieldwork/json';
import type { ManifestObject } from '@fieldwork/manifest';
import { schemaFromCrd, type KindSchema } from '@fieldwork/manifest/schema';

export type KindChoice = Pick<
  Kind,
  'apiVersion' | 'kind' | 'shortNames' | 'namespaced' | 'preferred'
>;

/** The kinds that can be written, and their schemas. What cannot be loaded is simply absent. */
export interface Catalog {
  kinds(): Promise<KindChoice[]>;
  schema(apiVersion: string, kind: string): Promise<KindSchema | undefined>;
}

const idOf = (apiVersion: string, kind: string) => `${apiVersion} ${kind}`;

/** A CRD in the text wins over the cluster's, since it is applied first. */
export function withDefinitions(cluster: Catalog, objects: ManifestObject[]): Catalog {
  const defined = new Map(
    objects.flatMap(definedKinds).map((each) => [idOf(each.apiVersion, each.kind), each]),
  );
  return {
    async kinds() {
      const served = await cluster.kinds();
      return [
        ...[...defined.values()].map(({ schema: _schema, ...choice }) => choice),
        ...served.filter(({ apiVersion, kind }) => !defined.has(idOf(apiVersion, kind))),
      ];
    },
    async schema(apiVersion, kind) {
      return defined.get(idOf(apiVersion, kind))?.schema ?? cluster.schema(apiVersion, kind);
    },
  };
}

function definedKinds({ kind: ownKind, value }: ManifestObject) {
  const group = stringAt(value, 'spec', 'group');
  const kind = stringAt(value, 'spec', 'names', 'kind');
  if (ownKind !== 'CustomResourceDefinition' || !group || !kind) return [];
  const shortNames = listAt(value, 'spec', 'names', 'shortNames').filter(
    (name) => typeof name === 'string',
  );
  const namespaced = stringAt(value, 'spec', 'scope') !== 'Cluster';
  return listAt(value, 'spec', 'versions').flatMap((version) => {
    const name = stringAt(version, 'name');
    if (!name || valueAt(version, ['served']) === false) return [];
    const preferred = valueAt(version, ['storage']) === true;
    const schema = schemaFromCrd(value, name);
    return [{ apiVersion: `${group}/${name}`, kind, shortNames, namespaced, preferred, schema }];
  });
}
