import type { ObjectRef } from '@fieldwork/fields';
import {
  child,
  isObject,
  listAt,
  numberAt,
  objectAt,
  stringAt,
  valueAt,
  type Json,
  type JsonObject,
  type JsonPath,
} from '@fieldwork/json';
import { CLAIM, groupKind, refOf, VOLUME } from './refs.ts';

export interface Reference {
  ref: ObjectRef;
  /** The API server looks it up when it admits the referring object, and refuses that without it. */
  isAdmissionCheck?: boolean;
}

/** A field that names another object. */
export interface NamedReference {
  ref: ObjectRef;
  /** Where the name is. */
  path: JsonPath;
  /** The keys of a ConfigMap or Secret, or the port of a Service, that it names, and where. */
  parts: { value: string | number; path: JsonPath }[];
  isOptional: boolean;
}

export const RBAC = 'rbac.authorization.k8s.io';
const GATEWAY_API = 'gateway.networking.k8s.io';
const ADMISSION = 'admissionregistration.k8s.io';

const API_VERSIONS: Record<string, string> = {
  PriorityClass: 'scheduling.k8s.io/v1',
  RuntimeClass: 'node.k8s.io/v1',
  StorageClass: 'storage.k8s.io/v1',
  IngressClass: 'networking.k8s.io/v1',
  ResourceClaim: 'resource.k8s.io/v1',
  ResourceClaimTemplate: 'resource.k8s.io/v1',
  Gateway: `${GATEWAY_API}/v1`,
  GatewayClass: `${GATEWAY_API}/v1`,
  Deployment: 'apps/v1',
  StatefulSet: 'apps/v1',
  ReplicaSet: 'apps/v1',
  Role: `${RBAC}/v1`,
  ClusterRole: `${RBAC}/v1`,
};

const isClusterScoped = (kind: string) => /Class$|^ClusterRole$/.test(kind) || kind === VOLUME;

/**
 * A kind, where its name is, and where parts of it are named, from the map that holds the name.
 * `*` stands for each item of a list or each value of a map. The map may state another kind or namespace.
 */
type ReferenceField = [kind: string, path: string, parts?: string];

const ITEMS = 'items.*.key';

const IN_CONTAINER: ReferenceField[] = [
  ['ConfigMap', 'envFrom.*.configMapRef.name'],
  ['Secret', 'envFrom.*.secretRef.name'],
  ['ConfigMap', 'env.*.valueFrom.configMapKeyRef.name', 'key'],
  ['Secret', 'env.*.valueFrom.secretKeyRef.name', 'key'],
];

const IN_POD_SPEC: ReferenceField[] = [
  ...['containers', 'initContainers', 'ephemeralContainers'].flatMap((list) =>
    IN_CONTAINER.map(([kind, path, parts]): ReferenceField => [kind, `${list}.*.${path}`, parts]),
  ),
  ['ConfigMap', 'volumes.*.configMap.name', ITEMS],
  ['ConfigMap', 'volumes.*.projected.sources.*.configMap.name', ITEMS],
  ['Secret', 'volumes.*.projected.sources.*.secret.name', ITEMS],
  ['Secret', 'volumes.*.*.secretName', ITEMS],
  ['Secret', 'volumes.*.*.secretRef.name'],
  ['Secret', 'volumes.*.csi.nodePublishSecretRef.name'],
  ['Secret', 'imagePullSecrets.*.name'],
  [CLAIM, 'volumes.*.persistentVolumeClaim.claimName'],
  ['ServiceAccount', 'serviceAccountName'],
  ['ServiceAccount', 'serviceAccount'],
  ['PriorityClass', 'priorityClassName'],
  ['RuntimeClass', 'runtimeClassName'],
  ['ResourceClaim', 'resourceClaims.*.resourceClaimName'],
  ['ResourceClaimTemplate', 'resourceClaims.*.resourceClaimTemplateName'],
];

const IN_ROUTE: ReferenceField[] = [
  ['Gateway', 'spec.parentRefs.*.name'],
  ['Service', 'spec.rules.*.backendRefs.*.name', 'port'],
  ['Service', 'spec.rules.*.filters.*.requestMirror.backendRef.name', 'port'],
];
const IN_WEBHOOKS: ReferenceField[] = [['Service', 'webhooks.*.clientConfig.service.name', 'port']];

