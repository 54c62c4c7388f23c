import { randomUUID } from 'node:crypto';
import { mkdir, readdir, realpath, rm, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { cacheFolder, condaInstaller, findProgram, installInto } from '@fieldwork/sandbox/binaries';

const DEBIAN = '/usr/lib/postgresql';
const CACHE_NAME = 'conda-forge-postgresql';
/** Root's own cache is closed to the user that the server then runs as. */
const ROOT_CACHE = '/var/cache/fieldwork';

export const isRoot = process.getuid?.() === 0;

/** The folder of a whole installation. PATH may hold links to only some of its programs. */
async function findIn(path: string | undefined): Promise<string | undefined> {
  const server = await findProgram('postgres', path);
  const folder = server && dirname(await realpath(server));
  return (await findProgram('initdb', folder)) && folder;
}

/** The folder of PostgreSQL's programs: from PATH, Debian's packages, or else conda-forge. */
export async function findPostgres(env = process.env): Promise<string> {
  const cache = isRoot && !env.FIELDWORK_CACHE_DIR ? ROOT_CACHE : cacheFolder(env);
  const versions = await readdir(DEBIAN).catch(() => []);
  const debian = versions.toSorted((a, b) => Number(b) - Number(a));
  const paths = [env.PATH, ...debian.map((version) => join(DEBIAN, version, 'bin'))];
  for (const path of paths) {
    const found = await findIn(path);
    if (found) return found;
  }
  return installPostgres(cache, env);
}

async function installPostgres(cache: string, env: NodeJS.ProcessEnv): Promise<string> {
  const cached = await findIn(join(cache, CACHE_NAME, 'bin'));
  if (cached) return cached;
  const create = await condaInstaller(['postgresql'], env);
  if (create && isRoot) await mkdir(cache, { recursive: true, mode: 0o755 });
  // The programs remember where they were installed, so only a link to them is moved into place.
  const home = join(cache, `postgresql-${randomUUID()}`);
  async function install(link: string): Promise<void> {
    await create?.(home).catch(async (error: unknown) => {
      await rm(home, { recursive: true, force: true });
      throw error;
    });
    await symlink(home, link);
  }
  const source = { cacheName: CACHE_NAME, install };
  const installed = create && (await installInto(cache, source, { names: 'postgres', findIn }));
  if (installed) return installed;
  throw new Error('The tests need PostgreSQL. Install it, or put micromamba on PATH.');
}
