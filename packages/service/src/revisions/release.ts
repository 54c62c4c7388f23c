import {
  objectId,
  ProblemError,
  type BundleDetail,
  type BundleRef,
  type Revision as ListedRevision,
} from '@fieldwork/api';
import {
  asContent,
  describeRelease,
  objectsOfRevision,
  readHeads,
  readRevision,
  Refusal,
  type Revision,
  type RevisionHead,
} from '@fieldwork/engine';
import { listAt, mapInSlices, objectAt, stringAt } from '@fieldwork/json';
import { previewOnly, UnknownKindError } from '@fieldwork/kube';
import type { ManifestObject } from '@fieldwork/manifest';
import { readManifestAsync } from '@fieldwork/manifest/thread';
import { notesOf, secretInRelease, secretPathsIn } from '@fieldwork/sources/values';
import { clientOf, historyFor, type Target } from '@fieldwork/teams';
import { environmentOf } from '../change.ts';
import type { Services } from '../services.ts';
import { newerThan } from './newer.ts';
import { outlineOf, outlinesOf, sourceOf, summaryOf } from './releaseHeads.ts';
import { withheld, type Values } from './secretValues.ts';
import type { OpenRevision, Revised } from './types.ts';

const LONGEST_NOTES = 20_000;

async function valuesOf({ record }: Revision, signal: AbortSignal): Promise<Values> {
  const values = objectAt(record, 'config') ?? {};
  return { values, secret: await secretPathsIn(values, await secretInRelease(record, signal)) };
}

/** Helm's records hold everything, so whoever may read them may see all that is shown here. */
export class Release implements Revised {
  private readonly services: Services;
  private readonly target: Target;
  private readonly ref: BundleRef;
  private readonly signal: AbortSignal;

  constructor(services: Services, target: Target, ref: BundleRef, signal: AbortSignal) {
    this.services = services;
    this.target = target;
    this.ref = ref;
    this.signal = signal;
  }

  async describe(): Promise<BundleDetail> {
    const { services, target, signal } = this;
    const { heads, latest } = await this.heads();
    const client = previewOnly(clientOf(target));
    const revision = await readRevision(client, latest, latest.revision, signal);
    const summary = {
      ...summaryOf(services, outlineOf(latest, revision)),
      created: heads[0]?.revision === 1 ? createdAt(heads[0]) : undefined,
    };
    const nothing = { ...summary, members: [], incomplete: [] };
    if (!revision) return { ...nothing, uncompared: summary.fault };
    if (revision.status === 'uninstalled')
      return {
        ...nothing,
        uncompared: 'It has been uninstalled, and only its revisions are kept.',
      };
    try {
      const found = await describeRelease(
        client,
        environmentOf(services, target, { signal }),
        revision,
      );
      const notes = await notesOf(revision.record, signal);
      return { ...nothing, ...found, notes: notes?.slice(0, LONGEST_NOTES) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { ...nothing, uncompared: `Its manifest cannot be previewed. ${error.message}` };
    }
  }

  async revisions() {
    const { services, target, signal } = this;
    const history = historyFor({ ...services, clusters: [target.cluster] }, target.caller);
    const outlines = await outlinesOf(target, (await this.heads()).heads.toReversed(), signal);
    const revisions = await Promise.all(
      outlines.map(async (outline): Promise<ListedRevision> => {
        const { revision, status, description = '', updated: at, source, fault } = outline;
        const run = outline.run === undefined ? undefined : await history.find(outline.run);
        const by = { run: run?.id, user: run?.user, message: run?.message };
        return { revision, status, description, at, source, ...by, unavailable: fault };
      }),
    );
    return { type: 'release' as const, revisions, previous: revisions[1]?.revision };
  }

  async open({ revision: number }: Pick<ListedRevision, 'revision'>): Promise<OpenRevision> {
    const revision = await this.read(number);
    const { members, hooks } = await this.contentOf(revision);
    const all = [...members, ...hooks];
    const contents = await mapInSlices(all, ({ value }) => asContent(value));
    const objects = await Promise.all(
      all.map(async (object, index) => {
        const isHook = index >= members.length;
        const ref = await this.refOf(object);
        const id = objectId(ref) + (isHook ? '@hook' : '');
        return { id, ref, object: contents[index], isHook: isHook || undefined };
      }),
    );
    return { objects, hidden: new Set(), values: await valuesOf(revision, this.signal) };
  }

  async values() {
    const revision = await this.read((await this.heads()).latest.revision);
    const source = sourceOf(revision);
    const values = withheld(await valuesOf(revision, this.signal));
    return { revision: revision.revision, source, newer: newerThan(this.services, source), values };
  }

  private async contentOf(revision: Revision) {
    const { record } = revision;
    const files = listAt(record, 'hooks').map((hook) => ({
      text: stringAt(hook, 'manifest') ?? '',
    }));
    const members = await objectsOfRevision(revision, this.signal);
    const { objects: hooks } = await readManifestAsync(files, this.signal);
    return { members, hooks };
  }

  /** Of a kind that is no longer served, an object is taken to be where its manifest says. */
  private async refOf({ apiVersion, kind, namespace: stated, name }: ManifestObject) {
    const resource = await clientOf(this.target)
      .resolve(apiVersion, kind, { signal: this.signal })
      .catch((error: unknown) =>
        error instanceof UnknownKindError ? undefined : Promise.reject(error),
      );
    const namespace = resource ? resource.namespaced && (stated || this.ref.namespace) : stated;
    return { apiVersion, kind, ...(namespace && { namespace }), name };
  }

  private async read(number: number): Promise<Revision> {
    const revision = await readRevision(clientOf(this.target), this.ref, number, this.signal);
    if (revision) return revision;
    const detail = `The record of revision ${number} of ${this.ref.name} is damaged, or gone.`;
    throw new ProblemError(409, 'revision-unavailable', detail);
  }

  private async heads() {
    const { name, namespace } = this.ref;
    const heads = await readHeads(clientOf(this.target), this.ref, this.signal);
    const latest = heads.at(-1);
    if (latest) return { heads, latest };
    throw new ProblemError(404, 'not-found', `There is no release ${name} in ${namespace}.`);
  }
}

const createdAt = ({ secret }: RevisionHead) => stringAt(secret, 'metadata', 'creationTimestamp');
