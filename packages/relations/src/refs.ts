import type { ObjectRef } from '@fieldwork/fields';
import { listAt, stringAt, valueAt, type JsonObject } from '@fieldwork/json';

export const NAMESPACE = 'Namespace';
export const CRD = 'CustomResourceDefinition.apiextensions.k8s.io';
export const CLAIM = 'PersistentVolumeClaim';
export const VOLUME = 'PersistentVolume';

/** A kind's name across versions: `Deployment.apps`, or `Namespace` in the core group. */
export function groupKind({ apiVersion, kind }: Pick<ObjectRef, 'apiVersion' | 'kind'>): string {
  const slash = apiVersion.indexOf('/');
  return slash > 0 ? `${kind}.${apiVersion.slice(0, slash)}` : kind;
}

/** The same for one object in every API version, for use as a map key. */
export const keyOf = (ref: ObjectRef): string =>
  `${groupKind(ref)}/${ref.namespace ?? ''}/${ref.name}`;

export function refOf(object: JsonObject): ObjectRef {
  const apiVersion = stringAt(object, 'apiVersion') ?? '';
  const kind = stringAt(object, 'kind') ?? '';
  const namespace = stringAt(object, 'metadata', 'namespace');
  const name = stringAt(object, 'metadata', 'name') ?? '';
  return namespace ? { apiVersion, kind, namespace, name } : { apiVersion, kind, name };
}

export const uidOf = (object: JsonObject | undefined) => stringAt(object, 'metadata', 'uid');

export const isTerminating = (object: JsonObject | undefined): boolean =>
  stringAt(object, 'metadata', 'deletionTimestamp') !== undefined;

/** Whether an object is inside this Namespace, or an instance of this CRD. */
export function isInside(ref: ObjectRef, container: JsonObject): boolean {
  const outer = refOf(container);
  if (groupKind(outer) === NAMESPACE) return ref.namespace === outer.name;
  const [kind, group] = [
    stringAt(container, 'spec', 'names', 'kind'),
    stringAt(container, 'spec', 'group'),
  ];
  return groupKind(outer) === CRD && groupKind(ref) === `${kind}.${group}`;
}

/** One of an object's `metadata.ownerReferences`. */
export interface OwnerReference extends Omit<ObjectRef, 'namespace'> {
  uid: string;
  isController: boolean;
}

export function ownerReferencesOf(object: JsonObject | undefined): OwnerReference[] {
  return listAt(object, 'metadata', 'ownerReferences').map((reference) => ({
    apiVersion: stringAt(reference, 'apiVersion') ?? '',
    kind: stringAt(reference, 'kind') ?? '',
    name: stringAt(reference, 'name') ?? '',
    uid: stringAt(reference, 'uid') ?? '',
    isController: valueAt(reference, ['controller']) === true,
  }));
}
