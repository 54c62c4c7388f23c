export { previewOnly } from './client.ts';
export * from './errors.ts';
export { inClusterCluster } from './inCluster.ts';
export { loadKubeconfig } from './kubeconfig.ts';
export type * from './types.ts';
