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

  /** Headed by the first error among the diagnostics. */
  static of(code: Refusal['code'], diagnostics: Diagnostic[]): Refusal {
    const [first, ...others] = diagnostics.filter(({ severity }) => severity === 'error');
    const more = others.length > 0 ? ` (and ${others.length} more)` : '';
    return new Refusal(code, `${first?.message ?? 'The request was refused.'}${more}`, diagnostics);
  }
}
