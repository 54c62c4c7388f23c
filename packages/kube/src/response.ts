import { STATUS_CODES, type IncomingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  isObject,
  listAt,
  objectAt,
  parseJson,
  parseJsonInSteps,
  runInSlices,
  stringAt,
  type Json,
  type JsonObject,
} from '@fieldwork/json';
import { ApiError, ConnectionError } from './errors.ts';

const EXCERPT_LENGTH = 300;
const EXCERPT_SOURCE_LENGTH = 16_384;

export interface ApiResponse {
  status: number;
  headers: IncomingHttpHeaders;
  warnings: string[];
  text: string;
  /** The unread body, for a request that `streams`. */
  stream?: Readable;
}

const LONG_BODY = 128 * 1024;
/** This much takes about 50 ms. Parsing in steps is several times slower. */
const MOST_PARSED_AT_ONCE = 4 * 1024 * 1024;

export function tryParse(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

export function stringsAt(value: Json | undefined, ...path: string[]): string[] {
  return listAt(value, ...path).filter((item) => typeof item === 'string');
}

export function isStatus(body: Json | undefined): boolean {
  return stringAt(body, 'kind') === 'Status' && (stringAt(body, 'apiVersion') ?? 'v1') === 'v1';
}

export function isKubernetesObject(body: JsonObject): boolean {
  return typeof body.kind === 'string' && isObject(body.metadata) && !isStatus(body);
}

/** The body of a success. A refusal is thrown, and so is a "success" that is not `expected`. */
export function readBody(response: ApiResponse, expected = isKubernetesObject): JsonObject {
  return checkedBody(response, tryParse(response.text), expected);
}

let lastTurn: Promise<unknown> = Promise.resolve();

/** As `readBody`, for an answer that may be long enough to hold up a server's other requests. */
export async function readLongBody(response: ApiResponse, expected = isKubernetesObject) {
  const { text } = response;
  // Many answers can arrive together, so each long one gets its own turn of the event loop.
  if (text.length > LONG_BODY) await (lastTurn = lastTurn.then(() => nextTurn()));
  if (text.length <= MOST_PARSED_AT_ONCE) return readBody(response, expected);
  const body = await runInSlices(parseJsonInSteps(text)).catch(() => undefined);
  return checkedBody(response, body, expected);
}

function checkedBody(
  response: ApiResponse,
  body: Json | undefined,
  expected: typeof isKubernetesObject,
): JsonObject {
  if (response.status < 200 || response.status > 299) throw errorFromResponse(response);
  if (isObject(body) && expected(body)) return body;
  // Anything but a page or a Status may be part of a Secret, so it is not quoted.
  const said = isHtml(response.text) ? excerpt(response.text) : isStatus(body) && messageOf(body);
  throw new ConnectionError(
    `The server answered ${statusLine(response.status)}, but not with the Kubernetes object asked for; a proxy may be in the way${said ? `: ${said}` : '.'}`,
    { sent: true },
  );
}

export function errorFromResponse(response: ApiResponse): ApiError {
  const { status, warnings } = response;
  const body = tryParse(response.text);
  if (isStatus(body)) return statusError(body, status, warnings);
  const said = describe(response, body);
  const message = `The server answered ${statusLine(status)}${said ? `: ${said}` : ' with no message.'}`;
  return new ApiError(message, { status, warnings });
}

export function statusError(body: Json | undefined, status: number, warnings?: string[]): ApiError {
  const reason = stringAt(body, 'reason') || undefined;
  const causes = listAt(body, 'details', 'causes').map((cause) => ({
    reason: stringAt(cause, 'reason'),
    message: stringAt(cause, 'message') ?? '',
    field: stringAt(cause, 'field'),
  }));
  const message =
    messageOf(body) ||
    causes.map((cause) => cause.message).join('; ') ||
    `The server answered ${statusLine(status)}${reason ? `: ${reason}` : ' with no message.'}`;
  const details = objectAt(body, 'details');
  return new ApiError(message, { status, reason, causes, details, warnings });
}

function describe({ status, headers, text }: ApiResponse, body: Json | undefined): string {
  if (status >= 300 && status < 400 && headers.location) {
    // The query of a sign-in redirect can carry a credential.
    const place = headers.location.replace(/[?#].*/, '');
    return `a redirect to ${excerpt(place)}, which is not followed.`;
  }
  return excerpt(typeof body === 'string' ? body : messageOf(body) || text);
}

const messageOf = (body: Json | undefined) => stringAt(body, 'message')?.trim() ?? '';
const isHtml = (text: string) => /^\s*</.test(text);
const statusLine = (status: number) => `${status} ${STATUS_CODES[status] ?? ''}`.trim();

/** One short line of plain text. */
export function excerpt(text: string): string {
  const start = text.slice(0, EXCERPT_SOURCE_LENGTH);
  const plain = isHtml(start)
    ? start.replace(/<(script|style)\b[^]*?(?:<\/\1>|$)|<[^<>]*>?/gi, ' ')
    : start;
  const line = Array.from(plain.replace(/[\s\p{Cc}]+/gu, ' ').trim());
  return line.slice(0, EXCERPT_LENGTH).join('') + (line.length > EXCERPT_LENGTH ? '…' : '');
}

// RFC 7234: code, agent, "text" and an optional "date". A proxy may join several with commas.
const WARNING = /[\s,]*(\d{3}) [^\s"]+ "((?:[^"\\]|\\[^])*)"(?: "[^"]*")?\s*(?:,|$)/gy;

/** The texts of Kubernetes' warnings (code 299), each once. Other codes come from caches. */
export function parseWarnings(headers: readonly string[]): string[] {
  const texts = headers
    // Node reads header bytes as Latin-1, and the server writes UTF-8.
    .flatMap((header) => [...Buffer.from(header, 'latin1').toString().matchAll(WARNING)])
    .filter(([, code]) => code === '299')
    .map(([, , text = '']) => text.replace(/\\([^])/g, '$1'));
  return [...new Set(texts)].filter(Boolean);
}
