import { stringifyJson } from '@fieldwork/json';
import type { AdminClient } from './admin.ts';
import { DEMO_NAMESPACE, webDeployment, webService } from './demoManifests.ts';
import { SandboxError } from './errors.ts';

const CORE = `/api/v1/namespaces/${DEMO_NAMESPACE}`;
const APPS = `/apis/apps/v1/namespaces/${DEMO_NAMESPACE}`;

/** Each can be repeated, so a start that was interrupted is finished by the next one. */
interface Write {
  manager: string;
  how: 'apply' | 'create' | 'patch';
  path: string;
  body: unknown;
}

const REQUESTS = {
  apply: { method: 'PATCH', contentType: 'application/apply-patch+yaml', query: '&force=true' },
  create: { method: 'POST', contentType: 'application/json', query: '' },
  patch: { method: 'PATCH', contentType: 'application/strategic-merge-patch+json', query: '' },
};

function credentials() {
  const data = { API_USER: btoa('shop-web'), API_KEY: btoa('example-key-1') };
  return { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'web-credentials' }, data };
}

/** As `kubectl apply` leaves it without --server-side. */
function clientSideSettings() {
  const metadata = { annotations: {}, name: 'web-settings', namespace: DEMO_NAMESPACE };
  const data = { GREETING: 'Welcome', LEGACY_CHECKOUT: 'true', LOG_LEVEL: 'info' };
  const applied = { apiVersion: 'v1', data, kind: 'ConfigMap', metadata };
  const annotations = {
    'kubectl.kubernetes.io/last-applied-configuration': `${stringifyJson(applied)}\n`,
  };
  return { ...applied, metadata: { ...metadata, annotations } };
}

function helmCache() {
  const labels = { 'app.kubernetes.io/name': 'redis', 'app.kubernetes.io/instance': 'cache' };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: {
      name: 'cache',
      labels: { ...labels, 'app.kubernetes.io/managed-by': 'Helm', 'helm.sh/chart': 'redis-1.0.0' },
      annotations: {
        'meta.helm.sh/release-name': 'cache',
        'meta.helm.sh/release-namespace': DEMO_NAMESPACE,
      },
    },
    spec: {
      replicas: 1,
      selector: { matchLabels: labels },
      template: {
        metadata: { labels },
        spec: {
          containers: [{ name: 'redis', image: 'redis:7.4', ports: [{ containerPort: 6379 }] }],
        },
      },
    },
  };
}

const history = (): Write[] => [
  {
    manager: 'kubectl-create',
    how: 'create',
    path: '/api/v1/namespaces',
    body: { metadata: { name: DEMO_NAMESPACE } },
  },
  {
    manager: 'kubectl-client-side-apply',
    how: 'create',
    path: `${CORE}/configmaps`,
    body: clientSideSettings(),
  },
  { manager: 'helm', how: 'apply', path: `${APPS}/deployments/cache`, body: helmCache() },
  {
    manager: 'fieldwork',
    how: 'apply',
    path: `${CORE}/secrets/web-credentials`,
    body: credentials(),
  },
  { manager: 'fieldwork', how: 'apply', path: `${CORE}/services/web`, body: webService },
  { manager: 'fieldwork', how: 'apply', path: `${APPS}/deployments/web`, body: webDeployment },
  // The write that a HorizontalPodAutoscaler makes. A real one would have no metrics to act on.
  {
    manager: 'kube-controller-manager',
    how: 'patch',
    path: `${APPS}/deployments/web/scale`,
    body: { spec: { replicas: 5 } },
  },
  {
    manager: 'kubectl-edit',
    how: 'patch',
    path: `${APPS}/deployments/web`,
    body: {
      spec: { template: { spec: { containers: [{ name: 'web', image: 'nginx:1.27.3' }] } } },
    },
  },
];

/** Writes a small application as several managers would have, one after another. */
export async function seedDemo(admin: AdminClient, signal?: AbortSignal): Promise<void> {
  for (const { manager, how, path, body } of history()) {
    const { method, contentType, query } = REQUESTS[how];
    const url = `${path}?fieldManager=${manager}${query}`;
    const answer = await admin.request(method, url, { body, contentType, signal });
    const alreadyExists = how === 'create' && answer.status === 409;
    if (answer.status >= 300 && !alreadyExists) {
      throw new SandboxError(`Could not write the demo's ${path}: ${stringifyJson(answer.body)}`);
    }
  }
}
