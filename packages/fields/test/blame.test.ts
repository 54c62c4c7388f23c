import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  blameObject,
  fieldsWithin,
  formatPath,
  isThroughStringData,
  readManagedFields,
  summarizeOwners,
} from '../src/index.ts';

const entry = (manager, fieldsV1, rest = {}) => ({
  manager,
  operation: 'Apply',
  apiVersion: 'example.io/v1',
  fieldsV1,
  ...rest,
});

const thing = (content, ...managedFields) => ({
  apiVersion: 'example.io/v1',
  kind: 'Thing',
  metadata: { name: 'a', managedFields },
  ...content,
});

const fieldOf = (blame, ...at) => at.reduce((field, step) => field.children.get(step), blame.root);
const standing = (blame, ...at) => {
  const { state, managers, atomic } = fieldOf(blame, ...at);
  return [state, ...managers, ...(atomic ? ['atomic'] : [])].join(' ');
};

test('tells owned, shared, unowned and untracked fields apart', () => {
  const blame = blameObject(
    thing(
      { spec: { a: 1, b: 2, c: 3, d: 4 } },
      entry('x', { 'f:spec': { 'f:a': {}, 'f:b': {}, 'f:d': {} } }),
      entry('y', { 'f:spec': { 'f:b': {} } }),
      entry('x', { 'f:spec': { 'f:d': {} } }, { operation: 'Update' }),
    ),
  );
  expect(['a', 'b', 'c', 'd'].map((key) => standing(blame, 'spec', key))).toEqual([
    'owned x',
    'shared x y',
    'unowned',
    'owned x',
  ]);
  expect(fieldOf(blame, 'spec', 'd').claims).toHaveLength(2);
  expect(standing(blame, 'spec')).toBe('parent');
  expect(standing(blame, 'metadata', 'name')).toBe('untracked');
  expect(blame.object.metadata).toEqual({ name: 'a' });
});

test('keeps a dotted key apart from nested keys that print alike', () => {
  const blame = blameObject(
    thing(
      { spec: { 'a.b': 1, a: { b: 2 } } },
      entry('dotted', { 'f:spec': { 'f:a.b': {} } }),
      entry('nested', { 'f:spec': { 'f:a': { 'f:b': {} } } }),
    ),
  );
  expect(standing(blame, 'spec', 'a.b')).toBe('owned dotted');
  expect(standing(blame, 'spec', 'a', 'b')).toBe('owned nested');
});

test('finds items by all their keys, however the server escaped them', () => {
  const ports = [
    { port: 53, protocol: '<TCP>' },
    { port: 53, protocol: 'UDP' },
  ];
  const blame = blameObject(
    thing(
      { ports, set: ['1', 1] },
      entry('tcp', {
        'f:ports': { 'k:{"protocol":"\\u003cTCP\\u003e","port":53}': { '.': {}, 'f:port': {} } },
      }),
      entry('udp', {
        'f:ports': { 'k:{"port":53,"protocol":"UDP"}': { 'f:port': {} } },
        'f:set': { 'v:1': {} },
      }),
    ),
  );
  expect([0, 1].map((i) => standing(blame, 'ports', i))).toEqual(['owned tcp', 'parent']);
  expect(standing(blame, 'ports', 1, 'port')).toBe('owned udp');
  expect([0, 1].map((i) => standing(blame, 'set', i))).toEqual(['unowned', 'owned udp']);
});

test('gives items with the same key to their owner, as wholes', () => {
  const env = [
    { name: 'A', value: '1' },
    { name: 'A', value: '2' },
  ];
  const blame = blameObject(thing({ env }, entry('x', { 'f:env': { 'k:{"name":"A"}': {} } })));
  for (const i of [0, 1]) expect(standing(blame, 'env', i, 'value')).toBe('owned x atomic');
});

