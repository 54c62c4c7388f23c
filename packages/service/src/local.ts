import { randomBytes } from 'node:crypto';
import type { Fieldwork, RunInfo } from '@fieldwork/api';
import { openDataFolder, type FolderAccess } from '@fieldwork/history';
import type { Cluster } from '@fieldwork/kube';
import { openSqlite } from '@fieldwork/store';
import { localUser } from '@fieldwork/teams';
import { fieldworkFor } from './fieldwork.ts';
import { createRunner } from './runner.ts';
import { createServices, type Services } from './services.ts';

export interface LocalOptions {
  dataDir: string;
  /** With `none`, the data folder is neither read nor made, and history is empty. */
  access: FolderAccess | 'none';
  /** History can be read without one. It is closed with the rest. */
  cluster?: Cluster;
  version: string;
  source: RunInfo['source'];
  /** Whether the cluster was loaded with another identity, so that history names both. */
  impersonates?: boolean;
  /** Called before each step of upgrading an earlier release's history, which can take long. */
  onUpgrade?: () => void;
}

export interface LocalFieldwork {
  fieldwork: Fieldwork;
  /** What the person should know about the data folder's key, if anything. */
  keyWarning(): Promise<string | undefined>;
  /** The data folder cannot keep a key, so a plan that is sealed now could never be opened. */
  hasTemporaryKey?: boolean;
  /** Cancels this process's runs, including any that has no id yet. */
  cancelRuns: () => void;
  /** Waits for the runs to finish. */
  close: () => Promise<void>;
}

async function openInMemory() {
  const keys = { fingerprintKey: randomBytes(32), secretKey: randomBytes(32) };
  return { keys, db: await openSqlite() };
}

/**
 * A process opens a data folder once, however many clusters use it. SQLite waits for a lock by
 * blocking the thread, so a second connection would keep the first from ever releasing it.
 */
const openFolders = new Map<string, { users: number; services: Promise<Services> }>();

async function shareFolder({ dataDir, access, version, onUpgrade }: LocalOptions) {
  const key = `${access} ${dataDir}`;
  const open = async () => {
    const folder = await (access === 'none' ? openInMemory() : openDataFolder(dataDir, access));
    return createServices({ ...folder, version, onUpgrade, clusters: [], currentCluster: '' });
  };
  const shared = openFolders.get(key) ?? { users: 0, services: open() };
  openFolders.set(key, shared);
  shared.users++;
  const services = await shared.services.catch((error: unknown) => {
    openFolders.delete(key);
    throw error;
  });
  async function release() {
    if (--shared.users > 0) return;
    openFolders.delete(key);
    await services.history.close();
  }
  return { shared: services, release };
}

/** The `Fieldwork` interface on a data folder and one cluster, for the user of this process. */
export async function openLocal(options: LocalOptions): Promise<LocalFieldwork> {
  const { access, cluster, source, impersonates } = options;
  const { shared, release } = await shareFolder(options);
  const { history } = shared;
  // With a runner of its own, closing waits for this cluster's runs and stops no other's.
  const runner = createRunner(shared);
  const clusters = cluster ? [cluster] : [];
  const services = { ...shared, runner, clusters, currentCluster: cluster?.name ?? '' };
  return {
    fieldwork: fieldworkFor(services, { user: localUser(), source, impersonates }),
    async keyWarning() {
      const problem = access === 'read-if-possible' ? undefined : await history.keyProblem();
      // A run is refused in the same words while the key is missing.
      return problem?.isMissing && access === 'write' ? undefined : problem?.message;
    },
    hasTemporaryKey: shared.keys.isTemporary,
    cancelRuns: () => runner.cancelAll(),
    async close() {
      await runner.finish();
      await release();
      cluster?.close();
    },
  };
}
