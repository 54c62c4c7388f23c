/** A failure whose message is written for the person who started the sandbox. */
export class SandboxError extends Error {
  override readonly name = 'SandboxError';
}

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // fetch says only "fetch failed" and keeps the reason in its cause.
  return error instanceof TypeError && error.cause ? messageOf(error.cause) : error.message;
}

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof Error && 'code' in error && error.code === code;
}
