import { listAt, objectAt, stringAt, valueAt, type JsonObject } from '@fieldwork/json';
import type { Resource } from '@fieldwork/kube';

/** The kinds that a CRD serves, as discovery will describe them. */
export function resourcesOf(crd: JsonObject): Resource[] {
  const group = stringAt(crd, 'spec', 'group');
  const kind = stringAt(crd, 'spec', 'names', 'kind');
  const plural = stringAt(crd, 'spec', 'names', 'plural');
  if (!group || !kind || !plural) return [];
  return listAt(crd, 'spec', 'versions')
    .filter((entry) => valueAt(entry, ['served']) === true)
    .map((entry) => {
      const version = stringAt(entry, 'name') ?? '';
      return {
        apiVersion: `${group}/${version}`,
        group,
        version,
        kind,
        plural,
        namespaced: stringAt(crd, 'spec', 'scope') === 'Namespaced',
        verbs: [],
        shortNames: [],
        subresources: Object.keys(objectAt(entry, 'subresources') ?? {}),
        preferred: valueAt(entry, ['storage']) === true,
      };
    });
}
