import { randomUUID } from 'node:crypto';
import { chmod, mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { hasCode } from './errors.ts';

export async function makePrivateFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true, mode: 0o700 });
  await chmod(path, 0o700);
}

/** Readers see the old text or the new, never part of it. */
export async function writePrivateFile(path: string, text: string): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  await writeFile(draft, text, { mode: 0o600 });
  await rename(draft, path);
}

export async function readIfPresent(path: string): Promise<string | undefined> {
  try {
    return await readFile(path, 'utf8');
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    throw error;
  }
}

/** The file's text, which `create` supplies the first time. */
export async function readOrCreate(
  path: string,
  create: () => string | Promise<string>,
): Promise<string> {
  const existing = await readIfPresent(path);
  if (existing) return existing;
  const text = await create();
  await writePrivateFile(path, text);
  return text;
}
