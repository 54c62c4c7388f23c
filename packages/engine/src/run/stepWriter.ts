import { setTimeout as sleep } from 'node:timers/promises';
import {
  readManagedFields,
  sameOwnership,
  writeManagedFields,
  type OwnerEntry,
} from '@fieldwork/fields';
import { valueAt, withValue, type JsonObject } from '@fieldwork/json';
import { retry, type KubeClient, type ObjectAddress } from '@fieldwork/kube';
import type { Diagnostic } from '@fieldwork/manifest';
import { ownerReferencesOf, uidOf } from '@fieldwork/relations';
import { isNotReleasedYet, mayHaveLanded, StepFailure } from '../describe/failure.ts';
import { giveWay } from '../giveWay.ts';
import type { RunJournal, WriteIntent, WriteOutcome } from '../journal.ts';
import { hasMoved, RACE_RETRIES, send, versionOf } from '../send.ts';
import type { Effect, Outcome, Step, Write } from '../step.ts';
import { givesChanges, lacksWrite, showsWrite } from './verify.ts';
import { readThroughFaults, waitUntilGone } from './waits.ts';

const RELEASE_TIMEOUT_SECONDS = 60;
/** Sending again is safe, since the precondition lets at most one of the requests land. */
const MAX_SENDS = 3;

const DONE: Record<Write['verb'], string> = {
  apply: 'the apply',
  patch: 'the change of values',
  'set-owners': 'the change of owners',
  delete: 'the delete',
};

interface WriteContext {
  client: KubeClient;
  journal: RunJournal;
  context: { signal: AbortSignal };
}

/** Sends one step's writes, each journalled before and after, and remembers how far it got. */
export class StepWriter {
  written: NonNullable<Outcome['written']> = 'no';
  /** The object as the last write left it. */
  object: JsonObject | undefined;
  /** The answer was lost and `object` was read instead, so it can hold a controller's edits too. */
  wasReadBack = false;
  /** Someone else wrote between two of the step's writes, so `object` holds their edits too. */
  metOtherWrites = false;
  readonly landed: string[] = [];
  readonly warnings: string[] = [];
  readonly notices: Diagnostic[] = [];

  private sequence = 0;
  private completes: WriteIntent['completes'];
  private readonly run: WriteContext;
  private readonly step: Step;

  constructor(run: WriteContext, step: Step) {
    this.run = run;
    this.step = step;
  }

  /** Cancelling does not stop these writes, because a half-written step is worse than a finished one. */
  async writeAll(effect: Effect, action: Outcome['action']): Promise<void> {
    this.object = effect.live;
    for (const [index, write] of effect.writes.entries()) {
      const isLast = index === effect.writes.length - 1;
      this.completes = isLast ? action : undefined;
      await (index === 0 ? this.write(effect, write) : this.followUp(effect, write));
      if (write.verb !== 'delete') continue;
      if (write.wait)
        await waitUntilGone(this.run.client, effect, isLast ? this.run.context.signal : undefined);
      await Promise.all((write.thenDelete ?? []).map((target) => this.deleteOrphan(target)));
    }
    this.written = 'yes';
  }

  /** Journals a delete that Kubernetes has already carried out. */
  async recordAsDeleted(effect: Effect): Promise<void> {
    [this.object, this.completes] = [effect.live, 'deleted'];
    const write: Write = { verb: 'delete', propagation: 'Background', wait: false };
    await this.record(await this.intend(effect, write), { landed: 'yes' });
  }

  /** A step's later write is repeated if someone else edits the object first, so that the step finishes. */
  private async followUp(effect: Effect, write: Write): Promise<void> {
    const attempt = async (number: number) => {
      if (number > 1) {
        const current = await this.run.client.get(effect.target);
        if (uidOf(current) !== uidOf(this.object)) {
          throw new StepFailure('moved', 'Someone else created or deleted the object meanwhile.');
        }
        this.object = current;
        this.metOtherWrites = true;
      }
      await retry(() => this.write(effect, write), {
        retryOn: (error) => !this.object && isNotReleasedYet(error),
        timeoutMs: RELEASE_TIMEOUT_SECONDS * 1000,
        delayMs: 200,
        maxDelayMs: 5000,
      });
    };
    // A patch that may have landed is not repeated, since it could remove a second list item.
    const retryOn = (error: unknown) => hasMoved(error) && this.written !== 'unknown';
    await retry(attempt, { ...RACE_RETRIES, retryOn });
  }

