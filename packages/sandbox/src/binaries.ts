import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import envPaths from 'env-paths';
import which from 'which';
import {
  ENVTEST_VERSION,
  envtestArchive,
  installArchive,
  type Archive,
  type Reporting,
} from './envtest.ts';
import { messageOf, SandboxError } from './errors.ts';
import { isRunning } from './lock.ts';

const DEFAULT_VERSION = '1.34.3';
const DRAFT = /^partial-(\d+)-/;

export interface Binaries {
  etcd: string;
  apiServer: string;
  controllerManager?: string;
  kubectl?: string;
}

export interface BinaryOptions extends Reporting {
  env?: NodeJS.ProcessEnv;
  archive?: Archive;
}

/** A way to get the programs into `prefix`/bin. */
interface Source {
  cacheName: string;
  description: string;
  /** Missing where this machine cannot use the source; an earlier install still counts. */
  install?: (prefix: string) => Promise<unknown>;
}

export async function findProgram(
  name: string,
  path: string | undefined,
): Promise<string | undefined> {
  const found = path && (await which(name, { path, nothrow: true }));
  return found ? resolve(found) : undefined;
}

async function findIn(path: string | undefined): Promise<Binaries | undefined> {
  const [etcd, apiServer, controllerManager, kubectl] = await Promise.all(
    ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kubectl'].map((name) =>
      findProgram(name, path),
    ),
  );
  return etcd && apiServer ? { etcd, apiServer, controllerManager, kubectl } : undefined;
}

/** Undefined on a machine with no conda tool. */
export async function condaInstaller(
  packages: string[],
  env: NodeJS.ProcessEnv,
  signal?: AbortSignal,
): Promise<Source['install']> {
  const tools = ['micromamba', 'mamba', 'conda'].map((name) => findProgram(name, env.PATH));
  const tool = (await Promise.all(tools)).find(Boolean);
  if (!tool) return undefined;
  const create = ['create', '--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'];
  return (prefix) =>
    promisify(execFile)(tool, [...create, '--prefix', prefix, ...packages], { env, signal });
}

async function condaSource(version: string, env: NodeJS.ProcessEnv, signal?: AbortSignal) {
  const packages = [`kubernetes-server=${version}`, `kubernetes-client=${version}`, 'etcd'];
  return {
    cacheName: `conda-forge-${version}`,
    description: `Kubernetes ${version} from conda-forge`,
    install: await condaInstaller(packages, env, signal),
  };
}

export const cacheFolder = (env: NodeJS.ProcessEnv) =>
  resolve(env.FIELDWORK_CACHE_DIR || envPaths('fieldwork', { suffix: '' }).cache);

function archiveSource(archive: Archive, reporting: Reporting): Source {
  return {
    cacheName: `envtest-${ENVTEST_VERSION}`,
    description: `Kubernetes ${ENVTEST_VERSION} from ${archive.url}`,
    install: (prefix) => installArchive(archive, prefix, reporting),
  };
}

async function removeAbandonedDrafts(cache: string): Promise<void> {
  for (const name of await readdir(cache)) {
    const pid = DRAFT.exec(name)?.[1];
    if (pid && !isRunning(Number(pid)))
      await rm(join(cache, name), { recursive: true, force: true });
  }
}

/** Installs beside the target and renames, so that the cache never holds half an install. */
export async function installInto<Found>(
  cache: string,
  source: Omit<Source, 'description'>,
  wanted: { names: string; findIn: (folder: string) => Promise<Found | undefined> },
): Promise<Found | undefined> {
  const target = join(cache, source.cacheName);
  await mkdir(cache, { recursive: true, mode: 0o700 });
  await removeAbandonedDrafts(cache);
  const draft = await mkdtemp(join(cache, `partial-${process.pid}-`));
  try {
    const prefix = join(draft, 'prefix');
    await source.install?.(prefix);
    if (!(await wanted.findIn(join(prefix, 'bin')))) {
      throw new SandboxError(`it holds no ${wanted.names} for this machine`);
    }
    // A cache cleaner may have taken files from an earlier install.
    if (existsSync(target) && !(await wanted.findIn(join(target, 'bin')))) {
      await rm(target, { recursive: true, force: true });
    }
    await rename(prefix, target).catch((error: unknown) => {
      // Another start may have finished the same install first.
      if (!existsSync(target)) throw error;
    });
    return await wanted.findIn(join(target, 'bin'));
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

/** Finds etcd and the Kubernetes programs, installing them in the user's cache if need be. */
export async function findBinaries(options: BinaryOptions = {}): Promise<Binaries> {
  const { env = process.env, archive = envtestArchive(process.platform, process.arch) } = options;
  if (env.KUBEBUILDER_ASSETS) {
    const named = await findIn(env.KUBEBUILDER_ASSETS);
    if (named) return named;
    throw new SandboxError(
      `KUBEBUILDER_ASSETS names ${env.KUBEBUILDER_ASSETS}, which does not hold both etcd and kube-apiserver.`,
    );
  }

  const pinned = env.FIELDWORK_KUBERNETES_VERSION?.trim().replace(/^v/, '');
  if (pinned && !/^\d+\.\d+(\.\d+)?$/.test(pinned)) {
    throw new SandboxError(
      `FIELDWORK_KUBERNETES_VERSION is "${pinned}", which is not a version such as ${DEFAULT_VERSION}.`,
    );
  }
  const onPath = pinned ? undefined : await findIn(env.PATH);
  if (onPath) return onPath;

  const sources: Source[] = [await condaSource(pinned || DEFAULT_VERSION, env, options.signal)];
  if (archive && (!pinned || `${ENVTEST_VERSION}.`.startsWith(`${pinned}.`))) {
    sources.push(archiveSource(archive, options));
  }
  const cache = cacheFolder(env);
  for (const { cacheName } of sources) {
    const cached = await findIn(join(cache, cacheName, 'bin'));
    if (cached) return cached;
  }

  const failures: string[] = [];
  for (const source of sources.filter(({ install }) => install)) {
    options.onProgress?.(`Installing ${source.description} (first start only)`);
    try {
      const installed = await installInto(cache, source, {
        names: 'etcd and kube-apiserver',
        findIn,
      });
      if (installed) return installed;
    } catch (error) {
      options.signal?.throwIfAborted();
      failures.push(`Could not install ${source.description}: ${messageOf(error).trim()}`);
    }
  }
  const wanted = pinned ? `kube-apiserver ${pinned}` : 'kube-apiserver';
  const advice = `The sandbox needs etcd and ${wanted}. Put micromamba on PATH, or set KUBEBUILDER_ASSETS to a folder that holds them.`;
  throw new SandboxError([advice, ...failures].join('\n'));
}
