/**
 * What a run in a release writes around its steps. The record is also the lock: it is written
 * first, with a hold that the run renews, and gets its final status last.
 */
import { objectId } from '@fieldwork/fields';
import type { JsonObject } from '@fieldwork/json';
import { check, namespaceStepId } from '../bundle/bookkeeping.ts';
import { failed, refused, StepFailure } from '../describe/failure.ts';
import { previewedOnce } from '../evaluation.ts';
import type { ReleaseSummary } from '../events.ts';
import { Stage } from '../order/stages.ts';
import { refuseOtherGroups } from '../refusal.ts';
import { hasMoved, versionOf } from '../send.ts';
import {
  outcome,
  type BookkeepingStep,
  type Effect,
  type Ending,
  type Evaluation,
  type Scope,
  type Step,
} from '../step.ts';
import { holderOfRelease, pendingMessage, type OpenRelease } from './open.ts';
import { readHeads } from './read.ts';
import { LABEL, labelOf, recordRef } from './record.ts';
import { endOfHold, holdBy, RecordWrites } from './recordWrites.ts';
import type { RevisionHead } from './types.ts';

/** What one kind of change does to a release's records. */
export interface RecordChange {
  /** The record that the run holds. */
  summary: ReleaseSummary;
  action: 'created' | 'deleted' | 'unchanged';
  /** Why the change no longer fits the release, if it does not. */
  outdated?: string;
  /** The first write, which stores `hold` among the record's annotations. */
  open(writes: RecordWrites, hold: Record<string, string>): Promise<Effect>;
  /** The last writes. `own` is the held record, and `failure` says why the run did not succeed. */
  close(
    writes: RecordWrites,
    state: { own: RevisionHead; heads: RevisionHead[]; ending: Ending; failure?: string },
  ): Promise<Effect[]>;
}

const stale = (reason: string): Evaluation => ({ outcome: outcome('stale', 'server', { reason }) });

export const overtakenBy = (name: string, latest: RevisionHead | undefined): string =>
  latest
    ? `Someone else has written revision ${latest.revision} of the release ${name}. Preview again.`
    : `Someone else has uninstalled the release ${name}. Preview again.`;

function whyFailed({ results, stopped, isUnready }: Ending, steps: Step[]): string | undefined {
  for (const { id } of steps) {
    const { action, error, reason } = results.get(id) ?? {};
    if (error || action === 'stale' || action === 'conflict')
      return `${id}: ${error?.message ?? reason ?? action}`;
  }
  if (stopped) return stopped === 'cancelled' ? 'it was cancelled' : 'it was stopped';
  return isUnready ? 'not every object became ready' : undefined;
}

export async function releaseScope(
  open: OpenRelease,
  steps: Step[],
  change: RecordChange,
): Promise<Scope> {
  const { context, ref, latest } = open;
  const { client, signal, run, user = 'Fieldwork' } = context;
  const { revision } = change.summary;
  const record = recordRef(ref, revision);
  refuseOtherGroups([record], context.allowedGroups);
  const writes = new RecordWrites(await client.resolve('v1', 'Secret', { signal }), ref);
  const hold = () => holdBy(run?.id ?? 'preview', user);
  let loss: string | undefined;
  let hasFailed = false;

  async function isNewNamespace(): Promise<boolean> {
    const step = steps.find(({ id }) => id === namespaceStepId(open));
    return (await step?.preview())?.outcome.action === 'created';
  }

  async function evaluate(isPreview: boolean): Promise<Evaluation> {
    const now = isPreview ? latest : (await readHeads(client, ref, signal)).at(-1);
    const [pending, holder] = [pendingMessage(now), await holderOfRelease(now, context)];
    if (change.outdated) return stale([change.outdated, pending ?? []].flat().join(' '));
    if (versionOf(now?.secret) !== versionOf(latest?.secret))
      return stale(overtakenBy(ref.name, now));
    if (pending) return refused('release-pending', pending);
    if (holder) {
      const message = `${holder} is changing the release ${ref.name}. Try again when that run has ended.`;
      return refused('bundle-busy', message);
    }
    if (change.action === 'unchanged') return { outcome: outcome('unchanged', 'server') };

    const effect = { ...(await change.open(writes, hold())), team: labelOf(latest, LABEL.team) };
    const removal = change.action === 'deleted' && latest ? writes.remove(latest).writes : [];
    try {
      const isNew = isPreview && (await isNewNamespace());
      const { verification, needs } = await check(
        open,
        effect,
        [...effect.writes, ...removal],
        isNew,
      );
      return { outcome: outcome(change.action, verification), effect, needs };
    } catch (error) {
      if (!hasMoved(error)) return failed(error, { objects: [effect.live, effect.expected] });
      return stale(overtakenBy(ref.name, (await readHeads(client, ref, signal)).at(-1)));
    }
  }

  /** The records as they are now. It takes no signal, since a cancelled run must still end its hold. */
  async function look() {
    const heads = await readHeads(client, ref);
    const own = heads.find((head) => head.revision === revision && head.run === run?.id);
    // An uninstall may delete the namespace that the records are in.
    const isOver = heads.length === 0 && change.action === 'deleted';
    if (!isOver && (!own || own !== heads.at(-1))) loss ??= overtakenBy(ref.name, heads.at(-1));
    return { heads, own };
  }

  const parent: BookkeepingStep = {
    id: objectId(record),
    ref: record,
    role: 'parent',
    stage: Stage.bookkeeping,
    release: change.summary,
    preview: () => evaluate(true),
    recheck: () => evaluate(false),
    async renew() {
      const { own } = await look();
      if (loss) throw new StepFailure('lease-lost', loss);
      return own && writes.update(own, hold());
    },
    async close(_allSucceeded, ending) {
      const { heads, own } = await look();
      if (!own) return [];
      const failure = loss ? 'another change came in between' : whyFailed(ending, steps);
      hasFailed = failure !== undefined;
      return change.close(writes, { own, heads, ending, failure });
    },
    conclude(result) {
      if (loss) return { ...result, action: 'stale', reason: loss };
      const reason = 'The release stays, because not every other step succeeded.';
      return hasFailed && result.action === 'deleted'
        ? { ...result, action: 'skipped', reason }
        : result;
    },
  };
  return {
    parent: previewedOnce(parent),
    isStillHeld: () => look().then(() => !loss),
  };
}

/** The write that ends the hold on a record and, with `record`, stores how the run ended. */
export const releasing = (
  writes: RecordWrites,
  own: RevisionHead,
  record?: JsonObject,
  annotations: Record<string, string> = {},
): Promise<Effect> => writes.update(own, { ...endOfHold(), ...annotations }, record);
