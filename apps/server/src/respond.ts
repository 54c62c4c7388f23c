import { once } from 'node:events';
import { STATUS_CODES } from 'node:http';
import type { Problem } from '@fieldwork/api';
import { isLongJson, jsonByteParts, stringifyJson } from '@fieldwork/json';
import { asProblemError } from '@fieldwork/service';
import type { ErrorRequestHandler, Response } from 'express';
import type { Logger } from 'pino';
import { Busy } from './limits.ts';

/** Well below the 30 to 60 s after which common ingresses cut a quiet connection. */
const KEEP_ALIVE_MS = 20_000;
const STALLED_MS = 120_000;
const BATCH_LENGTH = 64 * 1024;
const BATCH_MS = 30;

export async function sendJson(response: Response, value: unknown): Promise<void> {
  const json = isLongJson(value) ? Buffer.concat(await jsonByteParts(value)) : stringifyJson(value);
  response.type('application/json').send(json);
}

interface LineOptions {
  /** Aborted when the client goes away. */
  signal: AbortSignal;
  /** Fills a silence with empty lines, and not with spaces before the next event. */
  emptyLines?: boolean;
  /** Waits for the last event even when nobody is left to send it to. */
  toTheEnd?: boolean;
}

/** Each event is sent within `BATCH_MS`, and the next is not asked for until the client has room. */
export async function sendLines(
  response: Response,
  events: AsyncIterable<unknown>,
  { signal, emptyLines, toTheEnd }: LineOptions,
): Promise<void> {
  // JSON may start with spaces, so a program that parses each line need not know about them.
  const keepAlive = setInterval(() => response.write(emptyLines ? '\n' : ' '), KEEP_ALIVE_MS);
  response.setHeader('Content-Type', 'application/x-ndjson');
  response.setHeader('X-Accel-Buffering', 'no');
  response.locals.hasSentEvent = false;
  // A write costs both ends more than most events do, so events that come close together share one.
  let batch = '';
  let flushedAt = -Infinity;
  function flush() {
    if (batch === '') return;
    keepAlive.refresh();
    response.write(batch);
    batch = '';
    flushedAt = performance.now();
  }
  function flushSoon() {
    const wait = flushedAt + BATCH_MS - performance.now();
    if (wait > 0) setTimeout(flush, wait);
    else setImmediate(flush);
  }
  try {
    for await (const event of events) {
      if (toTheEnd && signal.aborted) continue;
      const long = isLongJson(event) && Buffer.concat(await jsonByteParts(event));
      response.locals.hasSentEvent = true;
      if (long) {
        flush();
        response.write(long);
      }
      if (batch === '') flushSoon();
      batch += long ? '\n' : `${stringifyJson(event)}\n`;
      if (batch.length >= BATCH_LENGTH) flush();
      if (!response.writableNeedDrain && !response.destroyed) continue;
      // A client that has stopped reading must not keep its share of the memory for ever.
      const giveUp = setTimeout(() => response.destroy(), STALLED_MS);
      await once(response, 'drain', { signal })
        .catch((error: unknown) => {
          if (!toTheEnd) throw error;
        })
        .finally(() => clearTimeout(giveUp));
    }
  } finally {
    flush();
    clearInterval(keepAlive);
  }
  response.end();
}

export const INTERNAL_ERROR = 'internal-error';

function problemOf(error: unknown): Omit<Problem, 'title'> {
  const known = asProblemError(error);
  if (known) return known.problem;
  // The static file server's refusals, such as of a range past the end of a file.
  if (error instanceof Error && 'expose' in error && error.expose && 'status' in error) {
    return { status: Number(error.status), code: 'invalid-request', detail: error.message };
  }
  if (error instanceof URIError) {
    return {
      status: 400,
      code: 'invalid-request',
      detail: 'The path is not valid percent-encoding.',
    };
  }
  const detail = 'Fieldwork met an unexpected error. Its log says where.';
  return { status: 500, code: INTERNAL_ERROR, detail };
}

export function toProblem(error: unknown): Problem {
  const problem = problemOf(error);
  return { ...problem, title: STATUS_CODES[problem.status] ?? 'Error' };
}

export function sendProblems(log: Logger): ErrorRequestHandler {
  return (error: unknown, { method, path }, response, _next) => {
    // The client left, and the error only says so.
    if (response.closed) return;
    const problem = toProblem(error);
    const about = { user: response.locals.user, method, path };
    response.locals.problem = problem.code;
    if (problem.code === INTERNAL_ERROR) log.error({ ...about, error }, 'request failed');
    else if (problem.status >= 500) log.warn({ ...about, code: problem.code }, problem.title);

    if (response.headersSent && response.locals.hasSentEvent === false) {
      // A keep-alive has already sent the status 200, so the refusal becomes the only line.
      return void response.end(`${stringifyJson({ type: 'problem', ...problem })}\n`);
    }
    // Ending the socket, not the response, delivers the lines so far and shows the stream as cut.
    if (response.headersSent) return void response.socket?.end();
    if (problem.status === 401) response.set('WWW-Authenticate', 'Bearer realm="Fieldwork"');
    if (error instanceof Busy) response.set('Retry-After', String(error.retryAfterSeconds));
    response.status(problem.status).set('Cache-Control', 'no-store');
    response.setHeader('Content-Type', 'application/problem+json');
    response.end(stringifyJson(problem));
  };
}
