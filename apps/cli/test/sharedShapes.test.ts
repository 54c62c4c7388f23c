import { expect, test } from 'vitest';
import { withSharedShapes } from '../../../scripts/sharedShapes.ts';

test.each([
  ['x = { ...a, b };', 'x = { ...null, ...a, b };'],
  ['x = { ...{ ...a, b }, ...c };', 'x = { ...null, ...{ ...null, ...a, b }, ...c };'],
  ['"✕ 😀"; x = { /* ↻ */ ...(a), b };', '"✕ 😀"; x = { /* ↻ */ ...null, ...(a), b };'],
])('the bundle has an empty spread before a leading one: %s', (code, expected) => {
  expect(withSharedShapes(code)).toBe(expected);
});

test.each([
  'x = { ...a };',
  'x = { b, ...a };',
  'x = [...a, b];',
  'const { ...rest } = a;',
  '({ b, ...rest } = a);',
  'x = "{ ...a, b }" + `{ ...a, b }`;',
])('and no other code changes: %s', (code) => {
  expect(withSharedShapes(code)).toBe(code);
});
