import { readdir, readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { History, openDataFolder } from '@fieldwork/history';
import { sharedCluster } from '@fieldwork/testbed';
import { expect, onTestFinished, test } from 'vitest';
import { databaseText } from '../../server/test/planted.ts';
import {
  actionsOf,
  allEvents,
  CLUSTER,
  configMap,
  configMapNames,
  configMaps,
  deployment,
  holdingProxy,
  isWrite,
} from '../../server/test/support.ts';
import { bundleCommand, isRemote, lines, localOnly, workplace } from './command.ts';

bundleCommand();
const cluster = sharedCluster();
const twoStages = `${deployment()}---\n${configMap('a')}`;

function openDatabase(dataDir) {
  const Database = createRequire(import.meta.url)('libsql');
  const database = new Database(join(dataDir, 'history.db'), { timeout: 5000 });
  onTestFinished(() => void database.close());
  return database;
}

test('commands that start together on a new data folder are all recorded', async () => {
  const place = await workplace(cluster.kubeconfig);
  const namespace = await cluster.namespace();
  const apply = (name) =>
    place.run(['apply', '-n', namespace, '-f', '-'], { input: configMap(name) });
  const results = await Promise.all(['a', 'b', 'c', 'd'].map(apply));
  expect(results).toMatchObject(Array.from({ length: 4 }, () => ({ code: 0 })));
  expect(lines((await place.run(['history'])).stdout)).toHaveLength(5);

  const found = await place.run(['history', '--object', 'cm/b', '-o', 'json']);
  const { runs } = JSON.parse(found.stdout);
  expect(runs).toMatchObject([
    { source: isRemote() ? 'api' : 'command', status: 'succeeded', user: 'sandbox-admin' },
  ]);
  expect(results[1].stderr).toContain(runs[0].id);
  const shown = await place.run(['history', runs[0].id]);
  expect(shown.stdout).toContain(`+++ planned/${namespace}/configmap/b`);
});

test('the list fits a terminal, and is one line a run in a pipe', async () => {
  const { run } = await workplace(cluster.kubeconfig);
  const args = ['apply', '-n', await cluster.namespace(), '-f', '-', '--message', 'Add a map'];
  await run(args, { input: configMap('a') });
  const piped = lines((await run(['history'], { env: { COLUMNS: '80' } })).stdout);
  expect(piped).toHaveLength(2);
  const cells = piped[1].split(/ {2,}/);
  expect(cells.slice(2)).toEqual([
    'succeeded',
    'apply',
    expect.any(String),
    'sandbox-admin',
    'configmap/a',
    '1 created',
    'Add a map',
  ]);

  const narrow = await run(['history'], { terminal: true, columns: 80, env: { NO_COLOR: '1' } });
  expect(narrow.stdout.split('\r\n').filter((line) => line.length > 80)).toEqual([]);
  for (const cell of cells) expect(narrow.stdout).toContain(cell);
  expect(narrow.stdout).toContain('  OBJECTS: configmap/a  RESULT: 1 created');
});

localOnly('the data folder', () => {
  test.each(['0003', '0005'])('the upgrade from format %s is announced once', async (format) => {
    const fixture = `../../../packages/service/test/fixtures/${format}.db`;
    const { run } = await workplace(undefined, {
      'data/history.db': await readFile(new URL(fixture, import.meta.url)),
    });
    const env = { FIELDWORK_SECRET_KEY: 'the key of the stored databases in the tests' };
    const list = () => run(['history', '-o', 'json'], { env });
    const first = await list();
    const stderr = 'Rewriting earlier runs in history. This can take a while.\n';
    expect(first).toMatchObject({ code: 0, stderr });
    expect(JSON.parse(first.stdout).runs).not.toEqual([]);
    expect(await list()).toEqual({ ...first, stderr: '' });
  });

  test('packing the run of a killed command is not called an upgrade', async () => {
    const proxy = await holdingProxy(cluster, () => true);
    const { start, run } = await workplace(proxy.kubeconfig);
    const args = ['apply', '-n', await cluster.namespace(), '-f', '-'];
    const command = start(args, { input: configMap('a') });
    await proxy.holding;
    await command.kill('SIGKILL');
    expect(await run(['history'])).toEqual({
      code: 0,
      stdout: expect.stringContaining('interrupted'),
      stderr: '',
    });
  });
});

localOnly('serve', () => {
  test("a server follows and cancels a command's run", async () => {
    const proxy = await holdingProxy(cluster, () => true);
    const place = await workplace(proxy.kubeconfig);
    const server = await place.serve();
    const args = ['apply', '-n', await cluster.namespace(), '-f', '-'];
    const command = place.start(args, { input: twoStages });
    await proxy.holding;

    const [{ id }] = (await server.get('/runs?status=running')).runs;
    const following = await server.stream(`/runs/${id}/events`);
    await server.request(`/runs/${id}/cancel`, { method: 'POST' });
    await command.printed(/asked to cancel/);
    proxy.release();
    expect(actionsOf(await allEvents(following))).toEqual({ a: 'created', web: 'skipped' });
    expect((await command.ended).code).toBe(130);
  });

  test.each([1, 70, 200])('a server killed at write %i of 200 loses no record', async (killAt) => {
    const proxy = await cluster.proxy();
    onTestFinished(() => proxy.close());
    const place = await workplace(proxy.kubeconfig);
    const namespace = await cluster.namespace();
    const server = await place.serve();
    const forwarded = [];
    proxy.intercept(async (request, { forward }) => {
      if (!isWrite(request)) return;
      const landing = forward();
      const count = forwarded.push(landing);
      await landing;
      if (count === killAt) await server.kill('SIGKILL');
    });
    await expect(server.apply({ manifest: configMaps(200), namespace })).rejects.toThrow(
      'terminated',
    );

    const restarted = await place.serve();
    await Promise.all(forwarded);
    const [{ id, status }] = (await restarted.get('/runs')).runs;
    expect(status).toBe('interrupted');
    const { steps } = await restarted.get(`/runs/${id}`);
    const named = (written) => steps.filter((s) => s.written === written).map((s) => s.ref.name);
    const present = await configMapNames(cluster, namespace);
    expect(present.length).toBeGreaterThanOrEqual(killAt);
    expect(present).toEqual(expect.arrayContaining(named('yes')));
    expect([...named('yes'), ...named('unknown')]).toEqual(expect.arrayContaining(present));
    expect(named('unknown').length).toBeGreaterThan(0);
    expect(named('yes').length + named('unknown').length + named('no').length).toBe(200);

    const events = await restarted.events(`/runs/${id}/events`);
    expect(events.filter(({ type }) => type === 'object')).toHaveLength(200);
    expect(events.at(-1).unknown).toHaveLength(named('unknown').length);
  });

  test('nothing is applied when history cannot be opened or written', async () => {
    const place = await workplace(cluster.kubeconfig);
    const namespace = await cluster.namespace();
    const server = await place.serve();
    const other = openDatabase(place.dataDir);
    const body = { manifest: configMap('a'), namespace };

    other.exec('begin immediate');
    const refused = await server.request(`${CLUSTER}/apply`, { body });
    expect(await refused.json()).toMatchObject({ status: 503, code: 'history-unavailable' });
    other.exec('rollback');

    await place.write('broken/history.db', 'not a database, but long enough to have a header');
    const args = ['apply', '-n', namespace, '-f', '-', '--data-dir', 'broken'];
    expect(await place.run(args, { input: configMap('a') })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Cannot open the history'),
    });
    expect(await configMapNames(cluster, namespace)).toEqual([]);
    expect(actionsOf(await server.apply(body))).toEqual({ a: 'created' });
  });

  test('a run writes no more once its journal fails', async () => {
    const proxy = await holdingProxy(cluster, () => true);
    const place = await workplace(proxy.kubeconfig);
    const server = await place.serve();
    const namespace = await cluster.namespace();
    const applying = server.apply({ manifest: twoStages, namespace, continueOnError: true });
    await proxy.holding;
    openDatabase(place.dataDir).exec(`create trigger full before insert on run_writes
    begin select raise(abort, 'disk is full'); end`);
    proxy.release();

    const events = await applying;
    expect(actionsOf(events)).toEqual({ a: 'created', web: 'failed' });
    expect(JSON.stringify(events)).toContain('disk is full');
    const { status } = await cluster.request(
      'GET',
      `/apis/apps/v1/namespaces/${namespace}/deployments/web`,
    );
    expect(status).toBe(404);
    const { run, writes } = await server.get(`/runs/${events[0].run}/export`);
    expect(run.status).toBe('failed');
    expect(writes).toMatchObject([{ ref: { name: 'a' }, landed: 'yes' }]);
  });

  test('Secret values are in no response, output, log or stored file', async () => {
    const MARKER = 'planted-7f3a9c1e5b2d';
    const base64 = (text) => Buffer.from(text).toString('base64');
    // Base64 spells a text in three ways, by its offset.
    const spellings = [MARKER, ...['', 'a', 'ab'].map((pad) => base64(pad + MARKER).slice(4, -4))];
    const secret = (name, rest) =>
      `apiVersion: v1\nkind: Secret\nmetadata: {name: ${name}}\n${rest}\n`;

    const proxy = await holdingProxy(cluster, ({ url }) => url.includes('/secrets/held'));
    const place = await workplace(proxy.kubeconfig, { 'config.yaml': 'logLevel: debug' });
    const namespace = await cluster.namespace();
    await cluster.kubectl(['apply', '-n', namespace, '-f', '-'], {
      input: secret('adopted', `stringData: {key: ${MARKER}-old}`),
    });
    await cluster.kubectl([
      'create',
      'secret',
      'generic',
      'foreign',
      '-n',
      namespace,
      `--from-literal=key=${MARKER}-theirs`,
    ]);
    const manifests = [
      secret('own', `stringData: {key: ${MARKER}-1}`),
      secret('own', `data: {key: ${base64(`${MARKER}-2`)}}\n# was: ${MARKER}-1`),
      secret('adopted', `stringData: {key: ${MARKER}-new}`),
      secret('foreign', `stringData: {key: ${MARKER}-mine}`),
      secret('typed', `stringData: {key: [${MARKER}]}`),
      secret('misspelt', `stringdata: {key: ${MARKER}}`),
      secret('unencoded', `data: {key: ${MARKER}}`),
      secret('unparsable', `stringData: {key: "${MARKER}`),
    ];

    const seen = [];
    const server = await place.serve(['--config', 'config.yaml']);
    const fetchText = async (path, init) =>
      seen.push(await (await server.request(path, init)).text());
    const command = async (args, input) => {
      const { stdout, stderr } = await place.run(args, { input });
      seen.push(stdout, stderr);
    };
    for (const manifest of manifests) {
      await command(['diff', '-n', namespace, '-f', '-'], manifest);
      await fetchText(`${CLUSTER}/plan`, { body: { manifest, namespace } });
      await fetchText(`${CLUSTER}/apply`, { body: { manifest, namespace } });
    }
    await fetchText(`${CLUSTER}/apply`, { body: `{"manifest": ${MARKER}}` });
    await fetchText(
      `${CLUSTER}/object/runs?apiVersion=v1&kind=Secret&namespace=${namespace}&name=own`,
    );
    await command(['apply', '-n', namespace, '-f', '-', '--force-conflicts'], manifests[3]);
    const bundled = { namespace, bundle: 'shop', prune: true };
    await fetchText(`${CLUSTER}/apply`, {
      body: { ...bundled, manifest: secret('member', `stringData: {key: ${MARKER}-3}`) },
    });
    await cluster.kubectl([
      'patch',
      'secret',
      'member',
      '-n',
      namespace,
      '-p',
      `{"stringData": {"key": "${MARKER}-4"}}`,
    ]);
    await fetchText(`${CLUSTER}/bundle?namespace=${namespace}&name=shop`);
    await command(['bundles', 'show', 'shop', '-n', namespace]);
    await fetchText(`${CLUSTER}/apply`, { body: { ...bundled, manifest: configMap('a') } });
    for (const { id, changed } of (await server.get('/runs')).runs) {
      await command(['undo', id, '--dry-run']);
      if (changed > 0)
        await fetchText(`${CLUSTER}/undo/apply`, { body: { run: id, forceConflicts: true } });
    }
    const input = secret('held', `stringData: {key: ${MARKER}}`);
    const killed = place.start(['apply', '-n', namespace, '-f', '-'], { input });
    await proxy.holding;
    await killed.kill('SIGKILL');

    const { runs } = await server.get('/runs');
    expect(new Set(runs.map((run) => run.status))).toEqual(
      new Set(['succeeded', 'failed', 'interrupted']),
    );
    for (const { id } of runs) {
      for (const part of ['', '/events', '/manifest', '/export'])
        await fetchText(`/runs/${id}${part}`);
    }
    await command(['history', 'last']);
    expect(await server.get(`/runs?text=${MARKER}`)).toEqual({ runs: [] });
    for (const name of await readdir(place.dataDir)) {
      seen.push(await readFile(join(place.dataDir, name), 'latin1'));
    }
    seen.push((await server.kill('SIGTERM')).stderr, await databaseText(place.dataDir));
    expect(seen.join('')).toContain('(hidden: new value)');
    for (const spelling of spellings)
      expect(seen.filter((text) => text.includes(spelling))).toEqual([]);

    // They are kept all the same, for undo.
    const { db, keys } = await openDataFolder(place.dataDir, 'read');
    const history = new History(db, keys.secretKey);
    onTestFinished(() => history.close());
    const [{ before, after }] = (await history.pastRun(runs.at(-2))).writes;
    expect([before.data.key, after.data.key]).toEqual([
      base64(`${MARKER}-1`),
      base64(`${MARKER}-2`),
    ]);
  });
});
