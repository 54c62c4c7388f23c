import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { createAdminClient } from '@fieldwork/sandbox/testing';
import { binaries } from '@fieldwork/testbed';
import { expect, onTestFinished, test } from 'vitest';
import { actionsOf, apiAt, CLUSTER, configMap } from '../../server/test/support.ts';
import { createBrowser } from '../../server/test/teamBrowser.ts';
import { bundleCommand, workplace } from './command.ts';

bundleCommand();

async function startDemo(place) {
  const env = { KUBEBUILDER_ASSETS: dirname((await binaries()).apiServer) };
  const running = place.start(['serve', '--team-demo', '--port', '0'], { env });
  const [, origin] = await running.printed(/Fieldwork is ready at (http:\/\/127\.0\.0\.1:\d+)\//);
  async function signIn(account) {
    const browser = createBrowser();
    await browser.signIn(origin, account);
    return apiAt(origin, { send: browser.send, headers: { origin } });
  }
  return { ...running, origin, signIn };
}

async function serverAccess({ dataDir }) {
  const text = await readFile(join(dataDir, 'team-demo/server.kubeconfig'), 'utf8');
  const { clusters, users } = JSON.parse(text);
  const { server, 'certificate-authority-data': ca } = clusters[0].cluster;
  return { server, ca: atob(ca), token: users[0].user.token };
}

async function isListening(url) {
  const socket = connect(Number(new URL(url).port), '127.0.0.1');
  return once(socket, 'connect')
    .then(Boolean, () => false)
    .finally(() => socket.destroy());
}

const firstStep = (events) => events.find(({ type }) => type === 'object');

test('each account has its rights, and a restart keeps what was applied', async () => {
  const place = await workplace();
  const demo = await startDemo(place);
  const [shop, viewer, payments, platform] = await Promise.all(
    ['shop-dev', 'shop-viewer', 'payments-dev', 'platform-admin'].map(demo.signIn),
  );
  const manifest = configMap('a');
  const bundled = await shop.apply({ manifest, bundle: 'site', prune: true });
  expect(actionsOf(bundled)).toMatchObject({ a: 'created' });
  expect(bundled.at(-1)).toMatchObject({ ok: true });
  expect(firstStep(await payments.plan({ manifest })).error.code).toBe('policy');
  expect((await viewer.apply({ manifest: configMap('b') })).at(-1)).toMatchObject({ ok: false });
  const namespace = '{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "search"}}';
  expect(actionsOf(await platform.apply({ manifest: namespace }))).toEqual({ search: 'created' });

  const { examples } = await shop.get('/session');
  const example = (id) => examples.find((each) => each.id === id).manifest;
  for (const [request, team, approver] of [
    [{ manifest: example('other-team'), forceConflicts: true }, 'payments', payments],
    [{ manifest: example('production') }, 'platform', platform],
  ]) {
    const body = { title: 'From an example', change: { kind: 'apply', request } };
    const opened = await (await shop.request(`${CLUSTER}/change-requests`, { body })).json();
    expect(opened).toMatchObject({ waitingFor: [team] });
    const path = `/change-requests/${opened.id}`;
    await approver.request(`${path}/approve`, { body: { revision: opened.revision } });
    expect((await shop.events(`${path}/apply`, {})).at(-1)).toMatchObject({ ok: true });
  }

  const access = await serverAccess(place);
  const server = createAdminClient(access);
  expect((await server.request('GET', '/api/v1/namespaces/shop/configmaps')).status).toBe(403);
  server.close();
  const issuer = (await createBrowser().visit(demo.origin)).url;
  const { code, stdout } = await demo.kill('SIGTERM');
  expect(code).toBe(0);
  expect(stdout).toContain('shop-viewer');
  for (const url of [demo.origin, issuer, access.server])
    expect(await isListening(url)).toBe(false);

  const again = await startDemo(place);
  const lead = await again.signIn('shop-lead');
  expect(actionsOf(await lead.plan({ manifest: example('other-team') }))).toEqual({
    checkout: 'unchanged',
  });
  expect((await lead.get('/runs')).runs.map(({ user }) => user)).toContain('shop-dev');
  expect((await again.kill('SIGINT')).code).toBe(0);
}, 360_000);

test('a taken port, or settings of its own, are refused before anything starts', async () => {
  const other = createServer();
  await once(other.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void other.close());
  const { run } = await workplace();
  for (const [flag, value, message] of [
    ['--port', String(other.address().port), 'another program is using it'],
    ['--config', 'fieldwork.yaml', 'Leave out --config'],
    ['--context', 'prod', 'Leave out --config'],
  ]) {
    const stderr = expect.stringContaining(message);
    expect(await run(['--team-demo', flag, value])).toEqual({ code: 2, stdout: '', stderr });
  }
});
