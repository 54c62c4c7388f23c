import type { Diagnostic, Location } from '@fieldwork/manifest';
import { linesOf, note, type Style } from '../terminal.ts';

const LABELS = { error: '', warning: 'warning: ', info: 'note: ' };
const STYLES: Record<Diagnostic['severity'], Style> = {
  error: 'red',
  warning: 'yellow',
  info: 'dim',
};

/** As compilers write it, which editors and CI turn into a link. */
function placeOf(location: Location | undefined): string {
  return location ? `${location.file ?? 'manifest'}:${location.line}:${location.column}: ` : '';
}

function formatDiagnostic({ severity, location, message }: Diagnostic): string {
  return placeOf(location) + LABELS[severity] + message;
}

export function noteDiagnostic(diagnostic: Diagnostic): void {
  for (const line of linesOf(formatDiagnostic(diagnostic))) note(line, STYLES[diagnostic.severity]);
}
