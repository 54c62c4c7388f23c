/** Long work, which yields wherever it may be paused. */
export type Work<Result> = Generator<void, Result>;

const SLICE_MS = 20;

export function runToEnd<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** Lets the event loop run between slices of the work. Work that fits in the first never waits. */
export async function runInSlices<Result>(
  work: Work<Result>,
  signal?: AbortSignal,
  firstSliceMs = SLICE_MS,
): Promise<Result> {
  for (let sliceEnd = performance.now() + firstSliceMs; ;) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() < sliceEnd) continue;
    await new Promise((resolve) => setTimeout(resolve));
    signal?.throwIfAborted();
    sliceEnd = performance.now() + SLICE_MS;
  }
}

/** Like `map`, for work whose length cannot be told beforehand. */
export function mapInSlices<Item, Result>(
  items: Iterable<Item>,
  transform: (item: Item) => Result,
): Promise<Result[]> {
  function* mapping(): Work<Result[]> {
    const results: Result[] = [];
    for (const item of items) {
      results.push(transform(item));
      yield;
    }
    return results;
  }
  return runInSlices(mapping());
}

/** Like `filter`, in the same way. */
export async function filterInSlices<Item>(
  items: Iterable<Item>,
  isWanted: (item: Item) => boolean,
): Promise<Item[]> {
  return (await mapInSlices(items, (item) => (isWanted(item) ? [item] : []))).flat();
}
