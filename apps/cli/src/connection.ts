import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isatty } from 'node:tty';
import type { Fieldwork } from '@fieldwork/api';
import {
  loadKubeconfig,
  type Cluster,
  type Kubeconfig,
  type PluginAudience,
} from '@fieldwork/kube';
import { openLocal, type LocalOptions } from '@fieldwork/service';
import { userCache } from './cacheFolder.ts';
import { UsageError } from './errors.ts';
import { noteCluster } from './lastCommand.ts';
import { dataDirOf, remoteOf, sandboxDirOf, type GlobalOptions } from './options.ts';
import { connectToServer } from './remote/connect.ts';
import { note, passOn } from './terminal.ts';
import { VERSION } from './version.ts';

/** All that a command works with. */
export interface Connection {
  fieldwork: Fieldwork;
  /** The chosen cluster's name, and its default namespace. Both are empty if none was needed. */
  cluster: string;
  namespace: string;
  /** Where history is kept, for messages. */
  place: string;
  /** The server's origin, with `--remote`. */
  server?: string;
  /** The data folder cannot keep a key, so a plan that is sealed now could never be opened. */
  hasTemporaryKey?: boolean;
  /** Cancels the run that this command has asked for, whether or not it has started. */
  cancelRuns: () => void | Promise<void>;
  close: () => Promise<void>;
}

export interface Needs {
  /** What the command needs of the data folder. */
  history: LocalOptions['access'];
  /** False for a command that works without a kubeconfig. */
  cluster?: boolean;
}

export function chooseCluster({ clusters, current }: Kubeconfig, name = current): Cluster {
  const cluster = clusters.find((each) => each.name === name);
  if (cluster) return cluster;
  const fault = name ? `has no context "${name}"` : 'has no current context';
  const known = clusters.map((each) => each.name).join(', ');
  throw new UsageError(`The kubeconfig ${fault}. Choose one with --context: ${known}.`);
}

function noKubeconfig(options: GlobalOptions): UsageError {
  const sandbox = join(sandboxDirOf(options), 'kubeconfig');
  const start = existsSync(sandbox) ? 'keep "fieldwork serve --sandbox" running' : undefined;
  return new UsageError(
    'There is no kubeconfig, so there is no cluster to work on. Name one with --kubeconfig or KUBECONFIG.\n' +
      `To use the sandbox, ${start ?? 'start "fieldwork serve --sandbox"'} and pass --kubeconfig ${sandbox}`,
  );
}

/** Lets a credential plugin prompt in this terminal. */
export function terminalAudience(show = passOn): PluginAudience {
  return { type: 'person', hasTerminal: isatty(0), show };
}

async function loadCluster(options: GlobalOptions): Promise<Cluster> {
  const kubeconfig = await loadKubeconfig({
    path: options.kubeconfig,
    pluginAudience: terminalAudience(),
    impersonate: { user: options.as, groups: options.asGroup },
    requestTimeoutMs: options.requestTimeout,
    discoveryCache: userCache('discovery'),
  });
  if (!kubeconfig) throw noKubeconfig(options);
  const cluster = chooseCluster(kubeconfig, options.context);
  noteCluster(cluster.name);
  return cluster;
}

let hasNotedUpgrade = false;

function noteUpgrade(): void {
  if (!hasNotedUpgrade) note('Rewriting earlier runs in history. This can take a while.');
  hasNotedUpgrade = true;
}

async function connectLocally(options: GlobalOptions, needs: Needs): Promise<Connection> {
  const cluster = needs.cluster === false ? undefined : await loadCluster(options);
  const dataDir = dataDirOf(options);
  const local = await openLocal({
    dataDir,
    access: needs.history,
    cluster,
    version: VERSION,
    source: 'command',
    impersonates: (options.as ?? options.asGroup) !== undefined,
    onUpgrade: noteUpgrade,
  });
  const warning = await local.keyWarning();
  if (warning) note(`warning: ${warning}`, 'yellow');
  const { name = '', namespace = '' } = cluster ?? {};
  return { ...local, cluster: name, namespace, place: dataDir };
}

/** Keeps a connection open for as long as `work` takes. */
export async function withConnection<T>(
  options: GlobalOptions,
  needs: Needs,
  work: (connection: Connection) => Promise<T>,
): Promise<T> {
  const url = remoteOf(options);
  const connection: Connection = await (url === undefined
    ? connectLocally(options, needs)
    : connectToServer(url, options, needs.cluster !== false));
  try {
    return await work(connection);
  } finally {
    await connection.close();
  }
}

/** A run must be recorded. A preview does without a history that it cannot open. */
export function needsOfChange({ dryRun }: { dryRun?: boolean }): Needs {
  return { history: dryRun ? 'read-if-possible' : 'write' };
}
