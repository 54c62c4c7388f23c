import { printYaml } from '@fieldwork/manifest';

const KINDS = [
  { apiVersion: 'v1', kind: 'ConfigMap', path: (ns) => `/api/v1/namespaces/${ns}/configmaps` },
  {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    path: (ns) => `/apis/apps/v1/namespaces/${ns}/deployments`,
  },
  { apiVersion: 'v1', kind: 'Service', path: (ns) => `/api/v1/namespaces/${ns}/services` },
];

export const collectionOf = ({ kind }, namespace: string): string =>
  KINDS.find((each) => each.kind === kind)!.path(namespace);

function contentOf(kind: string, name: string, version: number) {
  const labels = { app: name };
  if (kind === 'ConfigMap') return { data: { mode: 'production', version: `v${version}` } };
  if (kind === 'Service')
    return { spec: { selector: labels, ports: [{ port: 80, targetPort: 8000 + version }] } };
  const containers = [{ name: 'web', image: `web:${version}`, ports: [{ containerPort: 8080 }] }];
  return {
    spec: {
      replicas: 1,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers } },
    },
  };
}

/** ConfigMaps, Deployments and Services in turn. Every tenth object has `version`, and the first also `edit`. */
export function workload(count: number, { version = 0, edit = 0 } = {}) {
  return Array.from({ length: count }, (_, n) => {
    const { apiVersion, kind } = KINDS[n % KINDS.length];
    const name = `app-${n}`;
    const own = (n % 10 === 0 ? version : 0) + (n === 0 ? edit : 0);
    return {
      apiVersion,
      kind,
      metadata: { name, labels: { app: name } },
      ...contentOf(kind, name, own),
    };
  });
}

export const toYaml = (objects): string => objects.map((object) => printYaml(object)).join('---\n');
