import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { encodeRecord, revisionOf } from '../../src/release/record.ts';
import { beyondLimit } from '../../src/release/recordWrites.ts';
import { hasSameSource } from '../../src/release/sameness.ts';

const secret = (data, name = 'sh.helm.release.v1.app.v2') => ({
  metadata: { name, namespace: 'shop', labels: { name: 'app', version: '2', status: 'deployed' } },
  data,
});

test('a record keeps large integers and any text', async () => {
  const record = { config: { id: 9007199254740993n, text: 'é\u2028😀' } };
  expect(await revisionOf(secret(await encodeRecord(record)))).toMatchObject({
    revision: 2,
    record,
  });
});

test('a record that is written and read in steps is the same JSON', async () => {
  const record = { manifest: `a${'😀'.repeat(300_000)}`, config: { list: [1, null, 'é'] } };
  const data = await encodeRecord(record);
  const text = gunzipSync(Buffer.from(atob(data.release as string), 'base64')).toString();
  expect(JSON.parse(text)).toEqual(record);
  expect((await revisionOf(secret(data)))?.record).toEqual(record);
});

test.each([
  ['no data', secret({})],
  ['no gzip', secret({ release: btoa(btoa('text')) })],
  ['no JSON', secret({ release: btoa(gzipSync('{').toString('base64')) })],
  ["a copy's name", secret(await encodeRecord({}), 'backup')],
])('a Secret with %s is no revision', async (_, object) =>
  expect(await revisionOf(object)).toBeUndefined(),
);

test.each([
  ['ssd', 2, [0]],
  ['ssd', 3, []],
  ['ssd', 0, []],
  ['sdfff', 3, [0, 2]],
  ['sdf', 1, [0]],
])('of the revisions %s, a limit of %i deletes %j', (letters, most, deleted) => {
  const heads = letters.split('').map((s, n) => ({ n, status: s === 'd' ? 'deployed' : s }));
  expect(beyondLimit(heads, most).map(({ n }) => n)).toEqual(deleted);
});

const chart = {
  metadata: { version: '1' },
  values: { a: 1, b: { c: 2 } },
  templates: [{ name: 't', data: 'eA==' }],
};

test.each([
  ["a file's time", { templates: [{ name: 't', data: 'eA==', modtime: 'now' }] }, true],
  ['values that were reused', { values: { a: 5, b: { c: 2 } } }, true],
  ['a default that is null', { values: { a: 1, b: { c: 2, d: null } } }, true],
  ['a default that the values replace, being gone', { values: { b: { c: 2 } } }, true],
  ['a default that is new', { values: { a: 1, b: { c: 2 }, d: {} } }, false],
  ['a map that is gone', { values: { a: 1 } }, false],
  ['a default', { values: { a: 1, b: { c: 3 } } }, false],
  ['a template', { templates: [{ name: 't', data: 'eQ==' }] }, false],
  ['its version', { metadata: { version: '2' } }, false],
])('whether a chart is the same despite %s', (_, change, isSame) => {
  const revisionWith = (own) => ({ record: { chart: own, config: { a: 5 } }, source: {} });
  expect(hasSameSource(revisionWith(chart), revisionWith({ ...chart, ...change }))).toBe(isSame);
});