  private async write(effect: Effect, write: Write): Promise<void> {
    const before = this.object;
    if (write.verb === 'apply' && write.verify) {
      const { object } = await send(this.run.client.dryRun, effect, write, before);
      if (!givesChanges({ ...effect, changes: write.changes ?? effect.changes }, before, object)) {
        throw new StepFailure(
          'mispredicted',
          'No value was changed: the apply would not have been as previewed.',
        );
      }
    }

    await giveWay(this.run.context.signal);
    const entries = write.verb === 'set-owners' && before ? write.entries(before) : undefined;
    await giveWay(this.run.context.signal);
    const intent = await this.intend(effect, write, entries);
    // Many intents are stored together, and their writes would then all be encoded in one stretch.
    await giveWay(this.run.context.signal);
    const earlier = this.written;
    try {
      this.object = await this.sendUntilKnown(effect, write, intent);
    } catch (error) {
      await this.record(intent, { landed: this.written === 'unknown' ? 'unknown' : 'no' });
      if (this.written !== 'unknown') this.written = earlier;
      throw error;
    }
    this.written = 'partly';
    this.landed.push(DONE[write.verb]);
    await this.record(intent, {
      landed: 'yes',
      after: effect.unreadable ? undefined : this.object,
    });

    if (entries && !sameOwnership(readManagedFields(this.object), entries)) {
      throw new StepFailure(
        'ignored',
        'The server accepted the change of owners, but did not store it.',
      );
    }
  }

  private async intend(effect: Effect, write: Write, entries?: OwnerEntry[]): Promise<WriteIntent> {
    const before = this.object;
    const intent: WriteIntent = {
      step: this.step.id,
      sequence: this.sequence++,
      // A release's bookkeeping is one step for several records.
      ref: { ...this.step.ref, name: effect.target.name },
      verb: write.verb,
      subresource: 'subresource' in write ? write.subresource : undefined,
      fieldManager: effect.fieldManager,
      role: this.step.role,
      completes: this.completes,
      before: effect.unreadable ? undefined : before,
      unreadable: effect.unreadable,
      expected:
        entries && before
          ? withValue(before, ['metadata', 'managedFields'], writeManagedFields(entries))
          : write.verb === 'delete' || effect.unreadable
            ? undefined
            : effect.expected,
    };
    await this.run.journal.intend(intent).catch((cause: unknown) => {
      const why = cause instanceof Error ? cause.message : String(cause);
      throw new StepFailure(
        'journal',
        `Not written, because history could not be recorded: ${why}`,
      );
    });
    return intent;
  }

  /** When no answer comes, looks at the object to learn whether the write landed. */
  private async sendUntilKnown(
    effect: Effect,
    write: Write,
    intent: WriteIntent,
  ): Promise<JsonObject | undefined> {
    const { client } = this.run;
    const [before, earlier] = [this.object, this.written];
    for (let sends = 1; ; sends++) {
      try {
        const { object, warnings } = await send(client.write, effect, write, before);
        this.warnings.push(...warnings);
        if (write.verb === 'delete') return undefined;
        if (intent.subresource !== 'scale' || !effect.expected) return object;
        // The answer is a Scale, and a second read could hold someone else's edit.
        return withValue(effect.expected, ['metadata', 'resourceVersion'], versionOf(object) ?? '');
      } catch (error) {
        if (sends === 1 && !mayHaveLanded(error)) throw error;
        this.written = 'unknown';
        await sleep(200 * sends);
        const current = await readThroughFaults(() => client.get(effect.target)).catch(() =>
          Promise.reject(error),
        );
        if (showsWrite(intent, current)) {
          this.wasReadBack = true;
          return write.verb === 'delete' ? undefined : current;
        }
        // Once the object has changed, the precondition stops the request from landing late.
        const hasMovedOn = versionOf(current) !== versionOf(before);
        if (hasMovedOn && lacksWrite(intent, current)) this.written = earlier;
        const isLastSend = sends === MAX_SENDS || (!before && deletesItself(write));
        if (hasMovedOn || isLastSend || !mayHaveLanded(error)) throw error;
      }
    }
  }

  private async record(intent: WriteIntent, result: Pick<WriteOutcome, 'landed' | 'after'>) {
    const { step, sequence } = intent;
    await this.run.journal.record({ step, sequence, ...result }).catch(() => {
      const message =
        'History holds the intent of this write, but its result could not be recorded.';
      this.notices.push({ severity: 'warning', code: 'not-recorded', message });
    });
  }

  /** The new object must be created whatever happens here, so a failure is only reported. */
  private async deleteOrphan(target: ObjectAddress): Promise<void> {
    const { client } = this.run;
    try {
      const orphan = await client.get(target);
      if (!orphan || ownerReferencesOf(orphan).length > 0) return;
      await client.write.delete(target, { uid: uidOf(orphan) ?? '', propagation: 'Background' });
    } catch (error) {
      const why = error instanceof Error ? error.message : String(error);
      const message = `${target.resource.kind} ${target.name} was left behind: ${why}`;
      this.notices.push({ severity: 'warning', code: 'left-behind', message });
    }
  }
}

/** A Job with a TTL may have run and gone, so its absence does not show that it was never created. */
function deletesItself(write: Write): boolean {
  return (
    write.verb === 'apply' && valueAt(write.body, ['spec', 'ttlSecondsAfterFinished']) !== undefined
  );
}
