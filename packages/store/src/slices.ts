import { setImmediate as nextTurn } from 'node:timers/promises';
import { mapInSlices, parseJson } from '@fieldwork/json';

/** Keeps a statement's parameters well below both databases' limits. */
const MOST_ITEMS = 500;
const MOST_BYTES = 2 * 2 ** 20;

/**
 * Gives the items a few at a time, and lets other work run in between. SQLite answers without
 * leaving the thread, so awaiting it alone would hold the process for a whole large run.
 */
export async function* inSlices<Item>(
  items: Item[],
  sizeOf: (item: Item) => number = () => 0,
): AsyncGenerator<Item[]> {
  let slice: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    if (slice.length === MOST_ITEMS || bytes >= MOST_BYTES) {
      yield slice;
      [slice, bytes] = [[], 0];
      await nextTurn();
    }
    slice.push(item);
    bytes += sizeOf(item);
  }
  if (slice.length > 0) yield slice;
}

export const parseLines = <Value>(lines: string[]): Promise<Value[]> =>
  mapInSlices(lines, (line) => parseJson(line) as Value);