describe('a field that is claimed without parts', () => {
  const object = thing(
    { spec: { args: ['a'], selector: { k: 'v' }, strategy: { k: 'v' }, tuning: { k: 'v' } } },
    entry('x', { 'f:spec': { 'f:args': {}, 'f:selector': {}, 'f:strategy': {}, 'f:tuning': {} } }),
  );
  const schemas = {
    Selector: { 'x-kubernetes-map-type': 'atomic' },
    Thing: {
      'x-kubernetes-group-version-kind': [{ group: 'example.io', version: 'v1', kind: 'Thing' }],
      properties: {
        spec: {
          properties: {
            selector: { allOf: [{ $ref: '#/components/schemas/Selector' }] },
            tuning: {},
          },
        },
      },
    },
  };

  test.each([
    ['args', 0, 'owned x atomic', 'owned x atomic'],
    ['selector', 'k', 'owned x atomic', 'owned x atomic'],
    ['strategy', 'k', 'unowned', 'unowned'],
    ['tuning', 'k', 'unowned', 'owned x atomic'],
  ])('%s', (name, step, bySchema, byGuess) => {
    expect(standing(blameObject(object, schemas), 'spec', name, step)).toBe(bySchema);
    expect(standing(blameObject(object), 'spec', name, step)).toBe(byGuess);
  });
});

test('lists paths that have no line, and says why', () => {
  const { unplaced } = blameObject(
    thing(
      { spec: { size: 1 } },
      entry('old', { 'f:spec': { 'f:count': {}, 'f:size': {} } }, { apiVersion: 'example.io/v0' }),
      entry('new', { 'f:spec': { 'f:paused': {}, nonsense: {}, 'f:constructor': {} } }),
    ),
  );
  expect(unplaced.map(({ path, reason }) => `${formatPath(path)} ${reason}`)).toEqual([
    '.spec.count other-version',
    '.spec.paused absent',
    '.spec[nonsense] absent',
    '.spec.constructor absent',
  ]);
});

test("masks a Secret, and shows stringData's owners on data", () => {
  const blame = blameObject(
    thing(
      { kind: 'Secret', data: { a: 'aHVudGVyMg==', b: 'b3RoZXI=' } },
      entry('x', { 'f:stringData': { 'f:a': {} } }),
    ),
  );
  const field = fieldOf(blame, 'data', 'a');
  expect(field.value).toBe('(hidden)');
  expect(field.claims.map(({ path }) => path)).toEqual([['f:stringData', 'f:a']]);
  expect(isThroughStringData(field.claims[0], field)).toBe(true);
  expect(standing(blame, 'data', 'b')).toBe('unowned');
  expect(blame.unplaced).toEqual([]);
});

test('counts as shared only what a manager of another name owns too', () => {
  const object = thing(
    {},
    entry('x', { 'f:a': {}, 'f:b': {}, 'f:c': {} }),
    entry('x', { 'f:a': {} }, { operation: 'Update' }),
    entry('y', { 'f:b': {} }),
  );
  expect(summarizeOwners(readManagedFields(object)).map((o) => [o.fields, o.shared])).toEqual([
    [3, 1],
    [1, 0],
    [1, 1],
  ]);
});

test('every path of every entry is either placed or listed as unplaced, never both', () => {
  const key = fc.constantFrom('a', 'b', 'a.b');
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(1, 'x', null),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value')),
    ),
  }));
  const segment = fc.constantFrom('.', 'f:a', 'f:b', 'f:a.b', 'k:{"a":1}', 'v:"x"', 'i:1', '?');
  const { fields } = fc.letrec((tie) => ({
    fields: fc.oneof({ maxDepth: 3 }, fc.constant({}), fc.dictionary(segment, tie('fields'))),
  }));
  const property = fc.property(value, fields, (spec, owned) => {
    const blame = blameObject(thing({ spec }, entry('x', { 'f:spec': owned })));
    const claims = [...fieldsWithin(blame.root)].flatMap((field) => field.claims);
    const ids = (paths) => new Set(paths.map((path) => JSON.stringify(path)));
    const seen = [claims, blame.unplaced].flatMap((list) => [...ids(list.map(({ path }) => path))]);
    const expected = ids(blame.entries[0].fields.paths());
    expect(new Set(seen)).toEqual(expected);
    expect(seen).toHaveLength(expected.size);
  });
  fc.assert(property, { seed: 4, numRuns: 500 });
});