const IN_OBJECT: Record<string, ReferenceField[]> = {
  [CLAIM]: [
    [VOLUME, 'spec.volumeName'],
    ['StorageClass', 'spec.storageClassName'],
  ],
  ServiceAccount: [['Secret', 'imagePullSecrets.*.name']],
  'StatefulSet.apps': [
    ['Service', 'spec.serviceName'],
    ['StorageClass', 'spec.volumeClaimTemplates.*.spec.storageClassName'],
  ],
  'Ingress.networking.k8s.io': [
    ['IngressClass', 'spec.ingressClassName'],
    ['Secret', 'spec.tls.*.secretName'],
    ['Service', 'spec.defaultBackend.service.name', 'port.*'],
    ['Service', 'spec.rules.*.http.paths.*.backend.service.name', 'port.*'],
  ],
  ...Object.fromEntries(
    ['HTTP', 'GRPC', 'TLS', 'TCP', 'UDP'].map((type) => [`${type}Route.${GATEWAY_API}`, IN_ROUTE]),
  ),
  [`Gateway.${GATEWAY_API}`]: [
    ['GatewayClass', 'spec.gatewayClassName'],
    ['Secret', 'spec.listeners.*.tls.certificateRefs.*.name'],
  ],
  'HorizontalPodAutoscaler.autoscaling': [['Deployment', 'spec.scaleTargetRef.name']],
  'ScaledObject.keda.sh': [['Deployment', 'spec.scaleTargetRef.name']],
  'VerticalPodAutoscaler.autoscaling.k8s.io': [['Deployment', 'spec.targetRef.name']],
  [`RoleBinding.${RBAC}`]: [['Role', 'roleRef.name']],
  [`ClusterRoleBinding.${RBAC}`]: [['ClusterRole', 'roleRef.name']],
  [`ValidatingWebhookConfiguration.${ADMISSION}`]: IN_WEBHOOKS,
  [`MutatingWebhookConfiguration.${ADMISSION}`]: IN_WEBHOOKS,
  'APIService.apiregistration.k8s.io': [['Service', 'spec.service.name', 'port']],
};

/** The kinds that Pods can need in order to run. */
export const KINDS_THAT_PODS_USE = new Set(IN_POD_SPEC.map(([kind]) => groupKind(refTo(kind, ''))));

function refTo(kind: string, name: string, namespace?: string): ObjectRef {
  const apiVersion = API_VERSIONS[kind] ?? 'v1';
  return { apiVersion, kind, ...(namespace && !isClusterScoped(kind) && { namespace }), name };
}

const splitPatterns = new Map<string, string[]>();

function stepsOf(pattern: string): string[] {
  let steps = splitPatterns.get(pattern);
  if (!steps) splitPatterns.set(pattern, (steps = pattern.split('.')));
  return steps;
}

/**
 * The values that a pattern leads to from `root`, which is at `base`, with their places. Every Pod of
 * a namespace is tried against every pattern and few match, so a miss must stay cheap.
 */
function matches(root: Json | undefined, pattern: string, base: JsonPath) {
  const steps = stepsOf(pattern);
  const found: { value: string | number; path: JsonPath }[] = [];
  const taken: (string | number)[] = [];
  function follow(value: Json | undefined, key: string | number): void {
    const member = child(value, key);
    if (!member) return;
    taken.push(key);
    visit(member);
    taken.pop();
  }
  function visit(value: Json | undefined): void {
    const step = steps[taken.length];
    if (step === undefined) {
      if (typeof value === 'string' || typeof value === 'number')
        found.push({ value, path: [...base, ...taken] });
    } else if (step !== '*') follow(value, step);
    else if (Array.isArray(value)) for (const index of value.keys()) follow(value, index);
    else if (isObject(value)) for (const key of Object.keys(value)) follow(value, key);
  }
  visit(root);
  return found;
}

/** The object that a map names. Only its group matters of an API version that it does not state. */
function targetOf(holder: Json | undefined, usual: string, name: string, home?: string): ObjectRef {
  const kind = stringAt(holder, 'kind') || usual;
  const ref = refTo(kind, name, stringAt(holder, 'namespace') || home);
  const group = stringAt(holder, 'group');
  const apiVersion =
    stringAt(holder, 'apiVersion') ||
    (group === undefined ? ref.apiVersion : ['', 'core'].includes(group) ? 'v1' : `${group}/v1`);
  return { ...ref, apiVersion };
}

