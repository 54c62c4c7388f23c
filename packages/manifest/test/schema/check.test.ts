import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { JsonObject } from '@fieldwork/json';
import { applyEdits } from '../../src/index.ts';
import { checkObject, schemaFromCrd, schemaFromDocument } from '../../src/schema/index.ts';
import { readOne, widget, widgetCrd } from './fixtures.ts';

const schema = schemaFromCrd(readOne(widgetCrd('example.com')).value, 'v1')!;
const head = 'apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\n';
const withSpec = (spec: string) => `${head}spec: {size: 1, ${spec}}`;
const verdicts = (text: string, options?: { partial: boolean }) =>
  checkObject(readOne(text), schema, options).map((found) => `${found.severity} ${found.code}`);

test('a valid object has nothing to report', () => {
  expect(verdicts(widget('example.com'))).toEqual([]);
});

test.each([
  ['bogus: 1, other: 2', ['error unknown-field', 'error unknown-field']],
  ['__proto__: 1, constructor: 2', ['error unknown-field', 'error unknown-field']],
  ['enabled: "true"', ['error wrong-type']],
  ['serial: 1.5', ['error wrong-type']],
  ['serial: -9007199254740993', ['error out-of-range']],
  ['ratio: 0', ['error out-of-range']],
  ['tier: gold', ['error not-a-choice']],
  ['slug: a1', ['error pattern-mismatch']],
  [`slow: ${'a'.repeat(100)}b`, ['error pattern-mismatch']],
  ['both: z', ['error out-of-range', 'error pattern-mismatch']],
  ['port: true', ['error unquoted-text']],
  ['tags: [a, a]', ['error duplicate-item']],
  ['ports: [{number: 1}, {number: 1, protocol: TCP}]', ['error duplicate-item']],
  ['ports: [{protocol: UDP}]', ['error missing-field']],
  ['template: {kind: Pod}', ['error missing-field']],
  ['limits: {a: 1, b: 2, c: 3}', ['error out-of-range']],
  ['open: {closed: {bogus: 1}}', ['warning unknown-field']],
  ['empty: {bogus: 1}', ['warning unknown-field']],
  ['enabled: null, anything: [1], open: {free: 1}', []],
])('%s', (spec, expected) => {
  expect(verdicts(withSpec(spec))).toEqual(expected);
});

test('a partial object may lack required fields, and keep a value that breaks a rule', () => {
  const text = `${head}spec: {tier: gold, bogus: 1}`;
  expect(verdicts(text, { partial: true })).toEqual([
    'warning not-a-choice',
    'error unknown-field',
  ]);
  expect(verdicts(text)).toContain('error missing-field');
});

describe('quick fixes', () => {
  test.each([
    ['spec:\n  szie: 1 # kept', 'spec:\n  size: 1 # kept', 'Did you mean "size"?'],
    ['spec: {"Size": 1}', 'spec: {"size": 1}', 'Did you mean "size"?'],
    ['spec: {size: 1, tier: Paid}', 'spec: {size: 1, tier: paid}', 'one of "free", "paid"'],
    ['spec: {size: 1, country: NO}', 'spec: {size: 1, country: "NO"}', 'NO without quotes as a b'],
    ['spec: {size: 1, note: 1.10}', 'spec: {size: 1, note: "1.10"}', 'reads 1.10 without quotes'],
  ])('%j', (before, after, message) => {
    const [found, ...others] = checkObject(readOne(head + before), schema);
    expect(others).toEqual([]);
    expect(found?.message).toContain(message);
    expect(applyEdits(head + before, found!.fix!.edits)).toBe(head + after);
    expect(verdicts(head + after)).toEqual([]);
  });
});

test("neither a message nor a fix holds a Secret's value", () => {
  const schemas: JsonObject = {
    Secret: {
      type: 'object',
      'x-kubernetes-group-version-kind': [{ group: '', version: 'v1', kind: 'Secret' }],
      properties: {
        apiVersion: {},
        kind: {},
        metadata: {},
        stringData: { type: 'object', additionalProperties: { type: 'string' } },
      },
    },
  };
  const secret = readOne(
    'apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {a: 987654, b: [987654]}',
  );
  const found = checkObject(secret, schemaFromDocument(schemas, 'v1', 'Secret')!);
  expect(found.map(({ code }) => code)).toEqual(['unquoted-text', 'wrong-type']);
  expect(JSON.stringify(found)).not.toContain('987654');
});

test('a malformed CRD never makes the check throw', () => {
  const keywords = ['type', 'properties', 'items', 'required', 'enum', 'pattern', 'allOf', '$ref'];
  const junk = fc.dictionary(fc.constantFrom(...keywords), fc.jsonValue({ maxDepth: 2 }));
  const object = readOne(widget('example.com'));
  fc.assert(
    fc.property(junk, (spec) => {
      const openAPIV3Schema = { type: 'object', properties: { spec } };
      const crd = { spec: { versions: [{ name: 'v1', schema: { openAPIV3Schema } }] } };
      expect(checkObject(object, schemaFromCrd(crd as JsonObject, 'v1')!)).toBeInstanceOf(Array);
    }),
    { seed: 3, numRuns: 300 },
  );
});
