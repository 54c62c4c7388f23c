/** The data folder or the store cannot be used. The message is written for the person. */
export class HistoryError extends Error {
  override readonly name = 'HistoryError';
}

export class ShuttingDown extends Error {
  override readonly name = 'ShuttingDown';
  override readonly message = 'Fieldwork is shutting down, so it starts no new run.';
}

/** The caller may not do this, or not now. The message is written for them. */
export class Denied extends Error {
  override readonly name = 'Denied';
  readonly code: 'not-found' | 'forbidden' | 'conflict';

  constructor(code: Denied['code'], message: string) {
    super(message);
    this.code = code;
  }
}

/** For the errors of files and databases, whose messages never quote what is being stored. */
export function historyError(attempt: string, cause: unknown): HistoryError {
  if (cause instanceof HistoryError) return cause;
  const reason = cause instanceof Error ? cause.message : String(cause);
  return new HistoryError(`${attempt}: ${reason}.`, { cause });
}

/** The part of pino's logger that runs use. Nothing given to it may hold a manifest. */
export type Log = Record<'info' | 'warn' | 'error', (fields: object, message: string) => void>;
