import { sharedCluster, type Proxy, type TestCluster } from '@fieldwork/testbed';
import { test as base, expect } from '@playwright/test';
import { startServer, TOKEN, type Server } from './server.ts';

interface Fixtures {
  /** The cluster behind the shared server, with `kubectl`, `request` and `user`. */
  cluster: TestCluster;
  /** A namespace of this test's own. */
  namespace: string;
  /** A proxy before the cluster; pass its kubeconfig to `serve`. */
  apiProxy: Proxy;
  /** Starts another server, which ends with the test. */
  serve: (kubeconfig?: string, flags?: string[]) => Promise<Server>;
  /** Signs in and opens a path, in the test's namespace unless the path names another. */
  open: (path?: string, server?: Server) => Promise<void>;
  /**
   * Any console error, CSP violation or outside request fails the test. Chromium logs every
   * refused request as an error: a test that means to cause one allows it with this.
   */
  allowConsoleError: (pattern: RegExp) => void;
}

export const test = base.extend<Fixtures>({
  baseURL: process.env.FIELDWORK_E2E_URL,

  // oxlint-disable-next-line no-empty-pattern -- Playwright reads dependencies from the pattern.
  cluster: ({}, provide) => provide(sharedCluster()),

  namespace: async ({ cluster }, provide) => provide(await cluster.namespace('e2e')),

  async apiProxy({ cluster }, provide) {
    const proxy = await cluster.proxy();
    await provide(proxy);
    await proxy.close();
  },

  async serve({ page }, provide) {
    const servers: Server[] = [];
    await provide(async (kubeconfig, flags) => {
      const server = await startServer(kubeconfig, flags);
      servers.push(server);
      return server;
    });
    // Or its open requests would fail, and be logged.
    await page.goto('about:blank');
    await Promise.all(servers.map((server) => server.stop()));
  },

  async open({ page, baseURL, namespace }, provide) {
    await provide(async (path = '/', server) => {
      const url = new URL(path, server?.url ?? baseURL);
      if (!url.searchParams.has('namespace')) url.searchParams.set('namespace', namespace);
      url.searchParams.set('token', TOKEN);
      await page.goto(url.href);
    });
  },

  allowConsoleError: [
    async ({ context }, provide) => {
      const allowed: RegExp[] = [];
      const faults: string[] = [];
      context.on('console', (message) => {
        if (message.type() === 'error') faults.push(`${message.text()} ${message.location().url}`);
      });
      context.on('weberror', (event) => faults.push(`Uncaught ${event.error().stack}`));
      context.on('request', (request) => {
        const { protocol, hostname } = new URL(request.url());
        const isLocal = !protocol.startsWith('http') || /^(127\.0\.0\.1|localhost)$/.test(hostname);
        if (!isLocal) faults.push(`Outside request: ${request.url()}`);
      });
      await context.addInitScript(() => {
        addEventListener('securitypolicyviolation', (event) => {
          console.error(`CSP violation: ${event.violatedDirective} ${event.blockedURI}`);
        });
      });
      await provide((pattern) => void allowed.push(pattern));
      expect(faults.filter((fault) => !allowed.some((pattern) => pattern.test(fault)))).toEqual([]);
    },
    { auto: true },
  ],
});

export { expect };
export { editorText, expectAccessible, paste } from './page.ts';
