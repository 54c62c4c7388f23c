const listeners = new WeakMap<AbortSignal, Set<() => void>>();

/**
 * Returns the function that stops listening. Thousands of requests share one signal, and
 * `addEventListener` takes longer with each listener, so a signal gets only one.
 */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (!signal) return () => {};
  const known = listeners.get(signal);
  const waiting = known ?? new Set();
  if (!known) {
    listeners.set(signal, waiting);
    signal.addEventListener('abort', () => waiting.forEach((call) => call()), { once: true });
  }
  waiting.add(listener);
  return () => waiting.delete(listener);
}

/** Stops waiting when the signal aborts; the work goes on for whoever else shares it. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    const stop = onAbort(signal, () => reject(signal.reason));
    work.then(resolve, reject).finally(stop);
  });
}

export async function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  try {
    await unlessAborted(new Promise((resolve) => (timer = setTimeout(resolve, ms))), signal);
  } finally {
    clearTimeout(timer);
  }
}
