import {
  fieldPath,
  HOLDER_MANAGER,
  isWithin,
  readManagedFields,
  type FieldPath,
  type OwnerEntry,
} from '@fieldwork/fields';
import { objectAt, stringAt, valueAt, type JsonObject } from '@fieldwork/json';

export interface ManagingTool {
  tool: 'Flux' | 'Argo CD' | 'Helm';
  /** The Kustomization, application or release, where the object names it. */
  name?: string;
}

/** Some tools read a mark from the labels as well as from the annotations. */
export const marksOf = (object: JsonObject): JsonObject => ({
  ...objectAt(object, 'metadata', 'labels'),
  ...objectAt(object, 'metadata', 'annotations'),
});

export const GITOPS_MANAGER = /^(kustomize|helm|argocd(-application)?)-controller$/;

/** The deploy tool that an object's marks or field managers point to. */
export function managingTool(
  object: JsonObject,
  entries = readManagedFields(object),
): ManagingTool | undefined {
  const marks = marksOf(object);
  const mark = (key: string) => stringAt(marks, key);
  const managers = entries.map(({ owner }) => owner.manager);
  const hasManager = (name: RegExp) => managers.some((manager) => name.test(manager));

  const flux = mark('kustomize.toolkit.fluxcd.io/name') ?? mark('helm.toolkit.fluxcd.io/name');
  if (flux || hasManager(TOOL_MANAGERS.Flux)) return { tool: 'Flux', name: flux };
  const application =
    mark('argocd.argoproj.io/tracking-id')?.split(':')[0] ?? mark('argocd.argoproj.io/instance');
  if (application || hasManager(TOOL_MANAGERS['Argo CD'])) {
    return { tool: 'Argo CD', name: application };
  }
  // The managed-by label alone proves nothing: `helm template` writes it too.
  const release = mark('meta.helm.sh/release-name');
  return release || hasManager(TOOL_MANAGERS.Helm) ? { tool: 'Helm', name: release } : undefined;
}

const TOOL_MANAGERS = {
  Flux: /^(kustomize|helm)-controller$/,
  'Argo CD': /^argocd-(application-)?controller$/,
  Helm: /^helm$/,
};

export const TOOL_MARKS = [
  ['labels', 'kustomize.toolkit.fluxcd.io/name'],
  ['labels', 'helm.toolkit.fluxcd.io/name'],
  ['annotations', 'argocd.argoproj.io/tracking-id'],
  ['annotations', 'meta.helm.sh/release-name'],
].map((place) => fieldPath('metadata', ...place));

/**
 * The entries that the managing tool has written, the latest first. A tool can run under any name,
 * as Helm does inside Terraform, and is then known by its marks.
 */
export function toolEntriesOf(object: JsonObject, all = readManagedFields(object)): OwnerEntry[] {
  const tool = managingTool(object, all)?.tool;
  if (!tool) return [];
  const entries = all.filter(({ owner }) => !owner.subresource);
  const named = entries.filter(({ owner }) => TOOL_MANAGERS[tool].test(owner.manager));
  const isMarking = ({ fields }: OwnerEntry) => TOOL_MARKS.some((mark) => fields.has(mark));
  return (named.length > 0 ? named : entries.filter(isMarking)).toSorted((a, b) =>
    (b.owner.time ?? '').localeCompare(a.owner.time ?? ''),
  );
}

/**
 * The tool's entry, if it applies this key of a Secret's `data` through `stringData`. The server
 * moves the value only after it has looked for conflicts, so that apply overwrites without one.
 */
export function applierOfStringData(object: JsonObject, [top, key]: FieldPath) {
  if (top !== 'f:data' || !key) return undefined;
  return toolEntriesOf(object).find(
    ({ owner, fields }) => owner.operation === 'Apply' && fields.has(['f:stringData', key]),
  );
}

/** Whether a field is a mark that makes Flux leave its object alone. */
export const isPauseMark = ([top, , key = '']: FieldPath): boolean =>
  top === 'f:metadata' &&
  /^f:(kustomize\.toolkit\.fluxcd\.io\/(reconcile|ssa)|helm\.toolkit\.fluxcd\.io\/driftDetection)$/.test(
    key,
  );

/** The annotations or labels by which deploy tools are told never to delete an object. */
const KEEP_MARKS: [key: string, values: string[]][] = [
  ['helm.sh/resource-policy', ['keep']],
  ['argocd.argoproj.io/sync-options', ['prune=false', 'delete=false']],
  ['kustomize.toolkit.fluxcd.io/prune', ['disabled']],
  ['kustomize.toolkit.fluxcd.io/reconcile', ['disabled']],
  ['cli-utils.sigs.k8s.io/on-remove', ['keep']],
  ['client.lifecycle.config.k8s.io/deletion', ['detach']],
  ['kapp.k14s.io/delete-strategy', ['orphan']],
];

const CONFIRM_MARKS: typeof KEEP_MARKS = [
  ['argocd.argoproj.io/sync-options', ['prune=confirm', 'delete=confirm']],
];

function findMark(object: JsonObject, marks: typeof KEEP_MARKS): string | undefined {
  for (const [key, values] of marks) {
    const found = ['annotations', 'labels']
      .flatMap((place) => stringAt(object, 'metadata', place, key)?.split(',') ?? [])
      .map((value) => value.trim())
      .find((value) => values.includes(value.toLowerCase()));
    if (found) return `${key}: ${found}`;
  }
  return undefined;
}

/** The mark that asks for an object to be kept, as `helm.sh/resource-policy: keep`. */
export const keepMarkOf = (object: JsonObject) => findMark(object, KEEP_MARKS);

/** The mark that asks for a person's confirmation before an object is deleted. */
export const confirmMarkOf = (object: JsonObject) => findMark(object, CONFIRM_MARKS);

