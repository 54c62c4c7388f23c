// Helm's record of one revision: a Secret, whose labels say which it is and how it stands.
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import type { ObjectRef } from '@fieldwork/fields';
import {
  isObject,
  jsonByteParts,
  objectAt,
  omit,
  parseJsonInSteps,
  runInSlices,
  stringAt,
  type JsonObject,
} from '@fieldwork/json';
import pLimit from 'p-limit';
import type { BundleRef } from '../change.ts';
import { Refusal } from '../refusal.ts';
import type { Revision, RevisionHead } from './types.ts';

export const RECORD_TYPE = 'helm.sh/release.v1';

/** Helm carries a record's labels on to the next revision, and drops its annotations. */
export const LABEL = { catalogue: 'fieldwork/catalogue', team: 'fieldwork/team' };
export const ANNOTATION = {
  reference: 'fieldwork/chart',
  subcharts: 'fieldwork/subcharts',
  run: 'fieldwork/run',
  holder: 'fieldwork/holder',
  heldUntil: 'fieldwork/held-until',
  ended: 'fieldwork/ended',
  /** The revision that was in force before it, and that one's status then: for an undo. */
  previous: 'fieldwork/previous',
  leftovers: 'fieldwork/leftovers',
};

const SYSTEM_LABELS = ['name', 'owner', 'status', 'version', 'createdAt', 'modifiedAt'];

/** Anyone who may write a Secret could store one that unpacks to a gigabyte. */
const MAX_RECORD_BYTES = 64 * 1024 * 1024;

export function recordRef({ namespace, name }: BundleRef, revision: number): ObjectRef {
  const secret = `sh.helm.release.v1.${name}.v${revision}`;
  return { apiVersion: 'v1', kind: 'Secret', namespace, name: secret };
}

export const labelOf = (head: RevisionHead | undefined, key: string) =>
  stringAt(head?.secret, 'metadata', 'labels', key);

export const annotationOf = (head: RevisionHead | undefined, key: string) =>
  stringAt(head?.secret, 'metadata', 'annotations', key);

export const customLabelsOf = (head: RevisionHead | undefined): JsonObject =>
  omit(objectAt(head?.secret, 'metadata', 'labels') ?? {}, SYSTEM_LABELS);

/** Nothing for a Secret that only carries Helm's label, such as a copy of a record. */
export function headOf(secret: JsonObject): RevisionHead | undefined {
  const text = (...path: string[]) => stringAt(secret, 'metadata', ...path);
  const release = { namespace: text('namespace') ?? '', name: text('labels', 'name') ?? '' };
  const revision = Number(text('labels', 'version'));
  if (text('name') !== recordRef(release, revision).name) return undefined;
  return {
    ...release,
    revision,
    status: text('labels', 'status') ?? 'unknown',
    source: {
      catalogue: text('labels', LABEL.catalogue),
      reference: text('annotations', ANNOTATION.reference),
      subcharts: text('annotations', ANNOTATION.subcharts),
    },
    run: text('annotations', ANNOTATION.run),
    secret,
  };
}

/** A Secret's `data` for a record. Helm encodes it in base64 before the Secret does. */
export async function encodeRecord(record: JsonObject): Promise<JsonObject> {
  const packed = (
    await promisify(gzip)(Buffer.concat(await jsonByteParts(record)), { level: 9 })
  ).toString('base64');
  return { release: Buffer.from(packed).toString('base64') };
}

/** A record may unpack to 64 MiB, and a request may read dozens at once. */
const inTurn = pLimit(1);

async function decodeRecord(secret: JsonObject): Promise<JsonObject | undefined> {
  try {
    const packed = Buffer.from(stringAt(secret, 'data', 'release') ?? '', 'base64').toString();
    const text = await promisify(gunzip)(Buffer.from(packed, 'base64'), {
      maxOutputLength: MAX_RECORD_BYTES,
    });
    const record = await runInSlices(parseJsonInSteps(text.toString()));
    return isObject(record) ? record : undefined;
  } catch {
    // A parser's message could quote a value.
    return undefined;
  }
}

/** Nothing if the Secret holds no record that can be read. */
export async function revisionOf(secret: JsonObject): Promise<Revision | undefined> {
  const head = headOf(secret);
  const record = head && (await inTurn(decodeRecord, secret));
  if (!head || !record) return undefined;
  const chart = (key: string) => stringAt(record, 'chart', 'metadata', key);
  return {
    ...head,
    chart: {
      name: chart('name') ?? '',
      version: chart('version') ?? '',
      appVersion: chart('appVersion'),
    },
    description: stringAt(record, 'info', 'description'),
    updated: stringAt(record, 'info', 'last_deployed'),
    record,
  };
}

/** Those that can be read. */
export async function revisionsInSecrets(secrets: JsonObject[]): Promise<Revision[]> {
  const revisions = await Promise.all(secrets.map(revisionOf));
  return revisions.filter((revision) => revision !== undefined);
}

export const damaged = (head: RevisionHead): Refusal =>
  new Refusal(
    'invalid-request',
    `Revision ${head.revision} of the release ${head.name} cannot be read: the Secret ${recordRef(head, head.revision).name} is damaged.`,
  );
