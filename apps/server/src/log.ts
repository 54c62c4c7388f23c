import { performance } from 'node:perf_hooks';
import type { RequestHandler } from 'express';
import { destination, pino, stdTimeFunctions, type Logger } from 'pino';

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;

/** Where an error came from, without its message, which could quote a request or a Secret. */
function describeError(error: unknown) {
  if (!(error instanceof Error)) return { type: typeof error };
  const trace = error.stack?.replace(error.message, '') ?? '';
  return {
    type: error.name,
    code: 'code' in error ? error.code : undefined,
    stack: trace.split('\n').flatMap((line) => /^ {4}at (.*)/.exec(line)?.[1] ?? []),
  };
}

export function createLog(level: (typeof LOG_LEVELS)[number]): Logger {
  return pino(
    {
      level,
      base: undefined,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { error: describeError },
    },
    destination({ fd: 2, sync: true }),
  );
}

/** Never the query, headers or body: they carry the token and manifests. */
export function logRequests(log: Logger): RequestHandler {
  return ({ method, path }, response, next) => {
    const started = performance.now();
    response.on('close', () => {
      const ms = Math.round(performance.now() - started);
      log.debug({ method, path, status: response.statusCode, ms }, 'request');
    });
    next();
  };
}
