import type { Diagnostic } from '@fieldwork/manifest';

/** The request as a whole cannot be planned. It is thrown before the first event and any write. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly code: 'invalid-manifest' | 'invalid-request' | 'limit-exceeded' | 'not-allowed';
  readonly diagnostics: Diagnostic[];

  constructor(code: Refusal['code'], message: string, diagnostics: Diagnostic[] = []) {
    super(message);
    this.code = code;
    this.diagnostics = diagnostics;
  }
}