const LOCAL_CONFIG = 'config.kubernetes.io/local-config';

/**
 * Each tool's hook annotation, and the events that belong to a deploy. Every other event is a
 * delete, a rollback, a test or a failure, or is unknown, in which case the tool runs nothing.
 */
const HOOK_TOOLS = [
  {
    tool: 'Helm',
    annotation: 'helm.sh/hook',
    deployEvent: /^((pre|post)-(install|upgrade)|crd-install)$/i,
  },
  { tool: 'Argo CD', annotation: 'argocd.argoproj.io/hook', deployEvent: /^(Pre|Post)?Sync$/i },
] as const;

export interface Hook {
  tool: 'Helm' | 'Argo CD';
  annotation: string;
  events: string[];
  /** Whether the tool would create it during an install, an upgrade or a sync. */
  runsOnDeploy: boolean;
}

/** A chart can mark one object for both tools. */
export function hooksOf(object: JsonObject): Hook[] {
  if (!objectAt(object, 'metadata', 'annotations')) return [];
  return HOOK_TOOLS.flatMap(({ tool, annotation, deployEvent }) => {
    const events = (stringAt(object, 'metadata', 'annotations', annotation) ?? '')
      .split(',')
      .map((event) => event.trim())
      .filter(Boolean);
    const runsOnDeploy = events.some((event) => deployEvent.test(event));
    return events.length > 0 ? [{ tool, annotation, events, runsOnDeploy }] : [];
  });
}

/** Why an object in a manifest is not meant to be created by applying that manifest, if it is not. */
export function reasonNotToApply(object: JsonObject): string | undefined {
  const local = valueAt(object, ['metadata', 'annotations', LOCAL_CONFIG]);
  // Kustomize and kpt take any value but "false" for true.
  if (local !== undefined && local !== 'false' && local !== false) {
    return `It is marked ${LOCAL_CONFIG}: input for a tool, and not meant for the cluster.`;
  }
  const hook = hooksOf(object).find(({ runsOnDeploy }) => !runsOnDeploy);
  if (!hook) return undefined;
  const { tool, annotation, events } = hook;
  return `It is a hook (${annotation}: ${events.join(',')}), which ${tool} does not create in a deploy. To create it now, remove the annotation.`;
}

/**
 * Who is behind a managedFields entry. A `tool` applies the object from a source of its own. A
 * `controller` writes as a matter of course. Anyone who is not known to be either is a `person`.
 */
export type Writer = 'tool' | 'controller' | 'person';

const DEPLOY_TOOL =
  /^(helm|kubectl|kubectl-client-side-apply|kapp|kapp-controller|kpt|tanka|timoni|skaffold|werf|fleet-?agent|(kustomize|helm)-controller|argocd(-.*)?|flux(-.*)?|configsync\..*|terraform.*|pulumi.*|spinnaker.*)$/i;

const CONTROLLER =
  /controller|operator|autoscaler|provisioner|scheduler|injector|reconciler|cert-manager|^(kube-.*|kubelet|k3s|manager|hpa|keda.*|vpa-.*|istiod?|pilot-discovery|reloader|external-secrets.*|csi-.*|rancher)$/i;

/** Nobody is behind these managers who could object to a delete. */
const NOBODY = [HOLDER_MANAGER, 'before-first-apply', 'kubectl-last-applied', 'kubectl-rollout'];

/** The annotations in a Pod template that a restart writes the time into. The first is kubectl's. */
export const RESTART_ANNOTATIONS = ['kubectl.kubernetes.io/restartedAt', 'fieldwork/restartedAt'];

const ANNOTATIONS = ['spec', 'template', 'metadata', 'annotations'];

export const restartPlace = (annotation: string): string[] => [...ANNOTATIONS, annotation];

/** Whether a field is one that its manager may have come to own merely by restarting the workload. */
export const isRestartField = (path: FieldPath): boolean =>
  RESTART_ANNOTATIONS.some((annotation) => isWithin(fieldPath(...restartPlace(annotation)), path));

const LIFECYCLE_FIELDS = [
  fieldPath('metadata', 'finalizers'),
  fieldPath('metadata', 'ownerReferences'),
  fieldPath('status'),
];

/** Kubernetes asks programs to put their own domain before the labels and annotations that they add. */
function isProgramsMark(path: FieldPath): boolean {
  const [parent, map, key] = path.slice(-3);
  return (
    parent === 'f:metadata' &&
    (map === 'f:annotations' || map === 'f:labels') &&
    key?.includes('/') === true
  );
}

/** Manager names are free text, so an unknown one is judged by what it writes. */
export function writerOf({ owner, fields }: OwnerEntry, entries: readonly OwnerEntry[]): Writer {
  const { manager, operation, subresource } = owner;
  if (subresource || NOBODY.includes(manager)) return 'controller';
  const leaves = fields.leaves();
  const rest = leaves.filter((path) => !LIFECYCLE_FIELDS.some((field) => isWithin(path, field)));
  if (rest.every(isRestartField)) return 'controller';
  if (DEPLOY_TOOL.test(manager)) return 'tool';
  if (/^(kubectl-|fieldwork)/.test(manager)) return 'person';

  const reportsStatus = entries.some(
    (entry) => entry.owner.manager === manager && entry.owner.subresource === 'status',
  );
  // Many operators put their own certificate authority into their webhooks and CRDs.
  const isRoutine = (path: FieldPath) => isProgramsMark(path) || path.at(-1) === 'f:caBundle';
  const onlyMarks = operation === 'Update' && rest.every(isRoutine);
  return CONTROLLER.test(manager) || reportsStatus || onlyMarks ? 'controller' : 'person';
}
