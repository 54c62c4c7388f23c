import {
  chmodSync,
  cpSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { execFile } from 'node:child_process';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { sharedCluster } from '@fieldwork/testbed';
import { expect, test } from 'vitest';
import { sharedBundle } from './bundle.ts';
import { bundleCommand, isRemote, localOnly, workplace } from './command.ts';

bundleCommand();

const FILES = {
  'a.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {colour: blue}\n',
  'probe.cjs': `process.on('exit', () =>
    require('node:fs').writeFileSync('loaded', Object.keys(require.cache).join('\\n')));`,
};
const PROBED = { env: { NODE_OPTIONS: '--require ./probe.cjs' } };

/** What the last probed command loaded: its chunks without their hashes, and their size. */
function loadedIn(folder: string) {
  const files = readFileSync(join(folder, 'loaded'), 'utf8').split('\n');
  const scripts = files.filter((file) => file.endsWith('.js'));
  return {
    chunks: files.map((file) => basename(file).replace(/-.{8}\.js$/, '')),
    kilobytes: scripts.reduce((sum, file) => sum + statSync(file).size, 0) / 1000,
  };
}

const IN_PROCESS = ['engine', 'relations'];
const HISTORY = ['store', 'kysely', 'index.node'];
const SELDOM = ['other-schemas', 'serve', 're2js', 'string-width', 'charts'];
const among = (chunks: string[], unwanted: string[]) => chunks.filter((c) => unwanted.includes(c));

test('a diff loads only what it needs', async () => {
  const { run, folder } = await workplace(sharedCluster().kubeconfig, FILES);
  const diff = await run(['diff', '-f', 'a.yaml', '-n', await sharedCluster().namespace()], PROBED);
  expect(diff).toMatchObject({ code: 1, stdout: expect.stringContaining('+  colour: blue') });
  const { chunks, kilobytes } = loadedIn(folder);
  expect(chunks).toContain('program');
  expect(among(chunks, [...SELDOM, ...HISTORY, ...(isRemote() ? IN_PROCESS : ['undici'])])).toEqual(
    [],
  );
  expect(kilobytes).toBeLessThan(2300);
});

localOnly('the flags', () => {
  test.each(['--version', '--help'])('%s loads nothing that works on a cluster', async (flag) => {
    const { run, folder } = await workplace(undefined, FILES);
    expect((await run([flag], PROBED)).code).toBe(0);
    const { chunks, kilobytes } = loadedIn(folder);
    expect(among(chunks, [...SELDOM, ...HISTORY, ...IN_PROCESS, 'kube', 'service'])).toEqual([]);
    expect(kilobytes).toBeLessThan(850);
  });
});

localOnly('serve', () => {
  test('a server has loaded all that a command might leave out, before its first request', async () => {
    const { serve, folder } = await workplace(sharedCluster().kubeconfig, FILES);
    await (await serve([], PROBED)).kill('SIGTERM');
    const expected = [...IN_PROCESS, ...HISTORY, 'serve', 're2js', 'string-width'];
    expect(loadedIn(folder).chunks).toEqual(expect.arrayContaining(expected));
  });
});

localOnly('the data folder', () => {
  async function withOwnCache() {
    const { run, folder } = await workplace(sharedCluster().kubeconfig, FILES);
    const cache = join(folder, 'cache');
    const args = ['diff', '-f', 'a.yaml', '-n', await sharedCluster().namespace()];
    const diff = () => run(args, { env: { FIELDWORK_CACHE_DIR: cache }, unprivileged: true });
    const filesIn = (name) => readdirSync(join(cache, name)).map((file) => join(cache, name, file));
    const first = await diff();
    expect(first.code).toBe(1);
    return { cache, diff, first, filesIn };
  }
  /** A file that is written again is a new file. */
  const identityOf = (file) => `${file} ${statSync(file, { bigint: true }).ctimeNs}`;

  test('compiled code and discovery are kept privately, and used again', async () => {
    const { cache, diff, first, filesIn } = await withOwnCache();
    expect(filesIn('discovery')).toHaveLength(2);
    expect(statSync(cache).mode & 0o777).toBe(0o700);
    for (const file of [...filesIn('compiled'), ...filesIn('discovery')])
      expect(statSync(file).mode & 0o777).toBe(0o600);

    const before = filesIn('compiled').map(identityOf);
    expect(before.length).toBeGreaterThan(5);
    expect(await diff()).toEqual(first);
    expect(filesIn('compiled').map(identityOf)).toEqual(before);
  });

  test('a cache that is damaged, open to others or read-only changes no result', async () => {
    const { cache, diff, first, filesIn } = await withOwnCache();
    const all = () => [...filesIn('compiled'), ...filesIn('discovery')];
    const damage = (file, index) => {
      const bytes = readFileSync(file);
      const middle = bytes.length >> 1;
      writeFileSync(
        file,
        index % 3 ? bytes.fill(7, middle, Math.min(middle + 99, bytes.length)) : '',
      );
    };

    for (const spoil of [damage, (file) => chmodSync(file, 0o666)]) {
      all().forEach(spoil);
      const spoilt = all().map(identityOf);
      expect(await diff()).toEqual(first);
      expect(all().filter((file) => spoilt.includes(identityOf(file)))).toEqual([]);
    }

    all().forEach(damage);
    const folders = readdirSync(cache).map((name) => join(cache, name));
    for (const folder of folders) chmodSync(folder, 0o500);
    const result = await diff();
    for (const folder of folders) chmodSync(folder, 0o700);
    expect(result).toEqual(first);
  });

  test('old files of the cache are removed, and nobody else’s', async () => {
    const { cache, diff, filesIn } = await withOwnCache();
    const [ours, theirs] = ['0'.repeat(64), 'notes.txt'].map((name) =>
      join(cache, 'compiled', name),
    );
    for (const file of [...filesIn('compiled'), ours, theirs]) {
      writeFileSync(file, '');
      utimesSync(file, 0, 0);
    }
    await diff();
    expect(filesIn('compiled')).not.toContain(ours);
    expect(filesIn('compiled')).toContain(theirs);
  });

  test('a chunk that changes, but keeps its name and length, is compiled afresh', async () => {
    const { folder } = await workplace();
    const dist = join(folder, 'dist');
    cpSync(await sharedBundle(), dist, { recursive: true });
    const env = { FIELDWORK_CACHE_DIR: join(folder, 'cache') };
    const help = () =>
      promisify(execFile)(process.execPath, [join(dist, 'fieldwork.js'), '--help'], { env });
    expect((await help()).stdout).toContain('Examples:');
    const program = join(
      dist,
      readdirSync(dist).find((name) => name.startsWith('program-'))!,
    );
    writeFileSync(program, readFileSync(program, 'utf8').replaceAll('Examples:', 'EXAMPLES:'));
    expect((await help()).stdout).toContain('EXAMPLES:');
  });
});
