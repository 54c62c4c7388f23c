import type { ObjectRef } from './common.ts';

export const DEFAULT_FIELD_MANAGER = 'fieldwork';

/** Empty for the core group. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(apiVersion.indexOf('/'), 0));
}

/** As kubectl prints it: `deployment.apps/web`. */
export function kubectlName({ apiVersion, kind, name }: ObjectRef): string {
  const group = groupOf(apiVersion);
  return `${kind.toLowerCase()}${group && `.${group}`}/${name}`;
}

/** One object's identity, the same in every API version: `shop/deployment.apps/web`. */
export function objectId(ref: ObjectRef): string {
  return ref.namespace ? `${ref.namespace}/${kubectlName(ref)}` : kubectlName(ref);
}
