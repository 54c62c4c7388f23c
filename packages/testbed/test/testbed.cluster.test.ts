import { describe, expect, onTestFinished, test } from 'vitest';
import { sharedCluster } from '../src/index.ts';
import { connect } from '../src/cluster.ts';

const cluster = sharedCluster();

async function proxied() {
  const proxy = await cluster.proxy();
  onTestFinished(proxy.close);
  return { proxy, client: connect(proxy.kubeconfig) };
}

test('kubectl throws on failure unless told not to', async () => {
  const args = ['get', 'configmap', 'missing'];
  await expect(cluster.kubectl(args)).rejects.toThrow('NotFound');
  expect(await cluster.kubectl(args, { reject: false })).toMatchObject({ exitCode: 1 });
});

test('a user has the granted rights and no others', async () => {
  const namespace = await cluster.namespace();
  const rules = [{ apiGroups: [''], resources: ['configmaps'], verbs: ['list'] }];
  const user = connect((await cluster.user([{ namespace, rules }])).kubeconfig);
  const status = async (path) => (await user.request('GET', `/api/v1/namespaces/${path}`)).status;
  expect(await status(`${namespace}/configmaps`)).toBe(200);
  expect(await status(`${namespace}/secrets`)).toBe(403);
  expect(await status('default/configmaps')).toBe(403);
});

describe('the proxy', () => {
  test('passes requests through and records them', async () => {
    const { proxy, client } = await proxied();
    const name = await client.namespace();
    expect((await client.request('GET', `/api/v1/namespaces/${name}`)).status).toBe(200);
    expect(proxy.requests.map(({ method }) => method)).toEqual(['POST', 'GET']);
    expect(proxy.requests[0].body).toContain(name);
    expect(proxy.connections).toBe(1);
  });

  test('streams a watch', async () => {
    const { proxy, client } = await proxied();
    const name = await cluster.namespace();
    const waiting = client.kubectl([
      'wait',
      `namespace/${name}`,
      '--for=jsonpath={.metadata.labels.a}=b',
    ]);
    await expect
      .poll(() => proxy.requests.some(({ url }) => url.includes('watch=true')), { timeout: 60_000 })
      .toBe(true);
    await cluster.kubectl(['label', 'namespace', name, 'a=b']);
    expect((await waiting).stdout).toContain('condition met');
  });

  test('sends a forwarded request only once', async () => {
    const { proxy, client } = await proxied();
    const statuses = [];
    proxy.intercept(async (_, { forward }) => statuses.push((await forward()).status));
    await client.namespace();
    expect(statuses).toEqual([201]);
  });

  test('answers, cuts and resets on demand', async () => {
    const { proxy, client } = await proxied();
    proxy.intercept((_, { respond }) => respond({ status: 502, body: '<html>' }));
    expect(await client.request('GET', '/version')).toEqual({ status: 502, body: '<html>' });
    proxy.intercept(async (_, { forward, respond }) =>
      respond({ ...(await forward()), truncate: true }),
    );
    await expect(client.request('GET', '/version')).rejects.toThrow('aborted');
    proxy.intercept((_, { reset }) => reset());
    await expect(client.request('GET', '/version')).rejects.toThrow('ECONNRESET');
  });
});