function referencesAt(object: JsonObject, base: JsonPath, fields: ReferenceField[]) {
  const [root, { namespace }] = [valueAt(object, base), refOf(object)];
  const references: NamedReference[] = [];
  for (const [kind, pattern, parts] of fields) {
    // Most Pod specs lack most of the lists that the patterns start from.
    const [first] = stepsOf(pattern);
    if (first && !child(root, first)) continue;
    for (const { value, path } of matches(root, pattern, base)) {
      const holderPath = path.slice(0, -1);
      const holder = valueAt(object, holderPath);
      references.push({
        ref: targetOf(path.at(-1) === 'name' ? holder : undefined, kind, String(value), namespace),
        path,
        parts: parts ? matches(holder, parts, holderPath) : [],
        isOptional: child(holder, 'optional') === true,
      });
    }
  }
  return references;
}

/** What the Pod spec at `specPath` names. */
export const podReferencesOf = (object: JsonObject, specPath: JsonPath): NamedReference[] =>
  referencesAt(object, specPath, IN_POD_SPEC);

/** What an object names outside any Pod template. */
export const ownReferencesOf = (object: JsonObject): NamedReference[] =>
  referencesAt(object, [], IN_OBJECT[groupKind(refOf(object))] ?? []);

/** The kinds, other than through a Pod template, that usually name objects of this kind. */
export const kindsReferringTo = (kind: string): string[] =>
  Object.keys(IN_OBJECT).filter((each) => IN_OBJECT[each]?.some(([named]) => named === kind));

/** A Pod's spec, or the template's in any kind that keeps one where the built-in workloads do. */
function podSpecPathOf(object: JsonObject): JsonPath {
  if (groupKind(refOf(object)) === 'Pod') return ['spec'];
  const inJob = objectAt(object, 'spec', 'jobTemplate') ? ['jobTemplate', 'spec'] : [];
  return ['spec', ...inJob, 'template', 'spec'];
}

/** The claims that a StatefulSet makes from its templates, for its present number of Pods. */
export function templateClaimsOf(object: JsonObject): ObjectRef[] {
  const { name, namespace } = refOf(object);
  const first = numberAt(object, 'spec', 'ordinals', 'start') ?? 0;
  // The replica count is unchecked input, so it is capped.
  const length = Math.min(numberAt(object, 'spec', 'replicas') ?? 1, 1000);
  return listAt(object, 'spec', 'volumeClaimTemplates').flatMap((template) =>
    Array.from({ length }, (_, i) =>
      refTo(CLAIM, `${stringAt(template, 'metadata', 'name')}-${name}-${first + i}`, namespace),
    ),
  );
}

/** What a Pod, or a workload's Pods, need in order to run. */
export function podNeedsOf(object: JsonObject): ObjectRef[] {
  const named = podReferencesOf(object, podSpecPathOf(object)).map(({ ref }) => ref);
  return [...named, ...templateClaimsOf(object)];
}

/** The account of a token Secret. Kubernetes deletes the Secret if that does not exist. */
export function tokenAccountOf(object: JsonObject): ObjectRef | undefined {
  const ref = refOf(object);
  const name = stringAt(object, 'metadata', 'annotations', 'kubernetes.io/service-account.name');
  const isToken =
    groupKind(ref) === 'Secret' && object['type'] === 'kubernetes.io/service-account-token';
  return isToken && name ? refTo('ServiceAccount', name, ref.namespace) : undefined;
}

function admissionChecksOf(object: JsonObject): ObjectRef[] {
  const ref = refOf(object);
  if (groupKind(ref).endsWith(`RoleBinding.${RBAC}`))
    return ownReferencesOf(object).map((role) => role.ref);
  if (groupKind(ref) !== 'Pod') return [];
  const account = stringAt(object, 'spec', 'serviceAccountName') ?? 'default';
  const classes = podNeedsOf(object).filter(({ kind }) => kind.endsWith('Class'));
  return [refTo('ServiceAccount', account, ref.namespace), ...classes];
}

/** The objects that this one names, and needs in order to work. */
export function referencesOf(object: JsonObject): Reference[] {
  const others = [
    ...podNeedsOf(object),
    ...ownReferencesOf(object).map(({ ref }) => ref),
    tokenAccountOf(object) ?? [],
  ].flat();
  return [
    ...admissionChecksOf(object).map((each) => ({ ref: each, isAdmissionCheck: true })),
    ...others.map((each) => ({ ref: each })),
  ];
}
