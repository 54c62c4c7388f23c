import { dirname, join } from 'node:path';
import { stringifyJson } from '@fieldwork/json';
import { createAdminClient, type AdminClient } from './admin.ts';
import { loadCredentials } from './credentials.ts';
import { SandboxError } from './errors.ts';
import { writeKubeconfig } from './kubeconfig.ts';
import type { Sandbox } from './sandbox.ts';
import { accessObjects, SERVER_ACCOUNT, type ClusterObject } from './teamDemoAccess.ts';
import { CHECKOUT_MANAGER, checkoutDeployment } from './teamDemoManifests.ts';

export { holdPort } from './ports.ts';
export { examples } from './teamDemoManifests.ts';
export { accounts, groups, guardRails, PREFIX } from './teamDemoTeams.ts';

const CHECKOUT = '/apis/apps/v1/namespaces/checkout/deployments/checkout';
const YEAR_SECONDS = 365 * 86_400;

function pathOf({ apiVersion, kind, metadata: { name, namespace } }: ClusterObject): string {
  const base = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
  return `${base}${namespace ? `/namespaces/${namespace}` : ''}/${kind.toLowerCase()}s/${name}`;
}

async function write(admin: AdminClient, method: string, path: string, body: unknown) {
  const answer = await admin.request(method, path, { body });
  if (answer.status < 300) return answer.body;
  throw new SandboxError(`Could not write the team demo's ${path}: ${stringifyJson(answer.body)}`);
}

/**
 * Sets the teams' rights up, and writes a kubeconfig for the server, which can only impersonate.
 * What people have applied since the last start is left as it is.
 */
export async function seedTeamDemo(sandbox: Sandbox, kubeconfig: string): Promise<void> {
  const credentials = await loadCredentials(join(dirname(sandbox.kubeconfig), 'credentials'));
  const access = { ...credentials, server: sandbox.server };
  const admin = createAdminClient(access);
  try {
    for (const object of accessObjects()) {
      await write(admin, 'PATCH', `${pathOf(object)}?fieldManager=team-demo&force=true`, object);
    }
    if ((await admin.request('GET', CHECKOUT)).status === 404) {
      const path = `${CHECKOUT}?fieldManager=${CHECKOUT_MANAGER}`;
      await write(admin, 'PATCH', path, checkoutDeployment);
    }
    const account = pathOf({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: SERVER_ACCOUNT });
    const spec = { expirationSeconds: YEAR_SECONDS };
    const issued = await write(admin, 'POST', `${account}/token`, { spec });
    const { token } = (issued as { status: { token: string } }).status;
    await writeKubeconfig(kubeconfig, { ...access, token }, 'shop');
  } finally {
    admin.close();
  }
}
