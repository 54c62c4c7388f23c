import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  FieldSet,
  formatPath,
  isWithin,
  mergeEntries,
  pathId,
  readManagedFields,
  resolvePath,
} from '../src/index.ts';

const segment = fc.constantFrom('f:a', 'f:a.b', 'f:.', 'f:__proto__', 'k:{"name":"x"}', 'v:"y"');
const paths = fc.array(fc.array(segment, { minLength: 1, maxLength: 3 }), { maxLength: 12 });
const ids = (list) => [...new Set<string>(list.map(pathId))].sort();

test('set operations agree with plain lists, and fieldsV1 round-trips', () => {
  fc.assert(
    fc.property(paths, paths, (a, b) => {
      const [left, right] = [FieldSet.of(a), FieldSet.of(b)];
      const inRight = (id) => ids(b).includes(id);
      expect(ids(left.union(right).paths())).toEqual(ids([...a, ...b]));
      expect(ids(left.intersection(right).paths())).toEqual(ids(a).filter(inRight));
      expect(ids(left.difference(right).paths())).toEqual(ids(a).filter((id) => !inRight(id)));
      expect(ids(FieldSet.fromFieldsV1(left.toFieldsV1()).paths())).toEqual(ids(a));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("removing a map's last key does not leave the map owned", () => {
  const set = FieldSet.fromFieldsV1({ 'f:data': { 'f:a': {} } });
  expect(set.difference(set).toFieldsV1()).toEqual({});
});

test("keys are compared parsed, whatever the server's escaping and order", () => {
  const set = FieldSet.fromFieldsV1({ 'k:{"b":"\\u003c","a":9007199254740993}': {} });
  expect(set.has(['k:{"a":9007199254740993,"b":"<"}'])).toBe(true);
});

test('entries of one identity are merged, and an updater has one for each version', () => {
  const entry = (operation, apiVersion, key) => ({
    manager: 'm',
    operation,
    apiVersion,
    fieldsV1: { [key]: {} },
  });
  const managedFields = [
    entry('Apply', 'v1', 'f:a'),
    entry('Apply', 'v2', 'f:b'),
    entry('Update', 'v1', 'f:c'),
    entry('Update', 'v2', 'f:d'),
  ];
  const merged = mergeEntries(readManagedFields({ metadata: { managedFields } }));
  expect(merged.map(({ fields }) => fields.paths().flat().sort())).toEqual([
    ['f:a', 'f:b'],
    ['f:c'],
    ['f:d'],
  ]);
});

const object = { ports: [{ port: 53 }, { port: 53, protocol: 'UDP' }], finalizers: ['a', 'b'] };

test.each([
  [
    ['f:ports', 'k:{"port":53,"protocol":"UDP"}'],
    '.ports[port=53,protocol="UDP"]',
    ['ports', 1],
    ['ports', 1],
  ],
  [
    ['f:ports', 'k:{"port":53,"protocol":"TCP"}'],
    '.ports[port=53,protocol="TCP"]',
    undefined,
    ['ports', 0],
  ],
  [['f:finalizers', 'v:"b"'], '.finalizers[="b"]', ['finalizers', 1], ['finalizers', 1]],
  [['f:finalizers', 'i:0'], '.finalizers[0]', ['finalizers', 0], ['finalizers', 0]],
  [['f:constructor'], '.constructor', undefined, undefined],
  [['f:ports', 'k:{broken'], '.ports[k:{broken]', undefined, undefined],
])('%j prints as %s and resolves', (path, printed, exact, defaulted) => {
  expect(formatPath(path)).toBe(printed);
  expect(resolvePath(object, path)).toEqual(exact);
  expect(resolvePath(object, path, { defaultedKeys: true })).toEqual(defaulted);
});

test('any JSON can be read as managedFields, printed and resolved', () => {
  const key = fc
    .tuple(fc.constantFrom('f:', 'k:', 'v:', 'i:', '', '.'), fc.oneof(fc.string(), fc.json()))
    .map((parts) => parts.join(''));
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 3 },
      fc.jsonValue({ maxDepth: 1 }),
      fc.dictionary(key, tie('tree'), { maxKeys: 3 }),
    ),
  }));
  fc.assert(
    fc.property(tree, (fieldsV1) => {
      const [{ fields }] = readManagedFields({ metadata: { managedFields: [{ fieldsV1 }] } });
      for (const path of fields.paths()) {
        expect(fields.has(path)).toBe(true);
        expect(formatPath(path)).not.toBe('');
        expect(resolvePath(object, path)?.length ?? path.length).toBe(path.length);
      }
    }),
    { seed: 2, numRuns: 500 },
  );
});

test('filters, comparisons and unions of many agree with plain lists', () => {
  fc.assert(
    fc.property(paths, paths, paths, (a, b, c) => {
      const [left, right] = [FieldSet.of(a), FieldSet.of(b)];
      const kept = left.filter((path) => !right.has(path));
      expect(kept.toFieldsV1()).toEqual(left.difference(right).toFieldsV1());
      expect(left.equals(FieldSet.of(a.toReversed()))).toBe(true);
      expect(left.equals(kept)).toBe(ids(kept.paths()).length === ids(a).length);
      expect(left.equals(right)).toBe(ids(a).join() === ids(b).join());
      const all = FieldSet.unionOf([left, right, left, FieldSet.of(c)]);
      expect(all.paths()).toEqual(FieldSet.of([...a, ...b, ...c]).paths());
      for (const path of b) expect(left.covers(path)).toBe(a.some((p) => isWithin(path, p)));
    }),
    { seed: 3, numRuns: 300 },
  );
});

test('paths come in the order of their first mention, parents first', () => {
  const set = FieldSet.of([['f:b', 'f:y'], ['f:a'], ['f:b', 'f:x'], ['f:b']]);
  expect(set.paths().map(formatPath)).toEqual(['.b', '.b.y', '.b.x', '.a']);
});
