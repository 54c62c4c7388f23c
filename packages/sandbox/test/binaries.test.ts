import { createHash } from 'node:crypto';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { create } from 'tar';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { findBinaries } from '../src/binaries.ts';
import { envtestArchive } from '../src/envtest.ts';
import { temporaryFolder } from './temporaryFolder.ts';

let home, cache, tarball, archive, downloads, serve;

function programsIn(name, programs = ['etcd', 'kube-apiserver', 'kubectl'], script = '') {
  const folder = join(home, name);
  mkdirSync(folder, { recursive: true });
  for (const program of programs) {
    writeFileSync(join(folder, program), `#!/bin/sh\n${script}`, { mode: 0o755 });
  }
  return folder;
}

/** A folder with a stand-in for conda, which logs its arguments and copies programs to the prefix. */
function conda(tool) {
  const from = programsIn('packages', ['etcd', 'kube-apiserver', 'kube-controller-manager']);
  const script = `PATH=/usr/bin:/bin; echo "$@" >> '${home}/conda.log'
    while [ "$1" != --prefix ]; do shift; done; mkdir "$2" && cp -R '${from}' "$2/bin"`;
  return programsIn('tools', [tool], script);
}

const find = (env = {}, options = {}) =>
  findBinaries({ env: { FIELDWORK_CACHE_DIR: cache, ...env }, archive, ...options });

beforeEach(async () => {
  home = temporaryFolder();
  cache = join(home, 'cache');
  programsIn('controller-tools/envtest');
  const file = join(home, 'envtest.tar.gz');
  create({ file, sync: true, gzip: true, cwd: home }, ['controller-tools']);
  tarball = readFileSync(file);
  downloads = 0;
  serve = (response) => response.end(tarball);
  const server = createServer((_, response) => {
    downloads++;
    serve(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  archive = {
    url: `http://127.0.0.1:${server.address().port}/envtest.tar.gz`,
    sha512: createHash('sha512').update(tarball).digest('hex'),
  };
});

describe('the order of sources', () => {
  test('KUBEBUILDER_ASSETS comes before PATH', async () => {
    const assets = programsIn('assets');
    expect(await find({ KUBEBUILDER_ASSETS: assets, PATH: programsIn('path') })).toEqual({
      etcd: join(assets, 'etcd'),
      apiServer: join(assets, 'kube-apiserver'),
      kubectl: join(assets, 'kubectl'),
    });
  });

  test('an incomplete KUBEBUILDER_ASSETS is an error, not a reason to look elsewhere', async () => {
    const env = { KUBEBUILDER_ASSETS: programsIn('assets', ['etcd']), PATH: programsIn('path') };
    await expect(find(env)).rejects.toThrow(/KUBEBUILDER_ASSETS names .*assets, which does not/);
  });

  test('PATH comes before conda, unless a version is named', async () => {
    const PATH = `${conda('conda')}:${programsIn('path')}`;
    expect((await find({ PATH })).etcd).toBe(join(home, 'path/etcd'));
    const pinned = await find({ PATH, FIELDWORK_KUBERNETES_VERSION: 'v1.30.4' });
    expect(pinned.etcd).toBe(join(cache, 'conda-forge-1.30.4/bin/etcd'));
    expect(readFileSync(join(home, 'conda.log'), 'utf8')).toContain('kubernetes-server=1.30.4');
  });

  test.each(['micromamba', 'mamba', 'conda'])('%s comes before the archive', async (tool) => {
    const found = await find({ PATH: conda(tool) });
    expect(found.controllerManager).toContain(join(cache, 'conda-forge-1.34.3'));
    expect(await find(), 'cached, even once the tool is gone').toEqual(found);
    expect(downloads).toBe(0);
  });

  test('a failing conda gives way to the archive, and both failures are told', async () => {
    const PATH = programsIn('tools', ['conda'], 'echo nothing provides etcd >&2; exit 1');
    serve = (response) => response.writeHead(404).end();
    await expect(find({ PATH })).rejects.toThrow(/nothing provides etcd[^]*answered 404/);
    serve = (response) => response.end(tarball);
    expect((await find({ PATH })).etcd).toContain('envtest-');
  });

  test.each([
    ['1.30.4', /needs etcd and kube-apiserver 1.30.4/],
    ['../latest', /not a version/],
  ])('the archive does not stand in for version %s', async (version, message) => {
    await expect(find({ FIELDWORK_KUBERNETES_VERSION: version })).rejects.toThrow(message);
    expect(downloads).toBe(0);
  });
});

describe('the envtest archive', () => {
  test('is downloaded once, with progress', async () => {
    const messages = [];
    const found = await find({}, { onProgress: (message) => messages.push(message) });
    expect(spawnSync(found.apiServer).status).toBe(0);
    expect(found.controllerManager).toBeUndefined();
    expect(messages).toEqual([expect.stringContaining(archive.url), 'Downloaded 100% of 1 MB']);
    expect(await find()).toEqual(found);
    expect(downloads).toBe(1);
  });

  test.each([
    ['has other content', (response) => response.end('<html>'), /checksum/],
    [
      'is cut short',
      (response) => {
        response.writeHead(200, { 'content-length': tarball.length }).write(tarball.subarray(0, 9));
        response.socket.end();
      },
      /Could not install/,
    ],
  ])('leaves nothing in the cache if it %s', async (_, fault, message) => {
    serve = fault;
    await expect(find()).rejects.toThrow(message);
    expect(readdirSync(cache)).toEqual([]);
  });

  test('can be cancelled', async () => {
    const cancel = new AbortController();
    serve = () => cancel.abort(new Error('Cancelled'));
    await expect(find({}, { signal: cancel.signal })).rejects.toThrow(/^Cancelled$/);
    expect(readdirSync(cache)).toEqual([]);
  });

  test('can be installed by several starts at once', async () => {
    const found = await Promise.all([find(), find(), find(), find()]);
    expect(found.map(({ etcd }) => spawnSync(etcd).status)).toEqual([0, 0, 0, 0]);
    expect(readdirSync(cache)).toEqual(['envtest-1.34.1']);
  });

  test('replaces a damaged install and what a killed start left', async () => {
    const { etcd } = await find();
    rmSync(etcd);
    programsIn(`cache/partial-${spawnSync('true').pid}-abc/prefix/bin`);
    expect((await find()).etcd).toBe(etcd);
    expect(readdirSync(cache)).toEqual(['envtest-1.34.1']);
  });

  test.each([
    ['linux', 'x64', 'envtest-v1.34.1-linux-amd64.tar.gz'],
    ['darwin', 'arm64', 'envtest-v1.34.1-darwin-arm64.tar.gz'],
    ['win32', 'x64', 'envtest-v1.34.1-windows-amd64.tar.gz'],
    ['freebsd', 'x64', undefined],
  ])('for %s on %s is %s', (platform, arch, name) => {
    expect(envtestArchive(platform, arch)?.url.split('/').at(-1)).toBe(name);
  });
});
