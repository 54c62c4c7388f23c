import { useEffect, useMemo, useState } from 'react';
import { followStream, STARTING, type StreamState } from './stream.ts';

/** Follows a GET stream while it is shown, and from its start again for each new `attempt`. */
export function useStream(path: string | undefined, attempt: number): StreamState | undefined {
  const source = useMemo(() => (path ? { path, attempt } : undefined), [path, attempt]);
  const [latest, setLatest] = useState<{ source: object; state: StreamState }>();
  useEffect(() => {
    if (!source) return undefined;
    const controller = new AbortController();
    void followStream(source.path, { signal: controller.signal }, (state) =>
      setLatest({ source, state }),
    );
    return () => controller.abort();
  }, [source]);
  return source && (latest?.source === source ? latest.state : STARTING);
}
