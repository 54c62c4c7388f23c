import type { Access } from './admin.ts';
import { writePrivateFile } from './files.ts';

export const CONTEXT = 'sandbox';

export function writeKubeconfig(path: string, access: Access, namespace?: string): Promise<void> {
  const cluster = {
    server: access.server,
    'certificate-authority-data': Buffer.from(access.ca).toString('base64'),
  };
  const kubeconfig = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': CONTEXT,
    contexts: [{ name: CONTEXT, context: { cluster: CONTEXT, user: CONTEXT, namespace } }],
    clusters: [{ name: CONTEXT, cluster }],
    users: [{ name: CONTEXT, user: { token: access.token } }],
  };
  return writePrivateFile(path, `${JSON.stringify(kubeconfig, null, 2)}\n`);
}
