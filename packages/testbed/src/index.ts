export { binaries, type KubectlOptions, type KubectlResult } from './kubectl.ts';
export { uniqueName, type Grant, type PolicyRule, type TestCluster } from './cluster.ts';
export { sharedCluster, startTestCluster, type OwnTestCluster } from './lifecycle.ts';
export { freePort } from './ports.ts';
export { lacksPostgres, startPostgres, type Postgres } from './postgres.ts';
export { findTool, lacksTool, type Tool } from './programs.ts';
export type { Interceptor, Proxy, ProxyRequest, ProxyResponse } from './proxy.ts';
