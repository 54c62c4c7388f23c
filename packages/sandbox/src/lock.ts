import { randomUUID } from 'node:crypto';
import { readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode, SandboxError } from './errors.ts';
import { holdPort } from './ports.ts';

// A claim is an empty file named for a process and a port that it holds.
const CLAIM = /^lock-(\d+)-(\d+)-/;

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

/** A process id alone is not enough: ids are reused after a reboot, and always in containers. */
async function isHeld(pid: number, port: number): Promise<boolean> {
  if (!isRunning(pid)) return false;
  const free = await holdPort(port).catch(() => undefined);
  await free?.release();
  return !free;
}

/**
 * Claims a folder and returns the function that releases it. Each starter writes its claim before
 * it looks for others, so two can never both win, and a killed one blocks nobody.
 */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  const held = await holdPort();
  const ownClaim = `lock-${process.pid}-${held.port}-${randomUUID()}`;
  const unlock = async () => {
    await rm(join(folder, ownClaim), { force: true });
    await held.release();
  };
  try {
    await writeFile(join(folder, ownClaim), '', { mode: 0o600 });
    for (const name of await readdir(folder)) {
      const [, pid, port] = CLAIM.exec(name) ?? [];
      if (!pid || name === ownClaim) continue;
      if (Number(port) !== held.port && (await isHeld(Number(pid), Number(port)))) {
        throw new SandboxError(
          `The sandbox in ${folder} is already in use by process ${pid}. Stop that process, or choose another data folder.`,
        );
      }
      await rm(join(folder, name), { force: true });
    }
    return unlock;
  } catch (error) {
    await unlock();
    throw error;
  }
}
