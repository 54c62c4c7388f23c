/** The files of a chart or an overlay, held in memory: no link and no path outside can be among them. */
import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import type { Work } from '@fieldwork/json';
import { fault, placeIn, RenderError } from './errors.ts';
import { MEBIBYTE } from './limits.ts';

export interface File {
  /** Relative, with / between its parts. */
  name: string;
  bytes: Buffer;
}

export interface Upload {
  name: string;
  base64: string;
}

/** What one chart or overlay may still take, with its archives unpacked. */
export class Allowance {
  readonly #most: { mebibytes: number; files: number };
  #files = 0;
  bytes: number;

  constructor(isUpload: boolean) {
    // The larger size is Helm's own limit.
    this.#most = isUpload ? { mebibytes: 32, files: 5000 } : { mebibytes: 100, files: 50_000 };
    this.bytes = this.#most.mebibytes * MEBIBYTE;
  }

  take(bytes: number, files = 1): void {
    this.bytes -= bytes;
    this.#files += files;
    if (this.bytes < 0 || this.#files > this.#most.files) throw this.exceeded();
  }

  exceeded(): RenderError {
    const { mebibytes, files } = this.#most;
    const limits = `${mebibytes} MiB unpacked, or ${files.toLocaleString('en-US')} files`;
    return new RenderError('limit-exceeded', `This is over the limit of ${limits}.`);
  }
}

export const quoted = (name: string) => JSON.stringify(name.slice(0, 200));

/** The name in its one spelling. Helm, like Windows, takes a backslash for a separator. */
export function safeName(given: string): string {
  const parts = given.split(/[/\\]/);
  const name = parts.filter((part) => part !== '' && part !== '.').join('/');
  if (name && parts[0] !== '' && !parts.includes('..') && !/^[a-z]:|\p{Cc}/iu.test(name)) {
    return name;
  }
  throw new RenderError('not-allowed', `${quoted(given)} is not a path inside the folder.`);
}

export function refuseRepeats(files: File[]): void {
  const names = new Set<string>();
  for (const { name } of files) {
    if (names.has(name))
      throw new RenderError('invalid-request', `${quoted(name)} is there twice.`);
    names.add(name);
  }
}

/** Each step takes tens of milliseconds for the largest upload. */
export function* bytesOf({ name, base64 }: Upload, allowance: Allowance): Work<Buffer> {
  allowance.take(Buffer.byteLength(base64, 'base64'));
  yield;
  // Node would pass over what is not base64, and so read another file than was meant.
  if (/[^\w\s+/=-]/.test(base64))
    throw new RenderError('invalid-request', `${quoted(name)} is not in base64.`);
  yield;
  return Buffer.from(base64, 'base64');
}

export function* filesOf(uploads: Upload[], allowance: Allowance): Work<File[]> {
  const files: File[] = [];
  for (const each of uploads)
    files.push({ name: safeName(each.name), bytes: yield* bytesOf(each, allowance) });
  refuseRepeats(files);
  return files;
}

export function textOf({ name, bytes }: File): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    const found = fault('encoding', 'Save it as UTF-8.', placeIn(name));
    throw new RenderError('render-failed', `${name} is not UTF-8 text.`, [found]);
  }
}

export const textFile = (name: string, text: string): File => ({ name, bytes: Buffer.from(text) });

/** Follows links, so it is only for this machine's own folders. */
export async function readFolder(root: string, isWanted: (name: string) => boolean) {
  const allowance = new Allowance(false);
  const files: File[] = [];
  async function visit(folder: string): Promise<void> {
    for (const entry of (await readdir(join(root, folder))).toSorted()) {
      const name = posix.join(folder, entry);
      if (!isWanted(name)) continue;
      const found = await stat(join(root, name));
      allowance.take(found.size);
      if (found.isDirectory()) await visit(name);
      else if (found.isFile()) files.push({ name, bytes: await readFile(join(root, name)) });
    }
  }
  await visit('');
  return files;
}

const BAD_NAME = new Set(['EEXIST', 'EISDIR', 'ENOTDIR', 'ENAMETOOLONG', 'EINVAL']);

export async function writeFiles(root: string, files: File[]): Promise<void> {
  const made = new Set<string>();
  for (const { name, bytes } of files) {
    const path = join(root, name);
    try {
      if (!made.has(dirname(path))) await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      made.add(dirname(path));
      // Where names ignore case, a later file must not replace one that has been checked.
      await writeFile(path, bytes, { flag: 'wx', mode: 0o600 });
    } catch (error) {
      if (!BAD_NAME.has((error as NodeJS.ErrnoException).code ?? '')) throw error;
      const why = 'is too long a name, or clashes with another file';
      throw new RenderError('invalid-request', `${quoted(name)} ${why}.`);
    }
  }
}
