// The writes that store a revision, change how it stands, and remove it.
import { HELM_MANAGER } from '@fieldwork/fields';
import { objectAt, omit, type JsonObject } from '@fieldwork/json';
import type { Resource } from '@fieldwork/kube';
import type { BundleRef } from '../change.ts';
import type { Effect, Write } from '../step.ts';
import { ANNOTATION, encodeRecord, RECORD_TYPE, recordRef } from './record.ts';
import type { RevisionHead } from './types.ts';

/** Helm's own default. */
const HISTORY_MAX = 10;

/** A null removes an annotation. */
type Annotations = Record<string, string | null>;

const nowInSeconds = () => String(Math.floor(Date.now() / 1000));

export function withInfo(record: JsonObject, info: JsonObject): JsonObject {
  return { ...record, info: { ...objectAt(record, 'info'), ...info } };
}

const statusOf = (record: JsonObject) => objectAt(record, 'info')?.['status'] ?? 'unknown';

export class RecordWrites {
  private readonly resource: Resource;
  private readonly release: BundleRef;

  constructor(secrets: Resource, release: BundleRef) {
    this.resource = secrets;
    this.release = release;
  }

  /** It fails if someone else has taken the revision's number. */
  async create(
    revision: number,
    record: JsonObject,
    labels: JsonObject,
    annotations: JsonObject,
  ): Promise<Effect> {
    const { apiVersion, kind, ...place } = recordRef(this.release, revision);
    const helms = {
      name: this.release.name,
      owner: 'helm',
      status: statusOf(record),
      version: String(revision),
      modifiedAt: nowInSeconds(),
    };
    const metadata = { ...place, labels: { ...labels, ...helms }, annotations };
    const body = {
      apiVersion,
      kind,
      metadata,
      type: RECORD_TYPE,
      data: await encodeRecord(record),
    };
    return this.effect(revision, undefined, body, { verb: 'apply', body, force: false });
  }

  /** Without a record, only the annotations change. */
  async update(head: RevisionHead, annotations: Annotations, record?: JsonObject): Promise<Effect> {
    const content = record && { data: await encodeRecord(record) };
    const labels: JsonObject = record
      ? { status: statusOf(record), modifiedAt: nowInSeconds() }
      : {};
    const body = { metadata: { labels, annotations }, ...content };
    const removed = Object.keys(annotations).filter((key) => annotations[key] === null);
    const expected = { metadata: { labels, annotations: omit(annotations, removed) }, ...content };
    const write: Write = { verb: 'patch', patch: { type: 'merge', body } };
    return this.effect(head.revision, head.secret, expected, write);
  }

  remove({ revision, secret }: RevisionHead): Effect {
    const write: Write = { verb: 'delete', propagation: 'Background', wait: false };
    return this.effect(revision, secret, undefined, write);
  }

  private effect(
    revision: number,
    live: JsonObject | undefined,
    expected: JsonObject | undefined,
    write: Write,
  ): Effect {
    const { namespace, name, ...type } = recordRef(this.release, revision);
    // History encrypts what it knows for a Secret, which neither a patch nor a list of metadata says.
    return {
      target: { resource: this.resource, namespace, name },
      fieldManager: HELM_MANAGER,
      request: null,
      live: live && { ...live, ...type },
      expected: expected && { ...expected, ...type },
      changes: [],
      withStatus: false,
      writes: [write],
    };
  }
}

const HOLD_SECONDS = 60;

export const holdBy = (run: string, holder: string): Record<string, string> => ({
  [ANNOTATION.run]: run,
  [ANNOTATION.holder]: holder,
  [ANNOTATION.heldUntil]: new Date(Date.now() + HOLD_SECONDS * 1000).toISOString(),
});

export const endOfHold = (): Annotations => ({
  [ANNOTATION.holder]: null,
  [ANNOTATION.heldUntil]: null,
  [ANNOTATION.ended]: new Date().toISOString(),
});

/** The oldest records that must go so that `most` are left. The deployed one always stays. */
export function beyondLimit<Head extends Pick<RevisionHead, 'status'>>(
  heads: Head[],
  most = HISTORY_MAX,
): Head[] {
  const deployed = heads.findLast(({ status }) => status === 'deployed');
  const candidates = heads.slice(0, -1).filter((head) => head !== deployed);
  return most > 0 ? candidates.slice(0, Math.max(heads.length - most, 0)) : [];
}
