import { randomBytes } from 'node:crypto';
import { once, setMaxListeners } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { createRunner, loadInstallation, openHistory } from '@fieldwork/runs';
import { createApp } from './app.ts';
import { tokenAuthenticator } from './auth.ts';
import { StartError, type Config } from './config.ts';
import { createLog } from './log.ts';
import type { Services } from './services.ts';
import { builtWeb, developmentWeb } from './web.ts';

const HOST = '127.0.0.1';
const DEFAULT_PORT = 7411;
/** How long clients get to read the end of their streams once the runs have finished. */
const GOODBYE_MS = 2000;
const EXPIRY_INTERVAL_MS = 10 * 60_000;

export interface ServerOptions extends Pick<
  Services,
  'version' | 'clusters' | 'currentCluster' | 'sandbox'
> {
  config: Config;
  dataDir: string;
  /** Random by default. */
  token?: string;
  web: { folder: string } | 'development';
}

export interface RunningServer {
  /** With the token. */
  url: string;
  activeRuns(): number;
  /** Runs write nothing more, and end with their summary. */
  cancelRuns(): void;
  /** Takes no new requests, lets runs finish, and closes. */
  stop(): Promise<void>;
}

/** A port that was asked for must be had; the default one gives way to any that is free. */
async function listen(server: Server, port: number | undefined): Promise<number> {
  try {
    await once(server.listen(port ?? DEFAULT_PORT, HOST), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    if (port === undefined) return listen(server, 0);
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === 'EADDRINUSE' ? 'another program is using it' : message;
    throw new StartError(`Cannot listen on port ${port}: ${cause}. Choose another with --port.`);
  }
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { config, dataDir, token = randomBytes(24).toString('base64url') } = options;
  if (!/^[!-~]+$/.test(token)) {
    throw new StartError('FIELDWORK_TOKEN must be printable ASCII without spaces.');
  }
  const log = createLog(config.logLevel ?? 'info');
  const installation = await loadInstallation({ dataDir, allowedGroups: config.allowedGroups });
  const history = await openHistory(installation, log);
  const runner = createRunner(installation, history, log);
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);

  const expire = () =>
    history.expire(config.history ?? {}).then(
      (runs) => runs > 0 && log.info({ runs }, 'old runs deleted'),
      (error: unknown) => log.error({ error }, 'old runs could not be deleted'),
    );
  await expire();
  const expiry = setInterval(() => void expire(), EXPIRY_INTERVAL_MS).unref();

  const server = createServer();
  const web =
    options.web === 'development' ? await developmentWeb(server) : builtWeb(options.web.folder);
  const services = { ...options, installation, history, runner, log, stopping: stopping.signal };
  server.on('request', createApp(services, tokenAuthenticator(token), web));

  async function stop(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve));
    clearInterval(expiry);
    await runner.finish();
    stopping.abort();
    await web.close?.();
    const closeIdle = setInterval(() => server.closeIdleConnections(), 20);
    await Promise.race([closed, sleep(GOODBYE_MS, undefined, { ref: false })]);
    clearInterval(closeIdle);
    server.closeAllConnections();
    await history.close();
  }

  const port = await listen(server, config.port).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  return {
    url: `http://${HOST}:${port}/?token=${encodeURIComponent(token)}`,
    activeRuns: () => runner.active(),
    cancelRuns: () => runner.cancelAll(),
    stop,
  };
}
