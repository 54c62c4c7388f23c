import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findErrorPath } from '../src/describe/errorPath.ts';

const object = {
  data: { a: '', 'a.b': '' },
  spec: {
    ports: [
      { port: 53, protocol: 'UDP' },
      { port: 80, name: 'a]"b' },
    ],
  },
};

test.each([
  ['spec.ports[1].name', ['spec', 'ports', 1, 'name']],
  ['.spec.ports[port=80,protocol="TCP"].name', ['spec', 'ports', 1, 'name']],
  [String.raw`.spec.ports[name="a]\"b"].port`, ['spec', 'ports', 1, 'port']],
  ['data[a.b]', ['data', 'a.b']],
  ['.data.a.b', ['data', 'a.b']],
  ['.data.ab', ['data']],
  ['spec.ports[7].name', ['spec', 'ports']],
  ['spec.selector', ['spec']],
  ['<nil>', []],
])('%s leads to %j', (field, path) => {
  expect(findErrorPath(object, field)).toEqual(path);
});

test('any text leads to a place that exists', () => {
  const piece = fc.constantFrom(
    '.spec',
    '.ports',
    'data',
    '[',
    ']',
    '"',
    '\\',
    '0',
    '1',
    'port=80',
    '.a',
    '.b',
    ',',
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      expect(
        findErrorPath(object, pieces.join('')).reduce((node, step) => node[step], object),
      ).toBeDefined();
    }),
    { seed: 1, numRuns: 2000 },
  );
});
