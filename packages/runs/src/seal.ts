import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { HistoryError } from './errors.ts';

const CIPHER = 'aes-256-gcm';
const PREFIX = `${CIPHER}:`;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** `place` is authenticated too, so that a sealed value cannot be moved to another row. */
export function seal(key: Uint8Array, place: string, text: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce).setAAD(Buffer.from(place));
  const body = Buffer.concat([cipher.update(text, 'utf8'), cipher.final()]);
  return PREFIX + Buffer.concat([nonce, cipher.getAuthTag(), body]).toString('base64');
}

export function unseal(key: Uint8Array, place: string, sealed: string): string {
  const bytes = Buffer.from(sealed.slice(PREFIX.length), 'base64');
  const bodyAt = NONCE_BYTES + TAG_BYTES;
  try {
    const nonce = bytes.subarray(0, NONCE_BYTES);
    const decipher = createDecipheriv(CIPHER, key, nonce, { authTagLength: TAG_BYTES });
    decipher.setAAD(Buffer.from(place)).setAuthTag(bytes.subarray(NONCE_BYTES, bodyAt));
    return Buffer.concat([decipher.update(bytes.subarray(bodyAt)), decipher.final()]).toString();
  } catch {
    throw new HistoryError(
      "This run's Secrets cannot be decrypted: they were stored under another secret.key or FIELDWORK_SECRET_KEY, or have been altered.",
    );
  }
}

export const isSealed = (stored: string): boolean => stored.startsWith(PREFIX);
