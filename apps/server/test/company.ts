import { stringifyJson } from '@fieldwork/json';
import { sharedCluster, uniqueName } from '@fieldwork/testbed';
import { vi } from 'vitest';
import { CLUSTER } from './support.ts';
import { allowGroup, PREFIX, startTeam } from './team.ts';

export const map = (namespace, name, data = { key: 'value' }, kind = 'ConfigMap') =>
  `${stringifyJson({ apiVersion: 'v1', kind, metadata: { name, namespace }, [kind === 'Secret' ? 'stringData' : 'data']: data })}\n`;

export const stepsOf = (events) =>
  events.filter(({ type }) => type === 'object').sort((a, b) => a.index - b.index);

const READ = {
  verbs: ['get', 'list', 'watch'],
  apiGroups: ['', 'apps'],
  resources: ['configmaps', 'deployments'],
};

const RBAC = 'rbac.authorization.k8s.io';

/** Binds a ClusterRole in a namespace, or everywhere, and waits until `probe` is allowed. */
export async function bindRole(
  cluster,
  group,
  role,
  namespace,
  probe = { verb: 'get', resource: 'configmaps' },
) {
  const path = namespace ? `namespaces/${namespace}/rolebindings` : 'clusterrolebindings';
  await cluster.request('POST', `/apis/${RBAC}/v1/${path}`, {
    body: {
      metadata: { name: uniqueName(role) },
      roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: role },
      subjects: [{ apiGroup: RBAC, kind: 'Group', name: PREFIX + group }],
    },
  });
  const body = { spec: { groups: [PREFIX + group], resourceAttributes: { namespace, ...probe } } };
  const ask = () =>
    cluster.request('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', { body });
  await vi.waitUntil(async () => (await ask()).body.status.allowed, { timeout: 60_000 });
}

/**
 * Three teams on the shared cluster. shop and payments each have a namespace, and share `common`;
 * `prod` is shop's, with platform's approval. RBAC lets shop into `offLimits`, but its policy does not.
 * With `builtInRoles`, people have Kubernetes' own `edit` and `view`.
 */
export async function startCompany({
  shop = {},
  platform = {},
  builtInRoles = false,
  config = {},
  ...options
} = {}) {
  const cluster = sharedCluster();
  const names = ['shop', 'payments', 'common', 'prod', 'offLimits'];
  const ns = Object.fromEntries(
    await Promise.all(
      names.map(async (name) => [name, await cluster.namespace(name.toLowerCase())]),
    ),
  );
  const group = Object.fromEntries(
    ['shop', 'viewers', 'payments', 'platform'].map((name) => [name, uniqueName(name)]),
  );
  const allow = (who, role, namespace) =>
    builtInRoles
      ? bindRole(cluster, who, role, namespace)
      : allowGroup(cluster, who, namespace, role === 'view' ? READ : {});
  await Promise.all([
    ...[ns.shop, ns.common, ns.prod, ns.offLimits].map((each) => allow(group.shop, 'edit', each)),
    ...[ns.payments, ns.common].map((each) => allow(group.payments, 'edit', each)),
    allow(group.viewers, 'view', ns.shop),
    allow(group.platform, 'view', ns.prod),
  ]);
  const accounts = Object.entries({
    'shop-dev': [group.shop],
    'shop-lead': [group.shop],
    'shop-viewer': [group.viewers],
    'payments-dev': [group.payments],
    'both-dev': [group.shop, group.payments],
    'platform-reviewer': [group.platform],
    outsider: [],
  }).map(([name, groups]) => ({ name, groups }));
  const may = ['force', 'prune', 'replace', 'edit-ownership'];
  const teams = [
    {
      name: 'shop',
      groups: [group.shop, group.viewers],
      namespaces: [ns.shop, ns.common, 'prod-*'],
      labels: { team: 'shop' },
      may,
      ...shop,
    },
    {
      name: 'payments',
      groups: [group.payments],
      namespaces: [ns.payments, ns.common],
      labels: { team: 'payments' },
      may,
    },
    { name: 'platform', groups: [group.platform], namespaces: [], ...platform },
  ];
  const approvals = [{ name: 'production', namespaces: ['prod-*'], approvers: ['platform'] }];
  const team = await startTeam({
    accounts,
    kubeconfig: cluster.kubeconfig,
    config: { teams, approvals, ...config },
    ...options,
  });

  async function as(account) {
    const api = await team.signIn(account);
    const post = async (path, body = {}) => {
      const response = await api.request(path, { body });
      return { http: response.status, ...(await response.json()) };
    };
    return {
      ...api,
      post,
      /** The first step of an apply. */
      write: async (manifest, more = {}) => stepsOf(await api.apply({ manifest, ...more }))[0],
      ask: (manifest, more = {}) =>
        post(`${CLUSTER}/change-requests`, {
          title: 'A change',
          change: { kind: 'apply', request: { manifest, ...more } },
        }),
      show: (id) => api.get(`/change-requests/${id}`),
      approve: async (id) =>
        post(`/change-requests/${id}/approve`, {
          revision: (await api.get(`/change-requests/${id}`)).revision ?? 0,
        }),
      press: (id) => api.request(`/change-requests/${id}/apply`, { method: 'POST' }),
    };
  }

  const urlOf = (namespace, name) => `/api/v1/namespaces/${namespace}/configmaps/${name}`;
  const live = async (namespace, name) => {
    const { status, body } = await cluster.request('GET', urlOf(namespace, name));
    return status === 200 ? body : undefined;
  };
  const edit = (namespace, name, body) =>
    cluster.request('PATCH', `${urlOf(namespace, name)}?fieldManager=editor`, {
      body,
      contentType: 'application/merge-patch+json',
    });
  return { ...team, cluster, ns, group, as, live, edit };
}
