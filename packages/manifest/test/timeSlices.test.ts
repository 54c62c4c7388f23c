import { runToEnd } from '@fieldwork/json';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readDocuments } from '../src/documents.ts';
import { readManifest, WITHHELD, withholdSecrets } from '../src/index.ts';
import { SLICE, TooLongForSlice } from '../src/limits.ts';
import { readFiles } from '../src/read.ts';
import {
  readDocumentsAsync,
  readManifestAsync,
  withholdSecretsAsync,
} from '../src/thread/index.ts';
import { HEAD, SECRET } from './support.ts';

const keys = Array.from({ length: 10 }, (_, n) => `  key${n}: hunter2\n`).join('');
const text = `${SECRET}stringData:\n${keys}---\n`.repeat(5000);

async function withTicks(work) {
  let ticks = 0;
  const timer = setInterval(() => ticks++);
  onTestFinished(() => clearInterval(timer));
  const result = await work();
  return { result, ticks };
}

test('other work goes on while a large text is read', async () => {
  const { result, ticks } = await withTicks(() => readManifestAsync([{ text }]));
  expect(result.objects).toHaveLength(5000);
  expect(ticks).toBeGreaterThan(0);
});

test('other work goes on while its Secrets are withheld', async () => {
  const { result, ticks } = await withTicks(() => withholdSecretsAsync(text));
  expect(result).toBe(withholdSecrets(text));
  expect(result).not.toContain('hunter2');
  expect(ticks).toBeGreaterThan(0);
});

test('reading stops once nobody waits for it', async () => {
  await expect(readManifestAsync([{ text }], AbortSignal.abort('left'))).rejects.toBe('left');
});

const LONG_COMMENT = `${'# words\n'.repeat(SLICE.commentBytes / 4)}---\n`;

test.each([
  ['many lines', `${HEAD}spec:\n${'- a\n'.repeat(SLICE.documentEntries)}`],
  ['many inline items', JSON.stringify({ items: Array(SLICE.documentEntries).fill(1) })],
  ['a long scalar', `${HEAD}spec: ${'a'.repeat(SLICE.documentBytes)}`],
  ['many aliases', `${HEAD}a: &a [${'1,'.repeat(200)}]\nb: [${'*a,'.repeat(200)}]`],
  ['lines that are parsed again', `${HEAD}spec: [\n${'aaaaaaaaaa,\n'.repeat(2000)}]`],
  ['long comments', LONG_COMMENT],
  ['a long text', ' '.repeat(SLICE.bytes + 1)],
])('%s are never read in one step of a server’s own thread', (_, long) => {
  expect(() => runToEnd(readFiles([{ text: long }], { isSliced: true }))).toThrow(TooLongForSlice);
});

const AWKWARD = `apiVersion: v1
kind: SecretList
shared: &shared {tier: yes, n: 9223372036854775807}
items:
- &first
  metadata: {name: a, labels: {<<: *shared, __proto__: x, 1: y, 1: z}}
  stringData:
    folded: two
      lines
    tagged: !!str &v hunter2
- *first
- {apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Thing, metadata: {name: b}, e: , l: [*v, ~]}]}
`;

function* pathsIn(value, path = []) {
  yield* [path, [...path, 'absent', 0], [...path, 7], [...path, '0'], [...path, 'constructor']];
  if (typeof value !== 'object' || !value) return;
  for (const [key, member] of Array.isArray(value) ? value.entries() : Object.entries(value))
    yield* pathsIn(member, [...path, key]);
}

const withPlaces = ({ locate, scalarAt, ...rest }) => ({
  ...rest,
  places: Array.from(pathsIn(rest.value), (path) => [path, locate(path), scalarAt?.(path)]),
});

test('the thread reads a manifest to the same objects, places, findings and withheld text', async () => {
  const files = [
    { text: AWKWARD },
    { name: 'empty.yaml', text: LONG_COMMENT },
    {
      name: 'b.json',
      text: '\r\n{"apiVersion": "v1", "kind": "Thing", "metadata": {"name": "c"}}',
    },
  ];
  const options = { forPrune: true, withhold: true };
  const [actual, expected] = [
    await readManifestAsync(files, undefined, options),
    readManifest(files, options),
  ].map((manifest) => ({ ...manifest, objects: manifest.objects.map(withPlaces) }));
  expect(expected.objects).toHaveLength(4);
  expect(actual).toEqual(expected);
});

test('the thread withholds the same', async () => {
  const long = `${LONG_COMMENT}${SECRET}stringData: {k: hunter2}\n`;
  expect(await withholdSecretsAsync(long)).toBe(long.replace('hunter2', WITHHELD));
});

test('the thread reads values in the same way', async () => {
  const file = {
    name: 'values.yaml',
    text: `${AWKWARD}---\n${'- a\n'.repeat(SLICE.documentEntries)}---\n[`,
  };
  const [actual, expected] = [await readDocumentsAsync([file]), readDocuments(file)].map(
    ({ documents: [first, second], diagnostics }) => [
      withPlaces(first),
      second.locate([9]),
      diagnostics,
    ],
  );
  expect(actual).toEqual(expected);
});

test('many long files share one thread, and one that cannot be read hides no other', async () => {
  const long = (name) => ({ name, text: '- a\n'.repeat(SLICE.documentEntries + 1) });
  const threads = [];
  const count = (thread) => threads.push(thread);
  process.on('worker', count);
  const { documents, diagnostics } = await readDocumentsAsync([
    long('a'),
    { name: 'broken', text: '[' },
    long('b'),
  ]).finally(() => process.off('worker', count));
  expect(documents.map(({ locate }) => locate([0]).file)).toEqual(['a', 'b']);
  expect(diagnostics).toMatchObject([{ location: { file: 'broken' } }]);
  expect(threads).toHaveLength(1);
});

test('past a limit the thread gives no object, and it ends once nobody waits for it', async () => {
  const files = [{ text: `${LONG_COMMENT}${HEAD}---\n${HEAD}a: ${'['.repeat(300)}` }];
  expect(await readManifestAsync(files)).toMatchObject({
    objects: [],
    diagnostics: [{ code: 'limit-exceeded' }],
  });
  const leaving = new AbortController();
  const reading = readManifestAsync(files, leaving.signal);
  process.once('worker', () => leaving.abort('left'));
  await expect(reading).rejects.toBe('left');
});

/** Has Node load this into each new thread, as it does a monitoring agent. */
function preload(script) {
  vi.stubEnv('NODE_OPTIONS', `--import=data:text/javascript,${encodeURIComponent(script)}`);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test('a reading ends although a preloaded module would keep its thread alive', async () => {
  preload('setInterval(() => {}, 1000)');
  const { objects } = await readManifestAsync([{ text: LONG_COMMENT + HEAD }]);
  expect(objects).toHaveLength(1);
});

test('a thread that stops early gives an error, and not a manifest that lacks objects', async () => {
  preload('process.exit()');
  await expect(readManifestAsync([{ text: LONG_COMMENT + HEAD }])).rejects.toThrow('stopped');
});
