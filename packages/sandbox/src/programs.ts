import { dirname, join } from 'node:path';
import type { Credentials } from './credentials.ts';
import type { Ports } from './ports.ts';
import type { Program } from './supervisor.ts';

export const loopbackUrl = (port: number) => `https://127.0.0.1:${port}`;

const flags = (values: Record<string, string | number | boolean>) =>
  Object.entries(values).map(([name, value]) => `--${name}=${value}`);

/** Both of its ports need the client certificate, which other local users cannot read. */
export function etcd(path: string, dataDir: string, ports: Ports, { files }: Credentials): Program {
  const args = flags({
    name: 'sandbox',
    'data-dir': dataDir,
    'listen-client-urls': loopbackUrl(ports.etcdClient),
    'advertise-client-urls': loopbackUrl(ports.etcdClient),
    'listen-peer-urls': loopbackUrl(ports.etcdPeer),
    'initial-advertise-peer-urls': loopbackUrl(ports.etcdPeer),
    'initial-cluster': `sandbox=${loopbackUrl(ports.etcdPeer)}`,
    'cert-file': files.etcdPem,
    'key-file': files.etcdPem,
    'trusted-ca-file': files.etcdCa,
    'client-cert-auth': true,
    'peer-cert-file': files.etcdPem,
    'peer-key-file': files.etcdPem,
    'peer-trusted-ca-file': files.etcdCa,
    'peer-client-cert-auth': true,
    // A lone member has nobody to hear from, so a short election only makes it start sooner.
    'heartbeat-interval': 20,
    'election-timeout': 100,
  });
  return { name: 'etcd', path, args, stopGently: true };
}

export function apiServer(path: string, ports: Ports, { files }: Credentials): Program {
  const args = flags({
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'secure-port': ports.apiServer,
    // The reconciler refuses a loopback address.
    'endpoint-reconciler-type': 'none',
    'tls-cert-file': files.apiServerPem,
    'tls-private-key-file': files.apiServerPem,
    'etcd-servers': loopbackUrl(ports.etcdClient),
    'etcd-cafile': files.etcdCa,
    'etcd-certfile': files.etcdPem,
    'etcd-keyfile': files.etcdPem,
    'token-auth-file': files.tokens,
    'authorization-mode': 'RBAC',
    'service-account-issuer': 'https://kubernetes.default.svc',
    'service-account-key-file': files.serviceAccountKey,
    'service-account-signing-key-file': files.serviceAccountKey,
    'service-cluster-ip-range': '10.96.0.0/16',
    'allow-privileged': true,
  });
  return { name: 'kube-apiserver', path, args };
}

/** Without controllers no namespace gets its default account, which this plugin wants for Pods. */
export function withoutServiceAccountAdmission(program: Program): Program {
  return { ...program, args: [...program.args, '--disable-admission-plugins=ServiceAccount'] };
}

export function controllerManager(
  path: string,
  kubeconfig: string,
  { files }: Credentials,
): Program {
  const args = flags({
    kubeconfig,
    'secure-port': 0,
    'leader-elect': false,
    'service-account-private-key-file': files.serviceAccountKey,
    // Its default is a system folder, which the controller would try to create.
    'flex-volume-plugin-dir': join(dirname(kubeconfig), 'volume-plugins'),
    'kube-api-qps': 100,
    'kube-api-burst': 200,
  });
  return { name: 'kube-controller-manager', path, args };
}
