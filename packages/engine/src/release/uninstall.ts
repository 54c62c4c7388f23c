import pLimit from 'p-limit';
import type { BundleDeletionRequest } from '../change.ts';
import type { ProposalContext } from '../environment.ts';
import { NOTICE } from '../events.ts';
import { withLosses } from '../losses/withLosses.ts';
import { refuseOtherGroups } from '../refusal.ts';
import { CONCURRENCY, type Proposal, type Step } from '../step.ts';
import { releaseContext } from './context.ts';
import { HookLog, hooksFor, hookSteps, secretsAround } from './hooks.ts';
import { deletionSteps, formerObjects } from './leftovers.ts';
import { objectsOfRevision } from './manifest.ts';
import { summaryOf } from './newRevision.ts';
import { noSuchRelease, openRelease, type OpenRelease } from './open.ts';
import { refuseParts } from './propose.ts';
import { readRevision } from './read.ts';
import { withInfo } from './recordWrites.ts';
import { releaseScope, releasing, type RecordChange } from './scope.ts';
import type { Revision, RevisionHead } from './types.ts';

/** Holds the latest record, and removes those `from` a revision on once all the steps have succeeded. */
export function removal(
  open: OpenRelease,
  latest: Revision,
  deletes: Step[],
  { log, from = 0 }: { log?: HookLog; from?: number },
): RecordChange {
  const { context, ref } = open;
  // History keeps each whole, so that an undo can bring the revisions back.
  const whole = async (head: RevisionHead) =>
    (await readRevision(context.client, ref, head.revision)) ?? head;
  return {
    summary: summaryOf(open, { ...latest, operation: 'uninstall' }),
    action: 'deleted',
    open: (writes, hold) => writes.update(latest, hold),
    async close(writes, { own, heads, ending, failure }) {
      if (!failure) {
        const going = heads.filter(({ revision }) => revision >= from);
        const records = await pLimit(CONCURRENCY).map(going, whole);
        const removals = records.map((head) => writes.remove(head));
        // What stays is the history that `helm uninstall --keep-history` had kept.
        const last = heads.findLast(({ revision }) => revision < from);
        const kept = last && (await readRevision(context.client, ref, last.revision));
        if (!kept || kept.status === 'uninstalled') return removals;
        const info = { status: 'uninstalled', description: 'Uninstallation complete' };
        return [await writes.update(kept, {}, withInfo(kept.record, info)), ...removals];
      }
      const record = log?.recordedIn(latest.record) ?? latest.record;
      const isIntact = deletes.every(({ id }) => ending.results.get(id)?.written !== 'yes');
      const description = `Uninstall "${ref.name}" failed: ${failure}`;
      const ended = isIntact ? record : withInfo(record, { status: 'failed', description });
      // Whoever came in between may have changed its status.
      return [await releasing(writes, own, own === heads.at(-1) ? ended : undefined)];
    },
  };
}

/** Deletes a release's objects between its delete hooks, and then its records. */
export async function proposeUninstall(
  { bundle: ref, type: _type, only, ...options }: BundleDeletionRequest,
  given: ProposalContext,
): Promise<Proposal> {
  refuseParts({ only }, given);
  const open = await openRelease(given, ref);
  const { latest, current, inForce, heads } = open;
  if (!latest) throw noSuchRelease(ref);
  const context = releaseContext(given, ref, options);
  const hooksOf = (event: string) => (current ? hooksFor(context, latest.record, event, []) : []);
  const [objects, former, pre, post] = await Promise.all([
    current ? objectsOfRevision(latest, given.signal) : [],
    formerObjects(context, inForce),
    hooksOf('pre-delete'),
    hooksOf('post-delete'),
  ]);
  const members = [...former.values()].map((each) => each.ref);
  refuseOtherGroups(members, context.allowedGroups);
  const deletes = withLosses(await deletionSteps(context, [...former.values()]), {
    ...context,
    home: { namespace: ref.namespace, members },
  });
  const log = new HookLog();
  const secrets = secretsAround(latest.record, objects, [...pre, ...post]);
  const steps = [
    ...hookSteps(context, pre, log, { secrets }),
    ...deletes,
    ...hookSteps(context, post, log, { secrets }),
  ];
  const records = heads.length === 1 ? 'its one revision' : `its ${heads.length} revisions`;
  const message = `This uninstalls the release ${ref.name}, and deletes ${records}. CRDs from the chart's crds/ stay, as does what hooks have left.`;
  return {
    steps,
    bundle: await releaseScope(open, steps, removal(open, latest, deletes, { log })),
    diagnostics: () => [
      { severity: 'info', code: NOTICE.revision, message },
      ...context.choices.unused(),
    ],
  };
}
