import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  canonicalJson,
  isEqual,
  parseJson,
  stringifyJson,
  valueAt,
  withoutValue,
  withValue,
} from '../src/index.ts';

test.each([
  ['9007199254740991', 9007199254740991],
  ['9007199254740993', 9007199254740993n],
  ['-9223372036854775808', -9223372036854775808n],
  ['0.12345678901234568', 0.12345678901234568],
  ['"9007199254740993"', '9007199254740993'],
])('%s is read and written exactly', (text, value) => {
  expect(parseJson(`[${text}]`)).toEqual([value]);
  expect(stringifyJson([value])).toBe(`[${text}]`);
});

test('any value survives the trip to text and back, beside a big integer', () => {
  fc.assert(
    fc.property(fc.json(), fc.bigInt(2n ** 53n, 2n ** 63n - 1n), (text, big) => {
      // A huge float prints as digits alone, which then read as the integer that they spell.
      fc.pre(!/\d{16}/.test(text));
      const value = [JSON.parse(text), big];
      expect(isEqual(parseJson(stringifyJson(value)), value)).toBe(true);
      expect(isEqual(parseJson(canonicalJson(value)), value)).toBe(true);
    }),
    { seed: 1 },
  );
});

test.each(['__proto__', 'constructor', 'toJSON'])('%s is an ordinary key', (key) => {
  expect(valueAt({}, [key])).toBeUndefined();
  const value = withValue({ big: 2n ** 60n }, ['data', key], 'x');
  const text = `{"big":1152921504606846976,"data":{"${key}":"x"}}`;
  expect(stringifyJson(value)).toBe(text);
  expect(valueAt(parseJson(text), ['data', key])).toBe('x');
  expect(withoutValue(value, ['data', key]).data).toEqual({});
});

test('edits leave the original alone', () => {
  const original = { list: [{ a: 1 }, { a: 2 }] };
  expect(withValue(original, ['list', 1, 'a'], 3)).toEqual({ list: [{ a: 1 }, { a: 3 }] });
  expect(withoutValue(original, ['list', 0])).toEqual({ list: [{ a: 2 }] });
  expect(withoutValue(original, ['list', 5])).toBe(original);
  expect(original).toEqual({ list: [{ a: 1 }, { a: 2 }] });
});

test('canonical text ignores key order but not list order', () => {
  expect(canonicalJson({ b: [2, 1], a: null })).toBe('{"a":null,"b":[2,1]}');
  expect(canonicalJson({ '': {}, a: [] })).toBe('{"":{},"a":[]}');
});

test('canonical text spells every character as the native writer does, since fingerprints hold it', () => {
  const texts = Array.from({ length: 0x10000 }, (_, code) => `a${String.fromCharCode(code)}`);
  const differs = (text) => canonicalJson({ [text]: text }) !== JSON.stringify({ [text]: text });
  expect(texts.filter(differs)).toEqual([]);
  expect(canonicalJson('line\n')).toBe('"line\\n"');
});

test.each([
  [{ a: 1, b: 2 }, { b: 2, a: 1 }, true],
  [{ a: 1 }, { a: 1, b: 2 }, false],
  [{ a: null }, { b: null }, false],
  [{ constructor: null }, { a: null }, false],
  [JSON.parse('{"__proto__":{}}'), { a: {} }, false],
  [JSON.parse('{"__proto__":1}'), JSON.parse('{"__proto__":1}'), true],
  [[1, 2], [1, 2, 3], false],
  [[], {}, false],
  [{ 0: 'a' }, ['a'], false],
])('%j equals %j: %s', (a, b, expected) => {
  expect([isEqual(a, b), isEqual(b, a)]).toEqual([expected, expected]);
});
