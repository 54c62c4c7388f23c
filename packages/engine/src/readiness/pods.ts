import { listAt, numberAt, stringAt, type Json, type JsonObject } from '@fieldwork/json';
import { conditionOf, failed, progressing, ready, trueCondition, type Verdict } from './verdict.ts';

/** As in kstatus. */
const SCHEDULING_SECONDS = 15;
const STARTING = new Set(['ContainerCreating', 'PodInitializing']);
const HOPELESS = new Set(['CrashLoopBackOff', 'InvalidImageName', 'ErrImageNeverPull']);

function containersOf(object: JsonObject): Json[] {
  return ['initContainerStatuses', 'containerStatuses'].flatMap((field) =>
    listAt(object, 'status', field),
  );
}

/** Leaves out the termination message: it is the program's own output, and may hold a secret. */
function exitOf(container: Json, state: 'state' | 'lastState'): string | undefined {
  const code = numberAt(container, state, 'terminated', 'exitCode');
  if (!code) return undefined;
  const reason = stringAt(container, state, 'terminated', 'reason');
  return `exited with ${code}${reason && reason !== 'Error' ? ` (${reason})` : ''}`;
}

function waitingOf(container: Json): Verdict | undefined {
  const reason = stringAt(container, 'state', 'waiting', 'reason');
  if (!reason || STARTING.has(reason)) return undefined;
  const name = `Container ${stringAt(container, 'name')}`;
  const exit = reason === 'CrashLoopBackOff' && exitOf(container, 'lastState');
  const detail = exit || stringAt(container, 'state', 'waiting', 'message');
  const message = `${name} is in ${reason}${detail ? `: ${detail}` : ''}`;
  return HOPELESS.has(reason) ? failed(reason, message) : progressing(reason, message);
}

/** What is wrong with a Pod, if it is more than a slow start. */
export function troubleOf(object: JsonObject): Verdict | undefined {
  const containers = containersOf(object);
  if (stringAt(object, 'status', 'phase') === 'Failed') {
    const culprit = containers.find((container) => exitOf(container, 'state'));
    const exit = culprit && `Container ${stringAt(culprit, 'name')} ${exitOf(culprit, 'state')}`;
    const message = stringAt(object, 'status', 'message') ?? (exit || 'The Pod has failed');
    return failed(stringAt(object, 'status', 'reason') ?? 'PodFailed', message);
  }
  const waiting = containers.map(waitingOf).filter((verdict) => verdict !== undefined);
  if (waiting[0]) return waiting.find(({ status }) => status === 'failed') ?? waiting[0];

  const scheduled = conditionOf(object, 'PodScheduled');
  if (scheduled?.status !== 'False') return undefined;
  const { reason = 'NotScheduled', message = 'No node has been chosen for it' } = scheduled;
  if (reason !== 'Unschedulable') return progressing(reason, message);
  const after = { seconds: SCHEDULING_SECONDS, verdict: failed(reason, message) };
  return { ...progressing(reason, message), after };
}

export function pod(object: JsonObject): Verdict {
  const phase = stringAt(object, 'status', 'phase');
  if (phase === 'Succeeded') return ready(undefined, 'Completed');
  if (phase === 'Running' && trueCondition(object, 'Ready')) return ready(undefined, 'Running');
  const trouble = troubleOf(object);
  if (trouble) return trouble;
  if (phase === 'Running') return progressing('NotReady', 'Running, but not ready');
  return stringAt(object, 'spec', 'nodeName')
    ? progressing('Starting', 'Its containers are starting')
    : progressing('Pending', 'Waiting for a node');
}
