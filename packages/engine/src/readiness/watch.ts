import { setMaxListeners } from 'node:events';
import type { ReadinessEvent } from '@fieldwork/api';
import type { Reader } from '@fieldwork/kube';
import { streamOf } from '../run/stream.ts';
import { Investigator } from './investigator.ts';
import { Observer } from './observer.ts';
import { Tracker, type AwaitedStep, type Surroundings } from './tracker.ts';

interface WatchOptions {
  signal?: AbortSignal;
  /** Ends the stream, after a last event for each object that is still progressing. */
  timeoutSeconds?: number;
}

/**
 * Each object's readiness now and whenever it changes, until none is progressing or the signal
 * aborts. Every read is a consistent one, so it sees any write that came before the call.
 */
export async function* watchReadiness(
  client: Reader,
  steps: AwaitedStep[],
  { signal: outer, timeoutSeconds }: WatchOptions = {},
): AsyncGenerator<ReadinessEvent> {
  if (steps.length === 0) return;
  const events = streamOf(outer, async (emit, signal) => {
    if (signal.aborted) return;
    const observing = new AbortController();
    setMaxListeners(0, observing.signal);
    let end: (why: 'settled' | 'timeout') => void = () => {};
    const ended = new Promise<'settled' | 'timeout'>((resolve) => (end = resolve));
    const open = new Set(steps.map(({ id }) => id));
    const surroundings: Surroundings = {
      investigator: new Investigator(client, signal),
      emit(event) {
        if (signal.aborted) return;
        emit(event);
        if (event.status === 'progressing') open.add(event.id);
        else open.delete(event.id);
        if (open.size === 0) end('settled');
      },
    };
    const trackers = steps.map((step) => new Tracker(step, surroundings));
    const timer = timeoutSeconds && setTimeout(end, timeoutSeconds * 1000, 'timeout');
    signal.addEventListener('abort', () => end('settled'));

    const observer = new Observer(client, observing.signal);
    const following = Promise.all(groupsOf(trackers).map((group) => observer.follow(group)));
    try {
      if ((await Promise.race([ended, following.then(() => ended)])) !== 'timeout') return;
      const concluding = trackers.filter(({ step }) => open.has(step.id)).map((t) => t.conclude());
      for (const tracker of trackers) tracker.stop();
      observing.abort();
      await Promise.all(concluding);
    } finally {
      clearTimeout(timer);
      for (const tracker of trackers) tracker.stop();
      observing.abort();
    }
  });
  for await (const event of events) if (event.type === 'readiness') yield event;
}

function groupsOf(trackers: Tracker[]): Tracker[][] {
  const groups = new Map<string, Tracker[]>();
  for (const tracker of trackers) {
    const { apiVersion, kind, namespace } = tracker.step.ref;
    const key = [apiVersion, kind, namespace].join(' ');
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(tracker);
  }
  return [...groups.values()];
}
