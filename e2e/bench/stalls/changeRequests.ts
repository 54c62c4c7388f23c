import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort } from '@fieldwork/testbed';
import { createBrowser } from '../../../apps/server/test/teamBrowser.ts';
import { startIssuer } from '../../../packages/demo/src/issuer/index.ts';
import { startFieldwork } from '../contenders.ts';
import { toYaml } from '../workload.ts';
import { largestObjects, mostWorkloads } from './inputs.ts';
import { meterOn } from './meter.ts';

const TEAMS = ['shop', 'platform'];

/** A server on which `shop` needs the approval of `platform`. Both may do everything in the namespace. */
async function startTeamServer({ cluster, folder, namespace }) {
  const port = await freePort();
  const publicUrl = `http://127.0.0.1:${port}`;
  const issuer = await startIssuer({
    accounts: TEAMS.map((name) => ({ name, groups: [name] })),
    clients: [{ id: 'fieldwork', redirectUris: [`${publicUrl}/auth/callback`] }],
  });
  const binding = ['create', 'rolebinding', 'teams', '--clusterrole=cluster-admin'];
  await cluster.kubectl([...binding, '-n', namespace, ...TEAMS.map((t) => `--group=oidc:${t}`)]);
  const config = join(folder, 'team.yaml');
  const prefixes = { usernamePrefix: 'oidc:', groupsPrefix: 'oidc:' };
  const settings = {
    port,
    publicUrl,
    clusters: [{ name: 'sandbox', kubeconfig: cluster.kubeconfig }],
    signIn: { issuer: issuer.url, clientId: 'fieldwork', ...prefixes },
    teams: TEAMS.map((name) => ({ name, groups: [name], namespaces: [namespace] })),
    approvals: [{ name: 'all', namespaces: [namespace], approvers: ['platform'] }],
  };
  await writeFile(config, JSON.stringify(settings));
  const server = await startFieldwork(cluster.kubeconfig, folder, { config });
  return { ...server, stop: () => server.stop().then(issuer.stop) };
}

export function changeRequestCases({ cluster, folder, namespace, rows }) {
  async function wholeRequest(name: string, versions: object[][]) {
    const server = await startTeamServer({ cluster, folder, namespace });
    async function signIn(account: string) {
      const browser = createBrowser();
      const { origin } = new URL(server.url);
      await browser.signIn(origin, account);
      return meterOn(server, rows, (url, init) =>
        browser.send(url, { ...init, headers: { ...init.headers, origin } }),
      );
    }
    try {
      const [shop, platform] = [await signIn('shop'), await signIn('platform')];
      for (const [index, objects] of versions.entries()) {
        const about = `${name}, ${index === 0 ? 'new' : 'changed'}`;
        const change = { kind: 'apply', request: { namespace, manifest: toYaml(objects) } };
        const body = { title: 'A change', description: 'Why.', change };
        const [{ id }] = await shop(`${about}: asking`, 'change-requests', body, 201);
        const path = `/change-requests/${id}`;
        const [{ revision }] = await platform(`${about}: reviewing`, path);
        await platform(`${about}: its manifest`, `${path}/manifest`);
        await platform(`${about}: approving`, `${path}/approve`, { revision, text: 'Fine.' });
        await shop(`${about}: the inbox`, '/change-requests?show=inbox');
        const { run } = (await shop(`${about}: applying`, `${path}/apply`, {})).at(-1);
        await platform(`${about}: replaying its run`, `/runs/${run}/events`);
      }
    } finally {
      await server.stop();
    }
  }
  return {
    'A change request of 30 ConfigMaps of 10,000 keys': (name) =>
      wholeRequest(name, ['a', 'b'].map(largestObjects)),
    'A change request of 10,000 objects': (name) => wholeRequest(name, [0, 1].map(mostWorkloads)),
  };
}
