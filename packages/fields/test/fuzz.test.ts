import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  blameObject,
  canonicalSegment,
  formatPath,
  parseSegment,
  readManagedFields,
  sameOwnership,
  writeManagedFields,
} from '../src/index.ts';

const TOKENS = '{ } [ ] " "a" "__proto__" : , \\ \\u003c 1 - . e 1e999 9007199254740993 null'.split(
  ' ',
);
const segment = fc
  .tuple(
    fc.constantFrom('f:', 'k:', 'k:{"a":', 'v:', 'i:', ''),
    fc.array(fc.constantFrom(...TOKENS), { maxLength: 5 }),
  )
  .map(([prefix, tokens]) => prefix + tokens.join(''));

test('any text is read as a segment, or as none, and has one canonical form', () => {
  fc.assert(
    fc.property(segment, (text) => {
      const canonical = canonicalSegment(text);
      expect(canonicalSegment(canonical)).toBe(canonical);
      expect(parseSegment(canonical)?.type).toBe(parseSegment(text)?.type);
      expect(formatPath([text])).not.toBe('');
    }),
    { seed: 1, numRuns: 5000 },
  );
});

test.each(['v:', 'k:{"a":'])('JSON nested without bound after %s is no segment', (prefix) => {
  const text = `${prefix}${'['.repeat(100_000)}${']'.repeat(100_000)}${prefix === 'v:' ? '' : '}'}`;
  expect(parseSegment(text)).toBeUndefined();
  expect(canonicalSegment(text)).toBe(text);
});

test('entries of any shape can be blamed, and survive being written back', () => {
  const junk = fc.jsonValue({ maxDepth: 1 });
  const key = fc.oneof(segment, fc.constantFrom('f:spec', 'f:a', 'i:0'));
  const level = (below) => fc.dictionary(key, fc.oneof(junk, below), { maxKeys: 3 });
  const entry = fc.record({
    manager: junk,
    operation: fc.oneof(junk, fc.constant('Apply')),
    time: junk,
    fieldsV1: level(level(level(junk))),
  });
  fc.assert(
    fc.property(fc.oneof(junk, fc.tuple(entry, junk)), junk, (managedFields, a) => {
      const object = { kind: 'Thing', metadata: { managedFields }, spec: { a } };
      expect(blameObject(object).object.spec).toEqual(object.spec);
      const once = readManagedFields({
        metadata: { managedFields: writeManagedFields(readManagedFields(object)) },
      });
      const twice = readManagedFields({ metadata: { managedFields: writeManagedFields(once) } });
      expect(sameOwnership(once, twice)).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});
