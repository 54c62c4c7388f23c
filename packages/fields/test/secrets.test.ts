import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskPair, maskSecret, scrubberOf } from '../src/index.ts';

const base64 = (text) => Buffer.from(text).toString('base64');
const secret = (value, annotations = {}) => ({
  kind: 'Secret',
  metadata: { annotations },
  data: { key: base64(value) },
});

test('a pair differs exactly where the values do', () => {
  const [before, after] = maskPair(
    { kind: 'Secret', data: { a: 'x', b: 'x', c: 'x' } },
    { kind: 'Secret', data: { a: 'x', b: 'y', d: 'x' } },
  );
  expect(before.data).toEqual({ a: '(hidden)', b: '(hidden: old value)', c: '(hidden)' });
  expect(after.data).toEqual({ a: '(hidden)', b: '(hidden: new value)', d: '(hidden)' });
});

test.each([
  ['kubectl.kubernetes.io/last-applied-configuration', 'anything', '(hidden)'],
  ['objectset.rio.cattle.io/applied', 'H4sIAAAA', '(hidden)'],
  ['example.com/copy', '{"data":{"key":"b2xkZXI="}}', '(hidden)'],
  ['example.com/note', 'was set to correct-horse', '(hidden)'],
  ['example.com/note', 'rotated monthly', 'rotated monthly'],
])('the annotation %s: %s is shown as %s', (key, value, shown) => {
  expect(maskSecret(secret('correct-horse', { [key]: value })).metadata.annotations[key]).toBe(
    shown,
  );
});

test('other kinds are left alone', () => {
  const configMap = { kind: 'ConfigMap', data: { key: 'plain-text' } };
  expect(maskSecret(configMap)).toBe(configMap);
  expect(scrubberOf([configMap])('bad plain-text')).toBe('bad plain-text');
});

test.each([
  ['expected string, got &value.valueUnstructured{Value:1.5e+06}', 'expected string, got (hidden)'],
  ['Invalid value: []byte{0x61, 0x62}: bad', 'Invalid value: (hidden): bad'],
  ["invalid character 'x' looking for a value", 'invalid character looking for a value'],
  ['the table has "ab" in it', 'the table has "(hidden)" in it'],
])('%s is scrubbed', (message, scrubbed) => {
  expect(scrubberOf([secret('ab')])(message)).toBe(scrubbed);
});

test('no spelling of a value survives in a message', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.string(), (head, tail) => {
      const value = `${head}marker${tail}`;
      const message = `denied ${value}, ${JSON.stringify(value)} and ${base64(value)}`;
      const scrubbed = scrubberOf([secret(value)])(message);
      expect(scrubbed).not.toContain('marker');
      expect(scrubbed).not.toContain(base64(value));
    }),
    { seed: 3, numRuns: 300 },
  );
});

test("a Secret's keys are paired by name, in whatever order they come", () => {
  const data = fc.dictionary(fc.constantFrom('a', 'b', 'c', 'd'), fc.constantFrom('eA==', 'eQ=='));
  const masked = (own, other, mask) =>
    Object.entries(own).map(([key, value]) => [
      key,
      key in other && other[key] !== value ? mask : '(hidden)',
    ]);
  fc.assert(
    fc.property(data, data, (old, next) => {
      const states = maskPair({ kind: 'Secret', data: old }, { kind: 'Secret', data: next });
      expect(states.map((state) => Object.entries(state!.data!))).toEqual([
        masked(old, next, '(hidden: old value)'),
        masked(next, old, '(hidden: new value)'),
      ]);
    }),
    { seed: 1, numRuns: 300 },
  );
});
