// An undo puts the objects back as for any run. This keeps the release's records true to that.
import { isEqual, type JsonObject } from '@fieldwork/json';
import type { ProposalContext } from '../environment.ts';
import { Refusal } from '../refusal.ts';
import type { Scope, Step } from '../step.ts';
import type { PastRun } from '../undo/pastRun.ts';
import { newRevision, summaryOf, type Draft } from './newRevision.ts';
import { openRelease, type OpenRelease } from './open.ts';
import { readRevision } from './read.ts';
import { ANNOTATION, annotationOf, revisionOf, revisionsInSecrets } from './record.ts';
import { changeNoObject } from './sameness.ts';
import { releaseScope } from './scope.ts';
import type { Revision } from './types.ts';
import { removal } from './uninstall.ts';

export interface ReleaseUndo {
  open: OpenRelease;
  /** The revision that was in force before the run. None if the run installed the release. */
  target: Revision | undefined;
  /** The status that the target had then, unless it was in force. */
  endsAs: string | undefined;
  /** The revision that the run wrote or held. */
  held: Revision;
  /** The release's last revision, unless that is only the kept history of an earlier install. */
  latest: Revision | undefined;
  /** The records that an uninstall deleted. */
  deleted: Revision[];
}

const refuse = (message: string) => new Refusal('invalid-request', message);

const essenceOf = ({ manifest = '', config = {} }: JsonObject) => [manifest, config];
const isCopyOf = (a: Revision, b: Revision | undefined) =>
  b !== undefined && isEqual(essenceOf(a.record), essenceOf(b.record));

/** Nothing unless the run changed a release. It throws a `Refusal` if the release has moved on since. */
export async function openReleaseUndo(
  context: ProposalContext,
  run: PastRun,
): Promise<ReleaseUndo | undefined> {
  const writes = run.writes.filter(
    ({ role, ref, landed }) => role === 'parent' && ref.kind === 'Secret' && landed !== 'no',
  );
  const [first] = writes;
  if (!first) return undefined;
  const held = await revisionOf(first.before ?? first.expected ?? {});
  if (!held) {
    throw refuse(
      'This run changed a release, whose record history holds under another secret.key or FIELDWORK_SECRET_KEY. Put that key back, or roll the release back.',
    );
  }
  const ref = { namespace: held.namespace, name: held.name };
  const open = await openRelease(context, ref);
  const isEnded = open.latest?.status === 'uninstalled';
  const latest = isEnded && (open.latest?.revision ?? 0) < held.revision ? undefined : open.latest;
  const isUninstall = first.before !== undefined;
  const [number, status] = annotationOf(held, ANNOTATION.previous)?.split(' ') ?? [];
  const previous =
    number === undefined || isUninstall
      ? undefined
      : await readRevision(context.client, ref, Number(number), context.signal);
  const target = isUninstall ? held : previous;

  if (latest && isEnded) {
    throw refuse(
      `The release ${ref.name} has been uninstalled since this run. Roll it back instead.`,
    );
  }
  if (latest && !isCopyOf(latest, held) && !isCopyOf(latest, target)) {
    throw refuse(
      `The release ${ref.name} has changed since this run, and is at revision ${latest.revision}. Undo the later runs first, or roll it back.`,
    );
  }
  if (!target && number !== undefined) {
    throw refuse(
      `The release ${ref.name} no longer has revision ${number}, which this run replaced.`,
    );
  }
  const deleted = await revisionsInSecrets(
    writes.flatMap(({ verb, before }) =>
      isUninstall && verb === 'delete' && before ? [before] : [],
    ),
  );
  const endsAs = ['failed', 'uninstalled'].find((s) => s === (isUninstall ? held.status : status));
  return { open, held, latest, target, deleted, endsAs };
}

/** `departing` are the steps that delete what the run created. No hook runs. */
export async function releaseUndoScope(
  { open, held, latest, target, endsAs, deleted }: ReleaseUndo,
  steps: Step[],
  departing: Step[],
): Promise<Scope | undefined> {
  const from = held.revision;
  if (!target) return latest && releaseScope(open, steps, removal(open, latest, steps, { from }));
  const draft: Draft = {
    operation: 'undo',
    revision: latest ? latest.revision + 1 : target.revision,
    record: target.record,
    labelsFrom: target,
    source: target.source,
    description: latest ? `Rollback to ${target.revision}` : (target.description ?? ''),
    endsAs,
    restores: latest ? [] : deleted,
    departing,
  };
  const change = newRevision(open, draft);
  const isBack = latest?.status === 'deployed' && isCopyOf(latest, target);
  if (!isBack || !(await changeNoObject(steps))) return releaseScope(open, steps, change);
  const summary = summaryOf(open, { ...latest, operation: 'none' });
  return releaseScope(open, steps, { ...change, summary, action: 'unchanged' });
}
