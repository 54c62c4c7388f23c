import fc from 'fast-check';
import { expect, test } from 'vitest';
import { printLines, printYaml } from '../src/index.ts';
import { json, read, thing } from './support.ts';

test("lines follow kubectl's layout and know their paths", () => {
  const value = { b: [{ name: 'a', ports: [[80]] }], a: { text: 'x\n\ny\n', on: 'NO', none: {} } };
  expect(printLines(value).map(({ text, path }) => [text, path.join('.')])).toEqual([
    ['b:', 'b'],
    ['- name: a', 'b.0.name'],
    ['  ports:', 'b.0.ports'],
    ['  - - 80', 'b.0.ports.0.0'],
    ['a:', 'a'],
    ['  text: |', 'a.text'],
    ['    x', 'a.text'],
    ['', 'a.text'],
    ['    y', 'a.text'],
    ['  "on": "NO"', 'a.on'],
    ['  none: {}', 'a.none'],
  ]);
});

test('long text is not folded', () => {
  const text = 'word '.repeat(100).trim();
  expect(printYaml({ text })).toBe(`text: ${text}\n`);
});

test('any value reads back exactly, with nothing to report', () => {
  fc.assert(
    fc.property(json, (spec) => {
      const { objects, diagnostics } = read(printYaml(thing(spec)));
      expect(diagnostics).toEqual([]);
      expect(objects.map(({ value }) => value)).toEqual([thing(spec)]);
    }),
    { seed: 3, numRuns: 3000 },
  );
});
