import type { ReadinessEvent } from '@fieldwork/api';
import { listAt, numberAt, objectAt, stringAt, type JsonObject } from '@fieldwork/json';

export interface Verdict extends Pick<ReadinessEvent, 'status' | 'reason' | 'message'> {
  /** What holds instead, once this verdict has stood for so long. */
  after?: { seconds: number; verdict: Verdict };
}

const verdictOf =
  (status: Verdict['status']) =>
  (reason?: string, message?: string): Verdict => ({ status, reason, message });

export const ready = verdictOf('ready');
export const progressing = verdictOf('progressing');
export const failed = verdictOf('failed');

export const UNOBSERVED = progressing('NotObserved', 'Its controller has not seen this change yet');

export interface Condition {
  status?: string;
  reason?: string;
  message?: string;
  observedGeneration?: number;
  lastUpdateTime?: string;
}

export function conditionOf(object: JsonObject, type: string): Condition | undefined {
  const found = listAt(object, 'status', 'conditions').find((c) => stringAt(c, 'type') === type);
  if (!found) return undefined;
  return {
    status: stringAt(found, 'status'),
    reason: stringAt(found, 'reason') || undefined,
    message: stringAt(found, 'message') || undefined,
    observedGeneration: numberAt(found, 'observedGeneration'),
    lastUpdateTime: stringAt(found, 'lastUpdateTime'),
  };
}

export function trueCondition(object: JsonObject, type: string): Condition | undefined {
  const condition = conditionOf(object, type);
  return condition?.status === 'True' ? condition : undefined;
}

/** The API server leaves out a count of zero. */
export function countOf(object: JsonObject, field: string): number {
  return numberAt(object, 'status', field) ?? 0;
}

/** When a manager of this part last wrote, to the second; 0 if that is not recorded. */
export function lastWriteTo(object: JsonObject, part: 'spec' | 'status'): number {
  const times = listAt(object, 'metadata', 'managedFields')
    .filter((entry) => objectAt(entry, 'fieldsV1', `f:${part}`))
    .map((entry) => Date.parse(stringAt(entry, 'time') ?? '') || 0);
  return Math.max(0, ...times);
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
