import { join } from 'node:path';
import { startServer } from './server.ts';

/** One server for the whole run: on its own sandbox, unless a test cluster is named. */
export default async function globalSetup() {
  const server = await startServer(process.env.FIELDWORK_TEST_KUBECONFIG);
  process.env.FIELDWORK_E2E_URL = server.url;
  process.env.FIELDWORK_TEST_KUBECONFIG ??= join(server.dataDir, 'sandbox', 'kubeconfig');
  return () => server.stop();
}
