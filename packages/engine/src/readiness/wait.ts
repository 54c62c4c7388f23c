import type {
  Action,
  ReadinessStatus,
  ReadinessSummary,
  StreamEvent,
  SummaryEvent,
} from '@fieldwork/api';
import type { Reader } from '@fieldwork/kube';
import type { AwaitedStep } from './tracker.ts';
import { watchReadiness } from './watch.ts';

const PRESENT = new Set<Action>(['created', 'configured', 'replaced', 'unchanged']);

interface WaitOptions {
  timeoutSeconds?: number;
  signal?: AbortSignal;
}

function stepsIn(event: StreamEvent): AwaitedStep[] {
  const isAwaited = event.type === 'object' && PRESENT.has(event.action) && !event.role;
  return isAwaited ? [{ id: event.id, ref: event.ref }] : [];
}

function isCalledOff({ stopped }: SummaryEvent): boolean {
  return stopped === 'preflight' || stopped === 'cancelled';
}

/** The objects of a run whose readiness matters. */
export async function awaitedSteps(events: AsyncIterable<StreamEvent>): Promise<AwaitedStep[]> {
  const steps: AwaitedStep[] = [];
  for await (const event of events) {
    if (event.type === 'summary' && isCalledOff(event)) return [];
    steps.push(...stepsIn(event));
  }
  return steps;
}

/** Passes a run's events on, and puts the wait for its objects before the summary. */
export async function* withReadiness(
  events: AsyncIterable<StreamEvent>,
  client: Reader,
  options: WaitOptions = {},
): AsyncGenerator<StreamEvent> {
  const steps: AwaitedStep[] = [];
  let summary: SummaryEvent | undefined;
  for await (const event of events) {
    steps.push(...stepsIn(event));
    if (event.type === 'summary') summary = event;
    else yield event;
  }
  if (!summary) return;
  if (isCalledOff(summary)) {
    yield summary;
    return;
  }

  const counts = yield* waitFor(steps, client, options);
  const isCut = counts.progressing > 0;
  const cancelled = isCut && options.signal?.aborted === true;
  yield {
    ...summary,
    ok: summary.ok && counts.ready === steps.length,
    stopped: cancelled ? 'cancelled' : summary.stopped,
    readiness: { counts, timedOut: isCut && !cancelled },
  };
}

async function* waitFor(
  steps: AwaitedStep[],
  client: Reader,
  { timeoutSeconds = 300, signal }: WaitOptions,
): AsyncGenerator<StreamEvent, ReadinessSummary['counts']> {
  const total = steps.length;
  const counts = { progressing: total, ready: 0, failed: 0 };
  const statuses = new Map<string, ReadinessStatus>();
  const interval = Math.ceil(total / 50);
  let reported = 0;
  if (total > 0) yield { type: 'progress', phase: 'waiting', done: 0, total };
  for await (const event of watchReadiness(client, steps, { timeoutSeconds, signal })) {
    counts[statuses.get(event.id) ?? 'progressing']--;
    counts[event.status]++;
    statuses.set(event.id, event.status);
    yield event;
    const done = total - counts.progressing;
    // The last few are the ones that a person sits and watches.
    if (Math.abs(done - reported) < (counts.progressing < interval ? 1 : interval)) continue;
    reported = done;
    yield { type: 'progress', phase: 'waiting', done, total };
  }
  return counts;
}
