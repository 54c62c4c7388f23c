import { once } from 'node:events';
import { join } from 'node:path';
import { loadKubeconfig, type Kubeconfig } from '@fieldwork/kube';
import { examples, startSandbox, type Sandbox } from '@fieldwork/sandbox';
import {
  loadConfig,
  openClusters,
  startServer,
  type Config,
  type RunningServer,
} from '@fieldwork/server';
import { EXIT, UsageError } from './errors.ts';
import { chooseCluster, dataDirOf, sandboxDirOf, type GlobalOptions } from './options.ts';
import { onInterrupts } from './signals.ts';
import { note, print } from './terminal.ts';
import { VERSION } from './version.ts';

export interface ServeOptions extends GlobalOptions {
  port?: number;
  sandbox?: boolean;
  config?: string;
  allowGroup?: string[];
}

async function configOf({ config: file, port, allowGroup }: ServeOptions): Promise<Config> {
  const config = file === undefined ? {} : await loadConfig(file);
  return {
    ...config,
    port: port ?? config.port,
    allowedGroups: allowGroup ?? config.allowedGroups,
  };
}

/** A shared server never falls back on whatever kubeconfig its user happens to have. */
async function teamClusters({ clusters = [] }: Config, options: ServeOptions) {
  if ((options.kubeconfig ?? options.context) !== undefined) {
    throw new UsageError(
      `In team mode, ${options.config} names the clusters. Leave out --kubeconfig and --context.`,
    );
  }
  if (options.sandbox && clusters.length > 0) {
    throw new UsageError(`${options.config} names its own clusters. Leave out --sandbox.`);
  }
  if (options.sandbox) return undefined;
  if (clusters.length > 0) return { clusters: await openClusters(clusters) };
  throw new UsageError(`${options.config}: clusters: name at least one, or start with --sandbox.`);
}

/** Undefined when the sandbox is to be used. */
async function ownKubeconfig(
  config: Config,
  options: ServeOptions,
): Promise<Kubeconfig | undefined> {
  if (config.signIn) return teamClusters(config, options);
  const { sandbox, kubeconfig: path, context } = options;
  if (sandbox && (path ?? context) !== undefined) {
    throw new UsageError('--sandbox is its own cluster. Leave out --kubeconfig and --context.');
  }
  if (sandbox) return undefined;
  const kubeconfig = await loadKubeconfig({ path });
  if (kubeconfig) return kubeconfig;
  if (context) throw new UsageError(`There is no kubeconfig to find the context "${context}" in.`);
  note('There is no kubeconfig, so Fieldwork starts its sandbox: a real cluster on this machine.');
  return undefined;
}

function start(options: ServeOptions, config: Config, kubeconfig: Kubeconfig, sandbox?: Sandbox) {
  const { clusters, current } = kubeconfig;
  const { FIELDWORK_TOKEN, FIELDWORK_DEV_WEB, FIELDWORK_WEB_DIR } = process.env;
  const folder = FIELDWORK_WEB_DIR || join(import.meta.dirname, 'web');
  // The page has a picker, so it can open without a current context.
  const first = clusters.find(({ name }) => name === current) ?? clusters[0];
  return startServer({
    version: VERSION,
    clusters,
    currentCluster: chooseCluster(kubeconfig, options.context ?? first?.name).name,
    sandbox: sandbox && { examples },
    config,
    dataDir: dataDirOf(options),
    token: FIELDWORK_TOKEN || undefined,
    web: FIELDWORK_DEV_WEB === '1' ? 'development' : { folder },
  });
}

export async function serve(options: ServeOptions): Promise<void> {
  const config = await configOf(options);
  let kubeconfig = await ownKubeconfig(config, options);
  let sandbox: Sandbox | undefined;
  let server: RunningServer | undefined;
  let failure: Error | undefined;
  const stopping = new AbortController();
  const stopped = once(stopping.signal, 'abort');
  onInterrupts(
    () => stopping.abort(),
    () => {
      note('Cancelling runs. Press Ctrl-C again to quit now.');
      server?.cancelRuns();
    },
    () => process.exit(EXIT.cancelled),
  );

  try {
    if (!kubeconfig) {
      sandbox = await startSandbox({
        dataDir: sandboxDirOf(options),
        signal: stopping.signal,
        onProgress: (message) => note(message, 'dim'),
        onFailure(error) {
          failure = error;
          stopping.abort();
        },
      });
      kubeconfig = await loadKubeconfig({ path: sandbox.kubeconfig });
    }
    if (!kubeconfig) throw new Error('The sandbox wrote no kubeconfig.');
    server = await start(options, config, kubeconfig, sandbox);
    print(`Fieldwork is ready at ${server.url}`, 'bold');
    if (sandbox) print(`Sandbox kubeconfig: ${sandbox.kubeconfig}`);
    await stopped;
    if (server.activeRuns() > 0) note('Waiting for runs to finish. Ctrl-C again cancels them.');
  } catch (error) {
    if (!stopping.signal.aborted) throw error;
  } finally {
    await server?.stop();
    for (const cluster of kubeconfig?.clusters ?? []) cluster.close();
    await sandbox?.stop();
  }
  if (failure) throw failure;
}
