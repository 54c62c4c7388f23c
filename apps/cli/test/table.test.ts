import { expect, test, vi } from 'vitest';
import { printTable } from '../src/report/table.ts';

function printed(heading: string[], rows: string[][], width?: number) {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  printTable(
    heading,
    rows.map((cells) => ({ cells })),
    width,
  );
  const lines = write.mock.calls.map(([line]) => line);
  write.mockRestore();
  return lines;
}

test('columns line up by their width in a terminal', () => {
  const names = ['東京都', '👩‍👩‍👧', 'e\u0301', 'a\tb'];
  const rows = names.map((name) => [name, '1']);
  expect(printed(['NAME', 'N'], rows)).toEqual([
    'NAME    N\n',
    '東京都  1\n',
    '👩‍👩‍👧      1\n',
    'e\u0301       1\n',
    'a b     1\n',
  ]);
});

const ROWS = [
  ['a1', 'failed', '東京都', 'raise the limit'],
  ['b2', 'ok', 'bo', ''],
];

test.each([
  [36, ['RUN  STATUS  USER    MESSAGE', 'a1   failed  東京都  raise the limit', 'b2   ok      bo']],
  [
    35,
    ['RUN  STATUS  USER', 'a1   failed  東京都', '  MESSAGE: raise the limit', 'b2   ok      bo'],
  ],
  [
    18,
    [
      'RUN  STATUS',
      'a1   failed',
      '  USER: 東京都',
      '  MESSAGE: raise',
      '  the limit',
      'b2   ok',
      '  USER: bo',
    ],
  ],
])('in %i columns, what does not fit goes below its row', (width, lines) => {
  expect(printed(['RUN', 'STATUS', 'USER', 'MESSAGE'], ROWS, width)).toEqual(
    lines.map((line) => `${line}\n`),
  );
});

test('a name that is wider than the terminal stays whole', () => {
  expect(printed(['NAME', 'OF'], [['a-long-name', 'another-long-name']], 8).join('')).toBe(
    'NAME\na-long-name\n  OF:\n  another-long-name\n',
  );
});
