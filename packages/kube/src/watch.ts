import type { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { numberAt, objectAt, stringAt, type JsonObject } from '@fieldwork/json';
import { onAbort, pause } from './abort.ts';
import { errorFromResponse, statusError, tryParse } from './response.ts';
import { collectionPath, query } from './encode.ts';
import { ApiError, ConnectionError, isTemporary } from './errors.ts';
import { list } from './read.ts';
import type { Session } from './connection.ts';
import type { Collection, WatchEvent, WatchOptions } from './types.ts';

const PAGE_SIZE = 500;
/** The server ends each watch after this long, so one that outlives it is known to be dead. */
const WATCH_SECONDS = 120;
const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 5000;

export async function* watch(
  session: Session,
  collection: Collection,
  options: WatchOptions = {},
): AsyncGenerator<WatchEvent> {
  const { signal, sample, onConnection } = options;
  /** What the caller has been told exists, to report deletions that an expired watch missed. */
  const known = new Map<string, JsonObject>();
  let resourceVersion: string | undefined;
  let synced = false;
  for (let delay = FIRST_PAUSE_MS; ; delay = Math.min(delay * 2, LONGEST_PAUSE_MS)) {
    const startedAt = performance.now();
    try {
      if (resourceVersion === undefined) {
        resourceVersion = yield* relist(session, collection, options, known);
        synced = true;
        yield { type: 'synced' };
      }
      for await (const { type, object } of changes(session, collection, options, resourceVersion)) {
        signal?.throwIfAborted();
        delay = FIRST_PAUSE_MS;
        const since: string = resourceVersion;
        resourceVersion = stringAt(object, 'metadata', 'resourceVersion') ?? resourceVersion;
        if (type === 'BOOKMARK') continue;
        if (type === 'DELETED') known.delete(idOf(object));
        else if (!sample) known.set(idOf(object), object);
        yield { type: type === 'DELETED' ? 'deleted' : 'changed', object, since };
      }
    } catch (error) {
      signal?.throwIfAborted();
      if (isExpired(error)) resourceVersion = undefined;
      else if (!synced || !isTemporary(error) || session.connect().closed) throw error;
      else onConnection?.(error);
    }
    if (performance.now() - startedAt > LONGEST_PAUSE_MS) delay = FIRST_PAUSE_MS;
    await pause(delay, signal);
  }
}

function idOf(object: JsonObject): string {
  return ['namespace', 'name', 'uid'].map((key) => stringAt(object, 'metadata', key)).join('/');
}

function isExpired(error: unknown): boolean {
  if (!(error instanceof ApiError)) return false;
  // A version is too large when the cluster has been restored from a backup.
  return error.status === 410 || error.causes.some((c) => c.reason === 'ResourceVersionTooLarge');
}

/** Reports the current state, and returns its resourceVersion. */
async function* relist(
  session: Session,
  collection: Collection,
  options: WatchOptions,
  known: Map<string, JsonObject>,
): AsyncGenerator<WatchEvent, string> {
  const current = new Map<string, JsonObject>();
  let page;
  do {
    page = await list(session, collection, {
      ...options,
      limit: options.sample ?? PAGE_SIZE,
      continue: page?.continue,
    });
    for (const object of page.items) current.set(idOf(object), object);
  } while (page.continue && !options.sample);
  for (const [id, object] of known) {
    if (current.has(id)) continue;
    known.delete(id);
    yield { type: 'deleted', object, listed: true };
  }
  for (const [index, [id, object]] of [...current].entries()) {
    // Without a pause, the caller would handle a whole large list before any other request.
    if (index % PAGE_SIZE === PAGE_SIZE - 1) await nextTurn();
    if (!options.sample) known.set(id, object);
    yield { type: 'changed', object, listed: true };
  }
  return page.resourceVersion;
}

async function* changes(
  session: Session,
  collection: Collection,
  { labelSelector, fieldSelector, signal, onConnection }: WatchOptions,
  resourceVersion: string,
) {
  const search = query({
    watch: true,
    resourceVersion,
    allowWatchBookmarks: true,
    timeoutSeconds: WATCH_SECONDS,
    labelSelector,
    fieldSelector,
  });
  const path = collectionPath(collection) + search;
  const response = await session.send({ method: 'GET', path, streams: true, signal });
  const { stream } = response;
  if (!stream) throw errorFromResponse(response);
  const timer = setTimeout(() => stream.destroy(), (WATCH_SECONDS + 15) * 1000).unref();
  const stopListening = onAbort(signal, () => stream.destroy());
  try {
    signal?.throwIfAborted();
    onConnection?.();
    for await (const line of lines(stream)) {
      const event = tryParse(line);
      const type = stringAt(event, 'type');
      const object = objectAt(event, 'object');
      if (!type || !object) throw new ConnectionError('A watch was garbled.', { sent: true });
      if (type === 'ERROR') throw statusError(object, numberAt(object, 'code') ?? 500);
      yield { type, object };
    }
  } finally {
    clearTimeout(timer);
    stopListening();
    stream.destroy();
  }
}

/** Unlike `readline`, this splits at line feeds alone and never yields a line that was cut. */
async function* lines(stream: Readable): AsyncGenerator<string> {
  let rest = '';
  try {
    for await (const chunk of stream.setEncoding('utf8') as AsyncIterable<string>) {
      const parts = chunk.split('\n');
      parts[0] = rest + parts[0];
      rest = parts.pop() ?? '';
      yield* parts.filter((line) => line.trim());
    }
  } catch (cause) {
    throw new ConnectionError('A watch was cut.', { sent: true, cause });
  }
}
