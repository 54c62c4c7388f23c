import { distance } from 'fastest-levenshtein';
import type { Diagnostic, Location } from '../types.ts';

type Fix = Diagnostic['fix'];

/** The candidate that was probably meant, if any is near enough to be a slip. */
export function nearest(word: string, candidates: string[]): string | undefined {
  const typed = word.toLowerCase();
  let limit = Math.max(Math.floor(word.length / 3), word.length > 3 ? 2 : 1);
  let best: string | undefined;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) > limit) continue;
    const steps = distance(typed, candidate.toLowerCase());
    if (steps <= limit) [best, limit] = [candidate, steps - 1];
  }
  return best;
}

/** Two insertions, so that the fix does not carry a value that may be a Secret's. */
export function quoteFix({ line, column, endLine, endColumn }: Location): Fix {
  const quoteAt = (line: number, column: number) => ({
    range: { line, column, endLine: line, endColumn: column },
    text: '"',
  });
  return { title: 'Put it in quotes', edits: [quoteAt(line, column), quoteAt(endLine, endColumn)] };
}

/** Only where `location` spans just the word, bare or in quotes; quotes are kept. */
export function respellFix(location: Location, from: string, to: string): Fix {
  const { line, column, endLine, endColumn } = location;
  const quotes = (endColumn - column - from.length) / 2;
  if (line !== endLine || (quotes !== 0 && quotes !== 1) || !/^[\w$./-]+$/.test(to)) {
    return undefined;
  }
  const range = { line, column: column + quotes, endLine, endColumn: endColumn - quotes };
  return { title: `Change to ${to}`, edits: [{ range, text: to }] };
}
