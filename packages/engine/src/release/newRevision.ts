import { teamOfManager } from '@fieldwork/fields';
import { objectAt, omit, stringAt, stringifyJson, type JsonObject } from '@fieldwork/json';
import type { Diagnostic } from '@fieldwork/manifest';
import { NOTICE, type ReleaseSummary } from '../events.ts';
import { previewsOf } from '../evaluation.ts';
import type { Ending, Step } from '../step.ts';
import type { HookLog } from './hooks.ts';
import type { OpenRelease } from './open.ts';
import { readRevision } from './read.ts';
import { ANNOTATION, customLabelsOf, LABEL, labelOf } from './record.ts';
import { beyondLimit, withInfo, type RecordWrites } from './recordWrites.ts';
import { releasing, type RecordChange } from './scope.ts';
import type { ChartSource, Revision, RevisionHead } from './types.ts';

/** Annotations hold 256 KB in all. */
const MOST_LEFTOVERS = 500;

export interface Draft {
  operation: ReleaseSummary['operation'];
  revision: number;
  /** Its chart, values, manifest, hooks and notes. */
  record: JsonObject;
  /** The record whose custom labels it inherits. */
  labelsFrom: RevisionHead | undefined;
  source: ChartSource;
  /** What `helm history` says once it has succeeded. */
  description: string;
  /** Its status even so, if it is a copy of a revision that had failed or was uninstalled. */
  endsAs?: string;
  /** Earlier records to store again. */
  restores?: Revision[];
  /** The steps that delete objects which this revision lacks. */
  departing: Step[];
  log?: HookLog;
  historyMax?: number;
}

/** How Helm's descriptions name each operation. */
const SUBJECTS: Record<string, string> = { install: 'Release', upgrade: 'Upgrade' };

export function summaryOf(
  { ref }: Pick<OpenRelease, 'ref'>,
  { operation, revision, record }: Pick<Draft, 'operation' | 'revision' | 'record'>,
): ReleaseSummary {
  const chart = (key: string) => stringAt(record, 'chart', 'metadata', key) ?? '';
  return { ...ref, operation, revision, chart: { name: chart('name'), version: chart('version') } };
}

function labelsFor({ context, latest }: OpenRelease, { labelsFrom, source }: Draft): JsonObject {
  const team = labelOf(latest, LABEL.team) ?? teamOfManager(context.fieldManager ?? '');
  return {
    ...omit(customLabelsOf(labelsFrom), [LABEL.catalogue]),
    ...(source.catalogue && { [LABEL.catalogue]: source.catalogue }),
    ...(team && { [LABEL.team]: team }),
  };
}

/** Those that should have gone and could not yet, such as one that an old Pod uses. The next run tries again. */
async function stillToDelete(departing: Step[], { results }: Ending) {
  const refs = [...(await previewsOf(departing))].flatMap(([{ id, ref }, { isKeptByMark }]) => {
    const { action, conflicts = [] } = results.get(id) ?? {};
    const isLeft = isKeptByMark || conflicts.some(({ resolution }) => resolution === 'leave');
    return action === 'skipped' && !isLeft ? [ref] : [];
  });
  const text = stringifyJson(refs.slice(0, MOST_LEFTOVERS));
  return refs.length > 0 ? { [ANNOTATION.leftovers]: text } : undefined;
}

/**
 * Helm writes a new revision as `pending`, which blocks every later change if it crashes. This
 * writes it as `failed`, which is then the truth, and corrects that at the end.
 */
export function newRevision(open: OpenRelease, draft: Draft): RecordChange {
  const { context, ref, current, latest, inForce } = open;
  const { operation, revision, source, log, restores = [] } = draft;
  const failedAs = `${SUBJECTS[operation] ?? 'Rollback'} "${ref.name}"`;
  const now = new Date().toISOString();
  const { notes, first_deployed: since = now } = objectAt(draft.record, 'info') ?? {};
  const firstDeployed = stringAt(current?.record, 'info', 'first_deployed');
  const record = {
    ...draft.record,
    ...ref,
    version: revision,
    apply_method: 'ssa',
    info: { first_deployed: firstDeployed ?? since, last_deployed: now, ...(notes && { notes }) },
  };

  async function superseding(writes: RecordWrites, head: RevisionHead) {
    const known = [latest, ...inForce].find((each) => each?.revision === head.revision);
    const old = known ?? (await readRevision(context.client, ref, head.revision));
    const why = head.status === 'uninstalled' && { description: 'superseded by new release' };
    return old
      ? [await writes.update(head, {}, withInfo(old.record, { status: 'superseded', ...why }))]
      : [];
  }

  return {
    summary: summaryOf(open, draft),
    action: 'created',
    open(writes, hold) {
      const description = `${failedAs} is under way in Fieldwork, or was interrupted`;
      const annotations = {
        ...hold,
        ...(source.reference && { [ANNOTATION.reference]: source.reference }),
        ...(source.subcharts && { [ANNOTATION.subcharts]: source.subcharts }),
        ...(current && { [ANNOTATION.previous]: `${current.revision} ${current.status}` }),
      };
      const unfinished = withInfo(record, { status: 'failed', description });
      return writes.create(revision, unfinished, labelsFor(open, draft), annotations);
    },

    async close(writes, { own, heads, ending, failure }) {
      const status = failure ? 'failed' : (draft.endsAs ?? 'deployed');
      const description = failure ? `${failedAs} failed: ${failure}` : draft.description;
      const ended = withInfo(log?.recordedIn(record) ?? record, { status, description });
      const first = await releasing(
        writes,
        own,
        ended,
        await stillToDelete(draft.departing, ending),
      );
      if (own !== heads.at(-1)) return [first];

      const isReplaced = (head: RevisionHead) =>
        status === 'deployed' &&
        head !== own &&
        (head.status === 'deployed' ||
          (head.revision === (current ?? latest)?.revision && operation in SUBJECTS));
      const after = heads.map((head) => ({
        ...head,
        status: head === own ? status : isReplaced(head) ? 'superseded' : head.status,
      }));
      const expired = beyondLimit(after, draft.historyMax);
      const stays = (head: RevisionHead) => !expired.some((e) => e.revision === head.revision);
      const replaced = heads.filter(isReplaced).filter(stays);
      const missing = restores.filter(
        (old) => !heads.some((head) => head.revision === old.revision),
      );
      return [
        first,
        ...(await Promise.all(replaced.map((head) => superseding(writes, head)))).flat(),
        ...expired.map((head) => writes.remove(head)),
        ...(await Promise.all(
          missing.map((old) => writes.create(old.revision, old.record, customLabelsOf(old), {})),
        )),
      ];
    },
  };
}

/** The record has no row of its own, so this says what is written to it. */
export function describeRevision({ ref, heads }: OpenRelease, draft: Draft): Diagnostic {
  const { chart } = summaryOf({ ref }, draft);
  const { length } = beyondLimit([...heads, { status: 'deployed' }], draft.historyMax);
  const expiry =
    length > 1 ? ` Its ${length} oldest revisions pass the limit, and are deleted.` : '';
  const message = `This is revision ${draft.revision} of the release ${ref.name}, with the chart ${chart.name} ${chart.version}.${expiry}`;
  return { severity: length > 1 ? 'warning' : 'info', code: NOTICE.revision, message };
}
