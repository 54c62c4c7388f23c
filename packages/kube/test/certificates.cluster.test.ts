import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createCertificate } from '@fieldwork/sandbox/testing';
import { binaries } from '@fieldwork/testbed';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { loadKubeconfig } from '../src/index.ts';
import { kubeconfigOf } from './files.ts';
import { openWith, plugin } from './support.ts';

// The sandbox trusts no client certificates, so this file starts an API server that does.
const folder = mkdtempSync(join(tmpdir(), 'fieldwork-certificates-'));
const serving = await createCertificate('server');
const operator = await createCertificate('operator');
const stranger = await createCertificate('stranger');
const stops: (() => Promise<unknown>)[] = [];
let server: object;

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}

function start(program: string, flags: Record<string, string | number>) {
  const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
  const child = spawn(program, args, { cwd: folder, stdio: 'ignore' });
  const closed = once(child, 'close');
  stops.push(() => (child.kill('SIGKILL'), closed));
}

beforeAll(async () => {
  const { etcd, apiServer } = await binaries();
  const [port, etcdPort, peerPort] = await Promise.all([freePort(), freePort(), freePort()]);
  server = {
    server: `https://127.0.0.1:${port}`,
    'certificate-authority-data': btoa(serving.cert),
  };
  const files = {
    'server.crt': serving.cert,
    'server.key': serving.key,
    'clients.crt': operator.cert,
    'tokens.csv': 'forwarded,shop-dev,1\n',
    config: JSON.stringify(kubeconfigOf(server, { token: 'forwarded' })),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const etcdUrl = `http://127.0.0.1:${etcdPort}`;
  start(etcd, {
    'listen-client-urls': etcdUrl,
    'advertise-client-urls': etcdUrl,
    'listen-peer-urls': `http://127.0.0.1:${peerPort}`,
  });
  start(apiServer, {
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'endpoint-reconciler-type': 'none',
    'secure-port': port,
    'etcd-servers': etcdUrl,
    'tls-cert-file': 'server.crt',
    'tls-private-key-file': 'server.key',
    'client-ca-file': 'clients.crt',
    'token-auth-file': 'tokens.csv',
    'service-account-issuer': 'https://kubernetes.default.svc',
    'service-account-key-file': 'server.crt',
    'service-account-signing-key-file': 'server.key',
  });
  const cluster = (await loadKubeconfig({ path: join(folder, 'config') }))!.clusters[0]!;
  await vi.waitFor(() => cluster.client().whoAmI(), { timeout: 120_000 });
  cluster.close();
});

afterAll(async () => {
  await Promise.all(stops.map((stop) => stop()));
  rmSync(folder, { recursive: true });
});

const inline = {
  'client-certificate-data': btoa(operator.cert),
  'client-key-data': btoa(operator.key),
};

test.each([
  ['inline', inline],
  ['in files', { 'client-certificate': 'user.crt', 'client-key': './user.key' }],
])('a client certificate %s signs in', async (_, user) => {
  const { cluster } = await openWith(server, user, {
    'user.crt': operator.cert,
    'user.key': operator.key,
  });
  expect((await cluster.client().whoAmI()).username).toBe('operator');
});

test('a forwarded token travels without our certificate, which the server would prefer', async () => {
  const { cluster } = await openWith(server, inline);
  const forwarded = cluster.client({ type: 'token', token: 'forwarded' });
  for (let i = 0; i < 2; i++) {
    expect((await cluster.client().whoAmI()).username).toBe('operator');
    expect((await forwarded.whoAmI()).username).toBe('shop-dev');
  }
  await expect(cluster.client({ type: 'token', token: 'wrong' }).whoAmI()).rejects.toMatchObject({
    status: 401,
  });
});

test("a plugin's certificate is renewed after a 401, on a new connection", async () => {
  const { files, exec, runs } = plugin(
    [stranger, operator].map(({ cert, key }) => ({
      clientCertificateData: cert,
      clientKeyData: key,
    })),
  );
  const { cluster, folder } = await openWith(server, { exec }, files);
  expect((await cluster.client().whoAmI()).username).toBe('operator');
  expect(runs(folder)).toHaveLength(2);
});

test('a key that does not fit its certificate is reported', async () => {
  const { cluster } = await openWith(server, { ...inline, 'client-key-data': btoa(stranger.key) });
  await expect(cluster.client().whoAmI()).rejects.toThrow('certificate and key cannot be used');
});
