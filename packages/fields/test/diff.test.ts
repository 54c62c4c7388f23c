import { expect, test } from 'vitest';
import { diffFields, FieldSet, formatPath } from '../src/index.ts';

const shape = FieldSet.of([
  ['f:env', 'k:{"name":"A"}'],
  ['f:set', 'v:"a"'],
]);
const env = (...pairs) => ({ env: pairs.map(([name, value]) => ({ name, value })) });

test.each([
  ['key order', { a: 1, b: 2 }, { b: 2, a: 1 }, []],
  ['a new map', {}, { m: { a: 1, b: 2 } }, ['added .m.a', 'added .m.b']],
  ['a new empty map', {}, { m: {} }, ['added .m']],
  ['null against absence', { a: null }, {}, ['removed .a']],
  ['a map that becomes a scalar', { m: { a: 1 } }, { m: 1 }, ['changed .m']],
  ['a map that becomes a list', { env: {} }, env(['A', 1]), ['changed .env']],
  ['a list without keys', { args: [1, 2] }, { args: [1, 3] }, ['changed .args']],
  [
    'an item put in front',
    env(['A', 1]),
    env(['B', 1], ['A', 2]),
    ['changed .env[name="A"].value', 'added .env[name="B"]'],
  ],
  ['swapped items', env(['A', 1], ['B', 1]), env(['B', 1], ['A', 1]), ['reordered .env']],
  ['items with one key', env(['A', 1], ['A', 2]), env(['A', 2]), ['changed .env']],
  ['a set', { set: ['a', 'b'] }, { set: ['b', 'c'] }, ['removed .set[="a"]', 'added .set[="c"]']],
  ['close big integers', { n: 2n ** 60n }, { n: 2n ** 60n + 1n }, ['changed .n']],
])('%s', (_, before, after, expected) => {
  expect(
    diffFields(before, after, shape).map(({ type, path }) => `${type} ${formatPath(path)}`),
  ).toEqual(expected);
});

test('old keys come before new ones, and a reordering before the items', () => {
  const before = { b: 1, ...env(['A', 1], ['B', 1]), constructor: 1 };
  const after = { a: 1, ...env(['B', 2], ['A', 1]), b: 2 };
  expect(diffFields(before, after, shape).map(({ path }) => formatPath(path))).toEqual([
    '.b',
    '.env',
    '.env[name="B"].value',
    '.constructor',
    '.a',
  ]);
});

test('the shape is worked out once, and only for a list that differs', () => {
  let calls = 0;
  const counted = () => (calls++, shape);
  diffFields({ a: 1, set: ['a'] }, { a: 2, set: ['a'] }, counted);
  expect(calls).toBe(0);
  const [before, after] = [1, 2].map((n) => ({ ...env(['A', n]), set: [`${n}`] }));
  expect(diffFields(before, after, counted)).toEqual(diffFields(before, after, shape));
  expect(calls).toBe(1);
});
