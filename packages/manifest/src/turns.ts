/** Long work, which yields wherever it may be paused. */
export type Work<Result> = Generator<void, Result>;

const TURN_MS = 20;

export function atOnce<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** Lets the event loop serve others between turns. Work that fits in one turn never waits. */
export async function inTurns<Result>(work: Work<Result>, signal?: AbortSignal): Promise<Result> {
  for (let turnEnd = performance.now() + TURN_MS; ;) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() < turnEnd) continue;
    await new Promise((resolve) => setTimeout(resolve));
    signal?.throwIfAborted();
    turnEnd = performance.now() + TURN_MS;
  }
}
