import { randomUUID } from 'node:crypto';
import { mkdir, realpath, rm, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { cacheFolder, condaInstaller, findProgram, installInto } from '@fieldwork/sandbox/binaries';

/** Root's own cache is closed to the user that PostgreSQL then runs as. */
const ROOT_CACHE = '/var/cache/fieldwork';

export const isRoot = process.getuid?.() === 0;

/** A program that some tests need. */
export interface Tool {
  program: string;
  /** Another program of the same installation. PATH may hold links to only some of them. */
  beside?: string;
  condaPackage: string;
  /** Where to look after PATH. */
  folders?: string[];
}

const cacheOf = (env: NodeJS.ProcessEnv) =>
  isRoot && !env.FIELDWORK_CACHE_DIR ? ROOT_CACHE : cacheFolder(env);

const cacheNameOf = ({ condaPackage }: Tool) => `conda-forge-${condaPackage}`;

const advice = ({ program }: Tool) => `Install ${program}, or put micromamba on PATH.`;

async function findIn({ program, beside }: Tool, path: string | undefined) {
  const found = await findProgram(program, path);
  if (!found || !beside) return found;
  const real = await realpath(found);
  return (await findProgram(beside, dirname(real))) && real;
}

async function findInstalled(tool: Tool, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const paths = [env.PATH, ...(tool.folders ?? []), join(cacheOf(env), cacheNameOf(tool), 'bin')];
  return (await Promise.all(paths.map((path) => findIn(tool, path)))).find(Boolean);
}

async function installTool(tool: Tool, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const create = await condaInstaller([tool.condaPackage], env);
  if (!create) return undefined;
  const cache = cacheOf(env);
  if (isRoot) await mkdir(cache, { recursive: true, mode: 0o755 });
  // Programs may remember where they were installed, so only a link to them is moved into place.
  const home = join(cache, `${tool.condaPackage}-${randomUUID()}`);
  const install = async (link: string) => {
    await create(home).catch(async (error: unknown) => {
      await rm(home, { recursive: true, force: true });
      throw error;
    });
    await symlink(home, link);
  };
  const wanted = { names: tool.program, findIn: (path: string) => findIn(tool, path) };
  return installInto(cache, { cacheName: cacheNameOf(tool), install }, wanted);
}

/** The program's path: from PATH, the tool's folders, or else conda-forge. */
export async function findTool(tool: Tool, env = process.env): Promise<string> {
  const found = (await findInstalled(tool, env)) ?? (await installTool(tool, env));
  if (found) return found;
  throw new Error(`This test needs ${tool.program}. ${advice(tool)}`);
}

/** Whether to skip the tool's tests, which it then says. Never in CI, where they fail instead. */
export async function lacksTool(tool: Tool, env = process.env): Promise<boolean> {
  if (env.CI || (await findInstalled(tool, env)) || (await condaInstaller([], env))) return false;
  process.stderr.write(`Skipping the tests that need ${tool.program}. ${advice(tool)}\n`);
  return true;
}
