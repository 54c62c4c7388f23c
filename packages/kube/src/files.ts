import { readFileSync } from 'node:fs';
import { KubeconfigError } from './errors.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EACCES: 'permission denied',
  EISDIR: 'it is a folder',
};

export function readText(what: string, path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (cause) {
    const { code = '' } = cause as NodeJS.ErrnoException;
    throw new KubeconfigError(`Cannot read the ${what} ${path}: ${CAUSES[code] ?? code}.`, {
      cause,
    });
  }
}
