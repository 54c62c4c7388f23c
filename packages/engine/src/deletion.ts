import { groupOf, type ObjectRef, type PlanRequest } from '@fieldwork/api';
import { isSecret } from '@fieldwork/fields';
import { listAt, stringAt, type JsonObject } from '@fieldwork/json';
import type { PreviewClient, Target } from '@fieldwork/kube';
import type { Diagnostic } from '@fieldwork/manifest';
import { describeChanges } from './describe/changes.ts';
import { describeWarnings } from './describe/failure.ts';
import { describeDeletion } from './describe/ownership.ts';
import { send } from './send.ts';
import { CRD, groupKind, isCustom, NAMESPACE } from './stages.ts';
import { isBlocked, outcome, type Evaluation, type Outcome, type Write } from './step.ts';

export interface Deleter extends Pick<PlanRequest, 'propagation' | 'confirmDelete'> {
  client: PreviewClient;
  fieldManager: string;
  signal: AbortSignal | undefined;
}

/** Kinds that take their contents along, the names that a confirmation may use, and what is lost. */
const CONTAINERS = new Map([
  [NAMESPACE, { names: ['ns'], loss: 'every object in the namespace' }],
  [CRD, { names: ['crd', CRD.toLowerCase()], loss: 'every object of its kind' }],
  ['PersistentVolume', { names: ['pv'], loss: "the volume's data, unless it is retained" }],
  ['PersistentVolumeClaim', { names: ['pvc'], loss: "its volume's data, unless that is retained" }],
]);

export const DEPENDENTS = {
  Background: 'What it owns, such as Pods, is deleted with it.',
  Foreground: 'What it owns, such as Pods, is deleted first.',
  Orphan: 'What it owns, such as Pods, is left behind.',
};

/** What goes with such an object, if it is a container. */
export const contentsOf = (ref: ObjectRef) => CONTAINERS.get(groupKind(ref))?.loss;

/** Blocks a step that deletes a container until the person has confirmed that one by name. */
export function guardDeletion(
  evaluation: Evaluation,
  ref: ObjectRef,
  confirmed: readonly string[] = [],
): Evaluation {
  const container = CONTAINERS.get(groupKind(ref));
  if (!container) return evaluation;
  const needsConfirmation = `${ref.kind}/${ref.name}`;
  const accepted = [ref.kind, ...container.names].map((kind) =>
    `${kind}/${ref.name}`.toLowerCase(),
  );
  const message = `Deleting ${needsConfirmation} also deletes ${container.loss}, which cannot be brought back.`;
  const outcome = { ...evaluation.outcome, needsConfirmation };

  if (confirmed.some((entry) => accepted.includes(entry.toLowerCase()))) {
    const notice = { severity: 'warning', code: 'contents-deleted', message } as const;
    return { ...evaluation, outcome: { ...outcome, notices: [notice, ...outcome.notices] } };
  }
  const error = {
    code: 'unconfirmed-delete',
    message: `${message} It needs its own confirmation.`,
    causes: [],
  };
  return { outcome: { ...outcome, action: 'failed', error } };
}

/** Deleting exactly this object, by the server's dry run. */
export async function evaluateDeletion(
  { client, fieldManager, signal, propagation = 'Background', confirmDelete }: Deleter,
  ref: ObjectRef,
  target: Target,
  live: JsonObject,
): Promise<Evaluation> {
  // A custom resource's finalizers need its controller, which a later stage may delete.
  const write: Write = { verb: 'delete', propagation, wait: isCustom(ref) };
  const { warnings } = await send(client.dryRun, { target, fieldManager, signal }, write, live);
  const withStatus = !target.resource.subresources.includes('status');
  const evaluation: Evaluation = {
    outcome: outcome('deleted', 'server', {
      ...describeChanges(live, undefined, withStatus),
      ownership: describeDeletion(live, fieldManager),
      notices: [
        ...propagationNotices(propagation),
        ...finalizerNotices(live),
        ...describeWarnings(warnings, { objects: [live] }),
      ],
    }),
    effect: {
      target,
      fieldManager,
      // No diff shows a Secret's values, so only this can tell that they changed since the preview.
      request: isSecret(live) ? [propagation, live['data'] ?? null] : propagation,
      live,
      expected: undefined,
      changes: [],
      withStatus,
      writes: [write],
    },
  };
  return guardDeletion(evaluation, ref, confirmDelete);
}

/** Whoever approves the step sees no other sign of this choice. */
function propagationNotices(propagation: keyof typeof DEPENDENTS): Diagnostic[] {
  const message = DEPENDENTS[propagation];
  return propagation === 'Background' ? [] : [{ severity: 'info', code: 'propagation', message }];
}

function finalizerNotices(live: JsonObject): Diagnostic[] {
  const finalizers = listAt(live, 'metadata', 'finalizers').map(String).join(', ');
  const message = `It stays until its finalizers have run: ${finalizers}.`;
  return finalizers ? [{ severity: 'info', code: 'finalizers', message }] : [];
}

/** Whether deleting that Namespace or CRD would take this object along. */
export function takesAlong(container: ObjectRef, live: JsonObject, ref: ObjectRef): boolean {
  if (groupKind(container) === NAMESPACE) return ref.namespace === container.name;
  return (
    groupKind(container) === CRD &&
    stringAt(live, 'spec', 'group') === groupOf(ref.apiVersion) &&
    stringAt(live, 'spec', 'names', 'kind') === ref.kind
  );
}

/** Deletes come only after all else has succeeded. One that was not confirmed holds up only its like. */
export function holdBackDeletion(
  ref: ObjectRef,
): (results: Iterable<Outcome>) => string | undefined {
  const isContainer = CONTAINERS.has(groupKind(ref));
  return (results) => {
    for (const result of results) {
      const isUnconfirmed = result.error?.code === 'unconfirmed-delete';
      if (isBlocked(result) && (isContainer || !isUnconfirmed)) {
        return 'Not deleted, because another step did not succeed.';
      }
    }
    return undefined;
  };
}
