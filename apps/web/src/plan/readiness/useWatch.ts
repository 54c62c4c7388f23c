import { useState } from 'react';
import { runPath } from '../../api/client.ts';
import { STARTING } from '../stream.ts';
import type { Run } from '../useRun.ts';
import { useStream } from '../useStream.ts';

/** The readiness of a run's objects as they are now, once it has ended. */
export function useWatch(run: Run | undefined, isAutomatic: boolean) {
  const [asked, setAsked] = useState({ id: '', times: 0 });
  const { counts, stopped, run: id } = run?.summary ?? {};
  const isWatchable =
    id !== undefined &&
    stopped !== 'preflight' &&
    !!counts &&
    counts.created + counts.configured + counts.replaced + counts.unchanged > 0;
  const times = asked.id === id ? asked.times : 0;
  const isWanted = isWatchable && (isAutomatic || times > 0);
  const stream = useStream(isWanted ? runPath(id, 'readiness') : undefined, times);
  return {
    readiness: (stream ?? STARTING).readiness,
    isStarted: isWanted,
    isFollowing: stream?.status === 'streaming',
    problem: stream?.problem,
    start: isWatchable ? () => setAsked({ id, times: times + 1 }) : undefined,
  };
}
