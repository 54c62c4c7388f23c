import { LAST_APPLIED, SERVER_METADATA } from '@fieldwork/fields';
import { isObject, listAt, objectAt, stringAt, valueAt, withoutValue } from '@fieldwork/json';
import type { Json, JsonObject, JsonPath } from '@fieldwork/json';

const metadata = (...fields: string[]) => fields.map((field) => ['metadata', field]);
const annotations = (...keys: string[]) => keys.map((key) => ['metadata', 'annotations', key]);

/** Only the server sets these, so they are always dropped. */
const SERVER_FIELDS = [
  ...metadata(...SERVER_METADATA),
  ...annotations(LAST_APPLIED, 'deployment.kubernetes.io/revision'),
];

/**
 * Controllers set these, but so may an author, so they are dropped only from an exported object.
 */
const CONTROLLER_FIELDS = [
  ...metadata('ownerReferences'),
  ...annotations(
    'deployment.kubernetes.io/desired-replicas',
    'deployment.kubernetes.io/max-replicas',
    'deployment.kubernetes.io/revision-history',
    'deprecated.daemonset.template.generation',
    'batch.kubernetes.io/job-tracking',
    'endpoints.kubernetes.io/last-change-trigger-time',
    'kubernetes.io/service-account.uid',
    'pv.kubernetes.io/bind-completed',
    'pv.kubernetes.io/bound-by-controller',
    'volume.kubernetes.io/selected-node',
  ),
];

const JOB_LABELS = ['controller-uid', 'job-name'].flatMap((label) => [
  label,
  `batch.kubernetes.io/${label}`,
]);

/** Drops what an export carries and an apply must not. The argument is left as it is. */
export function cleanExported(
  original: JsonObject,
  { keepStatus = false }: { keepStatus?: boolean } = {},
): { value: JsonObject; removed: JsonPath[] } {
  const isExport = ['uid', 'resourceVersion', 'managedFields'].some((field) =>
    valueAt(original, ['metadata', field]),
  );
  const candidates: JsonPath[] = [
    ...SERVER_FIELDS,
    ...(keepStatus ? [] : [['status']]),
    ...(isExport ? [...CONTROLLER_FIELDS, ...assignedFields(original)] : []),
    ...(hasNull(original.spec) ? nullTimestamps(original.spec, ['spec']) : []),
  ];
  const removed = candidates.filter((path) => valueAt(original, path) !== undefined);
  return { value: removed.reduce(withoutEmptied, original), removed };
}

const PRUNED_WHEN_EMPTY = new Set<unknown>(['metadata', 'labels', 'annotations']);

/** An empty map left behind would be applied, and owned. */
function withoutEmptied(object: JsonObject, path: JsonPath): JsonObject {
  const result = withoutValue(object, path);
  const parentPath = path.slice(0, -1);
  const parent = objectAt(result, ...parentPath);
  const isEmptied = parent && Object.keys(parent).length === 0;
  return isEmptied && parentPath.length > 1 && PRUNED_WHEN_EMPTY.has(parentPath.at(-1))
    ? withoutEmptied(result, parentPath)
    : result;
}

/** What the cluster chose for this one object, and would refuse on another. */
function assignedFields(object: JsonObject): JsonPath[] {
  const at = (field: string) => valueAt(object, ['spec', field]);
  switch (`${stringAt(object, 'apiVersion')} ${stringAt(object, 'kind')}`) {
    case 'batch/v1 Job':
      if (at('manualSelector') === true) return [];
      return [
        ['spec', 'selector'],
        ...JOB_LABELS.map((label) => ['metadata', 'labels', label]),
        ...JOB_LABELS.map((label) => ['spec', 'template', 'metadata', 'labels', label]),
      ];
    case 'v1 Service':
      if (at('clusterIP') === 'None' || isManaged(object, 'clusterIP', 'clusterIPs')) return [];
      return [
        ['spec', 'clusterIP'],
        ['spec', 'clusterIPs'],
      ];
    case 'v1 PersistentVolume':
      return [
        ['spec', 'claimRef', 'uid'],
        ['spec', 'claimRef', 'resourceVersion'],
      ];
    default:
      return [];
  }
}

/**
 * Whether someone stated one of these fields. A value that the cluster allocated has no manager,
 * and is not in the last-applied annotation.
 */
function isManaged(object: JsonObject, ...fields: string[]): boolean {
  const applied = stringAt(object, 'metadata', 'annotations', LAST_APPLIED) ?? '';
  return fields.some(
    (field) =>
      new RegExp(`"${field}":\\[?"[^"]`).test(applied) ||
      listAt(object, 'metadata', 'managedFields').some((entry) =>
        objectAt(entry, 'fieldsV1', 'f:spec', `f:${field}`),
      ),
  );
}

/** Few manifests have one, and this is far cheaper than a search that notes each place. */
function hasNull(value: Json | undefined): boolean {
  return typeof value === 'object' && (value === null || Object.values(value).some(hasNull));
}

/** Go writes `creationTimestamp: null` into every template's metadata. */
function nullTimestamps(value: Json | undefined, path: JsonPath): JsonPath[] {
  if (Array.isArray(value)) return value.flatMap((item, i) => nullTimestamps(item, [...path, i]));
  if (!isObject(value)) return [];
  if (path.at(-1) === 'metadata') {
    return value.creationTimestamp === null ? [[...path, 'creationTimestamp']] : [];
  }
  return Object.entries(value).flatMap(([key, member]) =>
    typeof member === 'object' && key !== 'openAPIV3Schema'
      ? nullTimestamps(member, [...path, key])
      : [],
  );
}
