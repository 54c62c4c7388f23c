import type { ReadinessEvent } from '@fieldwork/api';
import { listAt, numberAt, objectAt, stringAt, type JsonObject } from '@fieldwork/json';
import type { ListOptions, Reader } from '@fieldwork/kube';
import { troubleOf } from './pods.ts';
import { trueCondition, type Verdict } from './verdict.ts';

const MOST_EVENTS = 10;
const PODS_ASKED_ABOUT = 3;
const PAGE_SIZE = 200;

type ClusterEvent = NonNullable<ReadinessEvent['events']>[number];

export interface Evidence {
  events: ClusterEvent[];
  /** What is wrong with one of its Pods. */
  trouble?: Verdict;
}

const metadata = (object: JsonObject, field: string) => stringAt(object, 'metadata', field) ?? '';

/** Why an object is stuck. What cannot be read is left out, since the verdict stands without it. */
export async function gatherEvidence(
  client: Reader,
  object: JsonObject,
  signal: AbortSignal,
): Promise<Evidence> {
  // Events about a cluster-scoped object are kept in `default`.
  const namespace = metadata(object, 'namespace') || 'default';
  async function list(apiVersion: string, kind: string, options: ListOptions) {
    try {
      const resource = await client.resolve(apiVersion, kind, { signal });
      const all = { ...options, limit: PAGE_SIZE, signal };
      return (await client.list({ resource, namespace }, all)).items;
    } catch {
      return [];
    }
  }
  async function ownedBy(owner: JsonObject, apiVersion: string, kind: string) {
    const labelSelector = selectorOf(owner);
    const candidates = labelSelector ? await list(apiVersion, kind, { labelSelector }) : [];
    return candidates.filter((candidate) =>
      listAt(candidate, 'metadata', 'ownerReferences').some(
        (reference) => stringAt(reference, 'uid') === metadata(owner, 'uid'),
      ),
    );
  }

  // The Pods of a Deployment's earlier revisions say nothing about this rollout.
  const sets = object.kind === 'Deployment' ? await ownedBy(object, 'apps/v1', 'ReplicaSet') : [];
  const newest = sets.toSorted((a, b) => revisionOf(b) - revisionOf(a)).slice(0, 1);
  const pods = (await ownedBy(newest[0] ?? object, 'v1', 'Pod'))
    .filter((pod) => !trueCondition(pod, 'Ready') && !metadata(pod, 'deletionTimestamp'))
    .filter((pod) => stringAt(pod, 'status', 'phase') !== 'Succeeded')
    .map((pod) => ({ pod, trouble: troubleOf(pod), created: metadata(pod, 'creationTimestamp') }))
    .toSorted((a, b) => +!a.trouble - +!b.trouble || b.created.localeCompare(a.created))
    .slice(0, PODS_ASKED_ABOUT);

  const events: ClusterEvent[] = [];
  for (const subject of [object, ...newest, ...pods.map(({ pod }) => pod)]) {
    const fieldSelector = `involvedObject.uid=${metadata(subject, 'uid')}`;
    events.push(...(await list('v1', 'Event', { fieldSelector })).map(eventOf));
  }
  const [worst] = pods;
  const trouble = worst?.trouble && {
    ...worst.trouble,
    message: `Pod ${metadata(worst.pod, 'name')}: ${worst.trouble.message}`,
  };
  return { events: mostTelling(events), trouble };
}

function revisionOf(set: JsonObject): number {
  return Number(stringAt(set, 'metadata', 'annotations', 'deployment.kubernetes.io/revision')) || 0;
}

function selectorOf(owner: JsonObject): string {
  const selector = objectAt(owner, 'spec', 'selector');
  const labels =
    owner.kind === 'ReplicationController' ? selector : objectAt(selector, 'matchLabels');
  const expressions = listAt(selector, 'matchExpressions').map((expression) => {
    const [key, operator] = [stringAt(expression, 'key'), stringAt(expression, 'operator')];
    if (operator === 'Exists') return key;
    if (operator === 'DoesNotExist') return `!${key}`;
    const values = listAt(expression, 'values').filter((value) => typeof value === 'string');
    return `${key} ${operator?.toLowerCase()} (${values.join(',')})`;
  });
  const equalities = Object.keys(labels ?? {}).map((key) => `${key}=${stringAt(labels, key)}`);
  return [...equalities, ...expressions].join(',');
}

function eventOf(event: JsonObject): ClusterEvent {
  const about = ['kind', 'name'].map((field) => stringAt(event, 'involvedObject', field));
  return {
    type: event.type === 'Warning' ? 'Warning' : 'Normal',
    reason: stringAt(event, 'reason') ?? '',
    message: stringAt(event, 'message') ?? '',
    about: about.join('/'),
    count: numberAt(event, 'series', 'count') ?? numberAt(event, 'count') ?? 1,
    time:
      stringAt(event, 'series', 'lastObservedTime') ??
      stringAt(event, 'lastTimestamp') ??
      stringAt(event, 'eventTime') ??
      stringAt(event, 'metadata', 'creationTimestamp'),
  };
}

/** Newest first. Where there are too many, warnings are the ones kept. */
function mostTelling(events: ClusterEvent[]): ClusterEvent[] {
  const timeOf = ({ time }: ClusterEvent) => Date.parse(time ?? '') || 0;
  const byAge = (a: ClusterEvent, b: ClusterEvent) => timeOf(b) - timeOf(a);
  return events
    .toSorted((a, b) => +(b.type === 'Warning') - +(a.type === 'Warning') || byAge(a, b))
    .slice(0, MOST_EVENTS)
    .toSorted(byAge);
}
