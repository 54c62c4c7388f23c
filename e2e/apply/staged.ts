import type { Proxy, ProxyRequest } from '@fieldwork/testbed';
import { configMap, deployment, documents } from './manifests.ts';

const BINDING = `\
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: viewers }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view }
`;

/** One object for each of three stages, so they are written in this order. */
export const STAGED = documents(configMap('settings'), BINDING, deployment('web'));

export const writesBinding = ({ method, url }: ProxyRequest) =>
  method === 'PATCH' && url.includes('/rolebindings/') && !url.includes('dryRun');

/** Makes requests wait at the proxy until the returned function is called. */
export function hold(proxy: Proxy, matches: (request: ProxyRequest) => boolean) {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  proxy.intercept((request) => matches(request) && released);
  return release;
}
