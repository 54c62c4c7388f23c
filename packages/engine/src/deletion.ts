import type { ObjectRef } from '@fieldwork/api';
import { CRD, groupKind, NAMESPACE } from './stages.ts';
import type { Evaluation } from './step.ts';

/** Kinds that take their contents along, the names that a confirmation may use, and what is lost. */
const CONTAINERS = new Map([
  [NAMESPACE, { names: ['ns'], loss: 'every object in the namespace' }],
  [CRD, { names: ['crd', CRD.toLowerCase()], loss: 'every object of its kind' }],
  ['PersistentVolume', { names: ['pv'], loss: "the volume's data, unless it is retained" }],
  ['PersistentVolumeClaim', { names: ['pvc'], loss: "its volume's data, unless that is retained" }],
]);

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
