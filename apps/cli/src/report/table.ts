import { print, printable, type Style } from '../terminal.ts';

export function printTable(heading: string[], rows: { cells: string[]; style?: Style }[]): void {
  const texts = rows.map(({ cells }) => cells.map(printable));
  const widths = heading.map((title, column) =>
    Math.max(title.length, ...texts.map((row) => row[column]?.length ?? 0)),
  );
  const line = (row: string[]) =>
    row
      .map((cell, at) => cell.padEnd(widths[at] ?? 0))
      .join('  ')
      .trimEnd();
  print(line(heading), 'bold');
  texts.forEach((row, at) => print(line(row), rows[at]?.style));
}
