import type { TestCluster } from '@fieldwork/testbed';
import type { Page } from '@playwright/test';

export const objectUrl = (apiVersion: string, kind: string, name: string) =>
  `/ownership/object?${new URLSearchParams({ apiVersion, kind, name }).toString()}`;

const literal = (text: string) => text.replaceAll(/[\\^$.*+?()[\]{}|]/g, String.raw`\$&`);

/** The line that starts with this text, if its gutter names exactly these owners. */
export function blameLine(page: Page, owners: string, text: string) {
  const hasText = new RegExp(`^${literal(owners)} \\d+\\s*${literal(text)}`);
  return page.getByRole('treeitem').filter({ hasText });
}

/** Read from raw managedFields, with none of Fieldwork's code. */
export function ownerOf(object, ...path: string[]): string[] {
  return object.metadata.managedFields
    .filter(({ fieldsV1 }) => path.reduce((fields, segment) => fields?.[segment], fieldsV1))
    .map(({ manager }) => manager);
}

export const deployment = ({ replicas, image }: { replicas?: number; image: string }) => `\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:${replicas ? `\n  replicas: ${replicas}` : ''}
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - name: web
        image: ${image}
`;

export function applyAs(cluster: TestCluster, namespace: string, manager: string, input: string) {
  const flags = ['--server-side', `--field-manager=${manager}`];
  return cluster.kubectl(['apply', '-n', namespace, ...flags, '-f', '-'], { input });
}

/** Our Deployment. If contested, an autoscaler has set its replicas and `kubectl edit` its image. */
export async function seedShop(cluster: TestCluster, namespace: string, { contested = true } = {}) {
  const kubectl = (...args: string[]) => cluster.kubectl(['-n', namespace, ...args]);
  const patch = (manager: string, spec: object, ...flags: string[]) =>
    kubectl(
      'patch',
      'deploy/web',
      `--field-manager=${manager}`,
      '-p',
      JSON.stringify({ spec }),
      ...flags,
    );
  await applyAs(cluster, namespace, 'fieldwork', deployment({ replicas: 2, image: 'web:1' }));
  if (contested) {
    await patch('kube-controller-manager', { replicas: 3 }, '--subresource=scale', '--type=merge');
    await patch('kubectl-edit', {
      template: { spec: { containers: [{ name: 'web', image: 'web:edited' }] } },
    });
  }
  const get = ['get', 'deploy/web', '-o', 'json', '--show-managed-fields'];
  return { kubectl, read: async () => JSON.parse((await kubectl(...get)).stdout) };
}
