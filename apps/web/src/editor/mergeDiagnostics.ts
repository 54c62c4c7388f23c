import type { Diagnostic, Location } from '@fieldwork/manifest';
import type { Analysis } from './types.ts';

export type Problem = Diagnostic & { location: Location };

const isPlaced = (found: Diagnostic): found is Problem => found.location !== undefined;
const placeOf = ({ location }: Problem) => `${location.line}:${location.column}`;
const identityOf = (problem: Problem) => `${placeOf(problem)} ${problem.message}`;

/**
 * One list for the editor. Where the server has refused a field, its word stands in for the
 * schema's, and inherits the schema's quick fix.
 */
export function mergeDiagnostics(
  { diagnostics, hints }: Pick<Analysis, 'diagnostics' | 'hints'>,
  fromServer: Diagnostic[],
): Problem[] {
  const hinted = new Map(hints.filter(isPlaced).map((hint) => [placeOf(hint), hint]));
  const server = fromServer.filter(isPlaced).map((problem) => {
    const hint = problem.severity === 'error' ? hinted.get(placeOf(problem)) : undefined;
    return hint?.fix ? { ...problem, fix: hint.fix } : problem;
  });
  const refused = new Set(server.filter(({ severity }) => severity === 'error').map(placeOf));
  const open = hints.filter(isPlaced).filter((hint) => !refused.has(placeOf(hint)));
  const all = [...open, ...server, ...diagnostics.filter(isPlaced)];
  return [...new Map(all.map((problem) => [identityOf(problem), problem])).values()];
}
