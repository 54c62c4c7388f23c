import { readFileSync } from 'node:fs';
import type { Json, JsonObject } from '@fieldwork/json';
import fc from 'fast-check';
import { expect } from 'vitest';
import { readManifest, type Location } from '../src/index.ts';

export const HEAD = 'apiVersion: v1\nkind: Thing\nmetadata:\n  name: a\n';
export const SECRET = HEAD.replace('Thing', 'Secret');

export const read = (text: string) => readManifest([{ text }]);

export const fixture = (name: string) =>
  readFileSync(new URL(`fixtures/${name}.yaml`, import.meta.url), 'utf8');

export function values(text: string) {
  const { objects, diagnostics } = read(text);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return objects.map(({ value }) => value);
}

export const summary = (text: string) =>
  read(text).diagnostics.map(({ code, location }) => `${code}:${location?.line}`);

/** The part of its first line that a location covers. */
export function covered(text: string, { line, column, endLine, endColumn }: Location) {
  const whole = text.split(/\r?\n/)[line - 1]!;
  return whole.slice(column - 1, line === endLine ? endColumn - 1 : undefined);
}

export const thing = (spec: Json): JsonObject => ({
  apiVersion: 'v1',
  kind: 'Thing',
  metadata: { name: 'a' },
  spec,
});

export const joined = (parts: string[], maxLength: number) =>
  fc.array(fc.constantFrom(...parts), { maxLength }).map((chosen) => chosen.join(''));

export const numberLike = joined(
  '0 0 1 7 8 9 25 _ . . - + e E x o b B X 0x 0o 0b f : 9223372036854775807 18446744073709551615'.split(
    ' ',
  ),
  5,
);

const SYMBOLS =
  '- --- ... : # \' " \\ ? | > & * ! % @ ` ``` ~ [ ] { } , << = y NO null a é 😀 “ – {{'.split(' ');
const SPACES = [
  ' ',
  ' ',
  '\n',
  '\n',
  '\t',
  '\r',
  '\u00A0',
  '\u0085',
  '\u2028',
  '\uFEFF',
  '\0',
  '\u007F',
];

export const awkwardText = fc.oneof(
  numberLike,
  joined([...SYMBOLS, ...SPACES], 6),
  joined(['a', 'b: c', '# d', ' ', '\t', '\n', '\n', '---'], 8),
  fc.string({ unit: 'binary', maxLength: 4 }),
  fc.constantFrom('__proto__', '2024-01-01', '12:30', '.inf', 'k'.repeat(1100)),
);

export const { json } = fc.letrec<{ json: Json }>((tie) => ({
  json: fc.oneof(
    { maxDepth: 4, depthSize: 'medium' },
    fc.oneof(
      awkwardText,
      awkwardText,
      fc.constantFrom(
        null,
        true,
        false,
        1e21,
        1.5e-9,
        2n ** 63n - 1n,
        -(2n ** 63n),
        2n ** 53n + 1n,
      ),
      fc.integer(),
      fc.double({ min: 0.001, max: 1e9, noNaN: true }),
    ),
    fc.array(tie('json'), { maxLength: 4 }),
    fc.array(fc.tuple(awkwardText, tie('json')), { maxLength: 4 }).map(Object.fromEntries),
  ),
}));
