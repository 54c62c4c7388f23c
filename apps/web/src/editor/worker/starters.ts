import type { JsonObject } from '@fieldwork/json';

const RBAC = 'rbac.authorization.k8s.io';

const labels = (name: string) => ({ app: name });
const server = () => ({
  containers: [
    {
      name: 'main',
      image: 'nginx:stable',
      ports: [{ name: 'http', containerPort: 80 }],
      resources: { requests: { cpu: '100m', memory: '64Mi' } },
    },
  ],
});
const workload = (name: string) => ({
  selector: { matchLabels: labels(name) },
  template: { metadata: { labels: labels(name) }, spec: server() },
});
const job = () => ({
  template: {
    spec: {
      restartPolicy: 'Never',
      containers: [{ name: 'main', image: 'busybox:stable', command: ['echo', 'done'] }],
    },
  },
});
const rules = () => ({ rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['get', 'list'] }] });
const ingress = (name: string) => {
  const backend = { service: { name, port: { name: 'http' } } };
  const paths = [{ path: '/', pathType: 'Prefix', backend }];
  return { spec: { rules: [{ host: `${name}.example.com`, http: { paths } }] } };
};

/** All but the identity of a new object. Those of one name fit together. */
export const STARTERS = new Map<string, (name: string) => JsonObject>(
  Object.entries({
    'v1 ConfigMap': () => ({ data: { key: 'value' } }),
    'v1 Secret': () => ({ type: 'Opaque', stringData: { key: 'value' } }),
    'v1 Namespace': () => ({}),
    'v1 Pod': () => ({ spec: server() }),
    'v1 Service': (name: string) => ({
      spec: { selector: labels(name), ports: [{ name: 'http', port: 80, targetPort: 'http' }] },
    }),
    'v1 PersistentVolumeClaim': () => ({
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
    }),
    'apps/v1 Deployment': (name: string) => ({ spec: { replicas: 1, ...workload(name) } }),
    'apps/v1 DaemonSet': (name: string) => ({ spec: workload(name) }),
    'apps/v1 StatefulSet': (name: string) => ({
      spec: { serviceName: name, replicas: 1, ...workload(name) },
    }),
    'batch/v1 Job': () => ({ spec: job() }),
    'batch/v1 CronJob': () => ({ spec: { schedule: '0 3 * * *', jobTemplate: { spec: job() } } }),
    'autoscaling/v2 HorizontalPodAutoscaler': (name: string) => ({
      spec: {
        scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name },
        minReplicas: 1,
        maxReplicas: 3,
      },
    }),
    'policy/v1 PodDisruptionBudget': (name: string) => ({
      spec: { maxUnavailable: 1, selector: { matchLabels: labels(name) } },
    }),
    'networking.k8s.io/v1 Ingress': ingress,
    // An empty podSelector would cut off every Pod in the namespace.
    'networking.k8s.io/v1 NetworkPolicy': (name: string) => ({
      spec: {
        podSelector: { matchLabels: labels(name) },
        ingress: [{ from: [{ podSelector: {} }] }],
      },
    }),
    [`${RBAC}/v1 Role`]: rules,
    [`${RBAC}/v1 ClusterRole`]: rules,
    [`${RBAC}/v1 RoleBinding`]: (name: string) => ({
      roleRef: { apiGroup: RBAC, kind: 'Role', name },
      subjects: [{ kind: 'ServiceAccount', name }],
    }),
  }),
);
