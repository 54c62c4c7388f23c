import { STATUS_CODES } from 'node:http';
import type { Problem } from '@fieldwork/api';
import { Refusal } from '@fieldwork/engine';
import { ApiError, ConnectionError, KubeconfigError, UnknownKindError } from '@fieldwork/kube';
import { Denied, HistoryError, ShuttingDown } from '@fieldwork/runs';
import { StoreUnavailable } from '@fieldwork/store';

/** A refusal whose message is written for the caller. */
export class HttpError extends Error {
  override readonly name = 'HttpError';
  readonly status: number;
  readonly code: string;

  constructor(status: number, code: string, detail: string) {
    super(detail);
    this.status = status;
    this.code = code;
  }
}

const REFUSAL_STATUS: Record<Refusal['code'], number> = {
  'invalid-request': 400,
  'not-allowed': 403,
  'limit-exceeded': 413,
  'invalid-manifest': 422,
};

const DENIAL_STATUS: Record<Denied['code'], number> = {
  'not-found': 404,
  forbidden: 403,
  conflict: 409,
};

/** The cluster's answers that mean the same to our caller. Its 401 is not about our token. */
const CLUSTER_CODES = new Map([
  [400, 'invalid-request'],
  [403, 'forbidden'],
  [404, 'not-found'],
  [405, 'not-supported'],
  [410, 'expired'],
  [422, 'invalid-request'],
  [429, 'too-many-requests'],
]);

export const INTERNAL_ERROR = 'internal-error';

function problem(status: number, code: string, detail: string): Problem {
  return { title: STATUS_CODES[status] ?? 'Error', status, code, detail };
}

/** An unexpected error's message could quote anything, a Secret included, so it is left out. */
export function toProblem(error: unknown): Problem {
  if (error instanceof HttpError) return problem(error.status, error.code, error.message);
  if (error instanceof Denied) return problem(DENIAL_STATUS[error.code], error.code, error.message);
  if (error instanceof Refusal) {
    const { code, message, diagnostics } = error;
    return { ...problem(REFUSAL_STATUS[code], code, message), diagnostics };
  }
  if (error instanceof ApiError) {
    const code = CLUSTER_CODES.get(error.status);
    if (code) return problem(error.status, code, error.message);
    if (error.status !== 401) return problem(502, 'cluster-error', error.message);
    const detail = `The cluster did not accept the credentials: ${error.message}`;
    return problem(502, 'cluster-unauthorized', detail);
  }
  if (error instanceof UnknownKindError) {
    return error.missing === 'unavailable'
      ? problem(502, 'cluster-error', error.message)
      : problem(404, 'unknown-kind', error.message);
  }
  if (error instanceof ConnectionError || error instanceof KubeconfigError) {
    return problem(502, 'cluster-unreachable', error.message);
  }
  if (error instanceof HistoryError) return problem(503, 'history-unavailable', error.message);
  if (error instanceof StoreUnavailable) {
    // Its message names the database's address, and this caller may be anonymous.
    return problem(
      503,
      'store-unavailable',
      "Fieldwork's database does not answer. Try again shortly.",
    );
  }
  if (error instanceof ShuttingDown) return problem(503, 'shutting-down', error.message);
  // The static file server's refusals, such as of a range past the end of a file.
  if (error instanceof Error && 'expose' in error && error.expose && 'status' in error) {
    return problem(Number(error.status), 'invalid-request', error.message);
  }
  if (error instanceof URIError) {
    return problem(400, 'invalid-request', 'The path is not valid percent-encoding.');
  }
  return problem(500, INTERNAL_ERROR, 'Fieldwork met an unexpected error. Its log says where.');
}
