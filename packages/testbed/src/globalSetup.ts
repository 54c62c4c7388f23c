import { startTestCluster } from './lifecycle.ts';

export default async function setup(): Promise<(() => Promise<void>) | undefined> {
  if (process.env.FIELDWORK_TEST_KUBECONFIG) return undefined;
  const cluster = await startTestCluster({ controllers: true });
  // Test workers start after this, and inherit the variable.
  process.env.FIELDWORK_TEST_KUBECONFIG = cluster.kubeconfig;
  return cluster.stop;
}
