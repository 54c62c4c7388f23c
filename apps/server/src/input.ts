import { promisify } from 'node:util';
import { parseJson, type Json } from '@fieldwork/json';
import { LIMITS } from '@fieldwork/manifest';
import express, { type Request, type Response } from 'express';
import { z } from 'zod';
import { HttpError } from './problem.ts';

const MEBIBYTE = 1024 * 1024;
/** JSON escapes double a manifest's quotes and line breaks; the rest is for fingerprints. */
const BODY_LIMIT = 2 * LIMITS.bytes + 8 * MEBIBYTE;
const MAX_ISSUES = 10;
const LONGEST_ISSUE = 300;

const readBytes = promisify(express.raw({ type: () => true, limit: BODY_LIMIT }));

const invalid = (detail: string) => new HttpError(400, 'invalid-request', detail);

function tooLarge(): HttpError {
  const limits = `${BODY_LIMIT / MEBIBYTE} MiB, and its manifests ${LIMITS.bytes / MEBIBYTE} MiB`;
  const detail = `A request may hold at most ${limits}. Apply it in parts.`;
  return new HttpError(413, 'limit-exceeded', detail);
}

/** Parsers' errors quote the text, which may hold a Secret, so none of them is passed on. */
export async function readBody(request: Request, response: Response): Promise<Json> {
  if (!request.is('application/json')) {
    const detail = 'Send a JSON body, with the header "Content-Type: application/json".';
    throw new HttpError(415, 'unsupported-media-type', detail);
  }
  if (Number(request.get('content-length')) > BODY_LIMIT) throw tooLarge();
  await readBytes(request, response).catch((error: { status?: number }) => {
    throw error.status === 413 ? tooLarge() : invalid('The body could not be read to its end.');
  });
  try {
    return parseJson(new TextDecoder('utf-8', { fatal: true }).decode(request.body as Buffer));
  } catch {
    throw invalid('The body is not valid JSON in UTF-8.');
  }
}

/** One line for each fault, naming the place and never the value. */
export function describeIssues({ issues }: z.ZodError): string[] {
  return issues.slice(0, MAX_ISSUES).map((issue) => {
    const place = z.core.toDotPath(issue.path);
    return (place ? `${place}: ${issue.message}` : issue.message).slice(0, LONGEST_ISSUE);
  });
}

export function validate<T>(schema: z.ZodType<T>, value: unknown, part: 'query' | 'body'): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw invalid(`The request's ${part} is not valid. ${describeIssues(result.error).join('; ')}`);
}
