import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';
import { runToEnd, type Work } from '@fieldwork/json';
import type { Cipher } from '@fieldwork/store';
import { HistoryError } from './errors.ts';

const CIPHER = 'aes-256-gcm';
const PREFIX = `${CIPHER}:`;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
/** In base64, which makes 162 bits. */
const DIGEST_LENGTH = 27;

/** Stands for a key whose file is gone. Nothing can be encrypted or decrypted with it. */
export const NO_KEY = new Uint8Array();

export const KEY_MISSING =
  'secret.key is missing from the data folder, and history holds records that were encrypted with it. Put the file back, or set FIELDWORK_SECRET_KEY if that is how the key was given. If it is lost, "fieldwork new-key" makes another, and the runs that held Secrets or credentials can then never be undone.';
export const KEY_CHANGED =
  'History was last encrypted under another key than this secret.key or FIELDWORK_SECRET_KEY. Until that key is back, the runs that held Secrets or credentials cannot be undone, bundles show no drift, and open change requests cannot be applied. New runs are encrypted under the present key.';

/** Each names the row that a sealed value belongs to. Stored values open only under these. */
export const sealLabels = {
  write: ({ run, position }: { run: string; position: number }, part: 'intent' | 'outcome') =>
    `${run}/${position}/${part}`,
  runRequest: (run: string) => `${run}/request`,
  changeRequest: (id: string) => `request/${id}`,
};

function encrypt(key: Uint8Array, label: string, bytes: Uint8Array): Buffer {
  if (key === NO_KEY) throw new HistoryError(KEY_MISSING);
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce).setAAD(Buffer.from(label));
  const body = [cipher.update(bytes), cipher.final()];
  return Buffer.concat([nonce, cipher.getAuthTag(), ...body]);
}

function decrypt(key: Uint8Array, label: string, bytes: Buffer): Buffer | undefined {
  const bodyAt = NONCE_BYTES + TAG_BYTES;
  try {
    const nonce = bytes.subarray(0, NONCE_BYTES);
    const decipher = createDecipheriv(CIPHER, key, nonce, { authTagLength: TAG_BYTES });
    decipher.setAAD(Buffer.from(label)).setAuthTag(bytes.subarray(NONCE_BYTES, bodyAt));
    return Buffer.concat([decipher.update(bytes.subarray(bodyAt)), decipher.final()]);
  } catch {
    return undefined;
  }
}

/** Encrypts text. `label` is authenticated too, so the result cannot be moved to another row. */
export const seal = (key: Uint8Array, label: string, text: string): string =>
  runToEnd(sealInSteps(key, label, text));

export function* sealInSteps(key: Uint8Array, label: string, text: string): Work<string> {
  const bytes = Buffer.from(text);
  yield;
  const encrypted = encrypt(key, label, bytes);
  yield;
  return PREFIX + encrypted.toString('base64');
}

/** Undefined under another key or label, or if the value has been altered. */
export const tryUnseal = (key: Uint8Array, label: string, sealed: string): string | undefined =>
  runToEnd(tryUnsealInSteps(key, label, sealed));

export function* tryUnsealInSteps(
  key: Uint8Array,
  label: string,
  sealed: string,
): Work<string | undefined> {
  const encrypted = Buffer.from(sealed.slice(PREFIX.length), 'base64');
  yield;
  const bytes = decrypt(key, label, encrypted);
  yield;
  return bytes?.toString();
}

/** For the contents that runs share. */
export function cipherOf(key: Uint8Array): Cipher {
  const hashKey = new Uint8Array(hkdfSync('sha256', key, '', 'fieldwork content hash', 32));
  return {
    digest: (label, bytes = Buffer.of()) =>
      createHmac('sha256', hashKey)
        .update(`${label}\n`)
        .update(bytes)
        .digest('base64url')
        .slice(0, DIGEST_LENGTH),
    encrypt: (label, bytes) => encrypt(key, `content ${label}`, bytes),
    decrypt: (label, bytes) => decrypt(key, `content ${label}`, bytes),
  };
}

export function unseal(key: Uint8Array, label: string, sealed: string): string {
  const text = tryUnseal(key, label, sealed);
  if (text !== undefined) return text;
  throw undecryptable();
}

export const undecryptable = () =>
  new HistoryError(
    "This run's Secrets cannot be decrypted: they were stored under another secret.key or FIELDWORK_SECRET_KEY, or have been altered.",
  );

export const isSealed = (stored: string): boolean => stored.startsWith(PREFIX);
