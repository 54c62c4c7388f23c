import stringWidth from 'string-width';
import { print, printable, type Style } from '../terminal.ts';

const GAP = '  ';
const INDENT = '  ';

/** Puts as many pieces on each line as fit. None is cut, so that a name can still be copied. */
function fill(pieces: string[], gap: string, width: number): string[] {
  const lines: string[] = [];
  for (const piece of pieces) {
    const last = lines.at(-1);
    if (last === undefined || stringWidth(last + gap + piece) > width) lines.push(piece);
    else lines[lines.length - 1] = last + gap + piece;
  }
  return lines;
}

/** The cells that have no column, each after its heading. */
function linesBelow(heading: string[], cells: string[], width: number): string[] {
  const room = width - INDENT.length;
  const pieces = cells.flatMap((cell, at) =>
    cell ? fill(`${heading[at]}: ${cell}`.split(' '), ' ', room) : [],
  );
  return fill(pieces, GAP, room).map((line) => INDENT + line);
}

/** In a terminal, the columns that do not fit go below their row. Elsewhere a row is one line. */
export function printTable(
  heading: string[],
  rows: { cells: string[]; style?: Style }[],
  width = process.stdout.columns || Infinity,
): void {
  // A tab has no width of its own.
  const texts = rows.map(({ cells }) => cells.map((cell) => printable(cell).replaceAll('\t', ' ')));
  const widths = heading.map((_, column) =>
    Math.max(...[heading, ...texts].map((row) => stringWidth(row[column] ?? ''))),
  );
  const endOf = (column: number) =>
    widths.slice(0, column + 1).reduce((sum, each) => sum + GAP.length + each);
  const shown = widths.filter((_, column) => column === 0 || endOf(column) <= width).length;
  const padded = (cell: string, at: number) =>
    cell + ' '.repeat((widths[at] ?? 0) - stringWidth(cell));
  const line = (row: string[]) => row.slice(0, shown).map(padded).join(GAP).trimEnd();
  print(line(heading), 'bold');
  texts.forEach((row, at) => {
    const below = linesBelow(heading.slice(shown), row.slice(shown), width);
    for (const text of [line(row), ...below]) print(text, rows[at]?.style);
  });
}
