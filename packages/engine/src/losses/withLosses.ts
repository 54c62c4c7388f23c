import { objectId, type ObjectRef } from '@fieldwork/fields';
import { uidOf } from '@fieldwork/relations';
import { LRUCache } from 'lru-cache';
import type { PlanRequest } from '../change.ts';
import { asFailed } from '../describe/failure.ts';
import type { ProposalContext } from '../environment.ts';
import { previewedOnce, previewsOf } from '../evaluation.ts';
import { succeeded, type Evaluation, type Step } from '../step.ts';
import { isConfirmed } from './confirmation.ts';
import {
  judgeDeletes,
  newClusterCache,
  type ClusterCache,
  type Delete,
  type PlannedChanges,
} from './deletes.ts';
import { withVerdict } from './describeDeletes.ts';
import { checkGarbageCollection, checkScaleDown, checkStoredValues } from './writes.ts';

interface Options
  extends Pick<PlannedChanges, 'home'>, Pick<ProposalContext, 'client' | 'signal' | 'run'> {
  request: Pick<PlanRequest, 'confirmDelete'>;
  /** Objects that must stay although no step says so, as when `only` leaves their step out. */
  staying?: ObjectRef[];
  isUndo?: boolean;
  /** The person has named each object that is deleted. */
  isNamed?: boolean;
}

/**
 * Adds to each step what it destroys beyond its own diff, and keeps or blocks it accordingly. Every
 * kind of change passes its steps through here, since that depends on what the other steps do.
 */
export function withLosses(given: Step[], options: Options): Step[] {
  const { client, signal, request, home, staying = [], isNamed } = options;
  const steps = new Map(given.map((step) => [step.id, previewedOnce(step)]));
  const context = {
    client,
    signal,
    confirmDelete: request.confirmDelete,
    async effectOn(ref: ObjectRef) {
      const step = steps.get(objectId(ref));
      const evaluation = await step?.preview().catch(asFailed);
      return succeeded(evaluation?.outcome) ? evaluation?.effect : undefined;
    },
  };
  /** Each step's last evaluation. In a run, that is what has been or will be written. */
  const latest = new Map<Step, Evaluation>();

  function deleteOf({ id, ref }: Step, { effect }: Evaluation, isPreview: boolean): Delete[] {
    const write = effect?.writes.find((each) => each.verb === 'delete');
    if (!write || !effect?.live) return [];
    const mayWait = isPreview && (options.run?.mayWaitBefore(id) ?? false);
    const isReplacement = effect.expected !== undefined;
    const orphans = write.propagation === 'Orphan' && !write.thenDelete;
    const answer = isConfirmed(request.confirmDelete, ref) ? 'given' : 'offered';
    const inUseOverride = options.isUndo ? answer : undefined;
    return [
      { id, ref, live: effect.live, orphans, isReplacement, mayWait, inUseOverride, isNamed },
    ];
  }

  async function checkDeletes(cache: ClusterCache, all: [Step, Evaluation][], isPreview: boolean) {
    const deletes = all.flatMap(([step, evaluation]) => deleteOf(step, evaluation, isPreview));
    const deleted = new Set(deletes.filter((each) => !each.isReplacement).map(({ id }) => id));
    const isAbsent = ({ outcome, effect }: Evaluation) => outcome.action === 'unchanged' && !effect;
    const others = all.filter(([{ id }, evaluation]) => !deleted.has(id) && !isAbsent(evaluation));
    const verdicts = await judgeDeletes(cache, {
      deletes,
      written: others.flatMap(([, { effect }]) => (effect?.expected ? [effect.expected] : [])),
      staying: [...staying, ...others.map(([{ ref }]) => ref)],
      home,
    });
    return { verdicts, planned: new Set(deletes.map(({ live }) => uidOf(live) ?? '')) };
  }

  let previewed: ReturnType<typeof checkDeletes> | undefined;
  const checkPreviews = async () =>
    checkDeletes(newClusterCache(context), [...(await previewsOf(steps.values()))], true);

  // The cluster can change between the preview and a delete, so each delete is judged again.
  // Deletes that follow each other closely share that, above all the owner graph, which costs a
  // list of every kind.
  const graphs = new LRUCache<string, ClusterCache>({ max: 1, ttl: 30_000 });
  const rechecked = new LRUCache<number, Awaited<ReturnType<typeof checkDeletes>>>({
    max: 1,
    ttl: 1000,
    ignoreFetchAbort: true,
    fetchMethod() {
      const cache = newClusterCache(context);
      if (!graphs.has('')) graphs.set('', cache);
      const { graphOf } = graphs.get('') ?? cache;
      return checkDeletes({ ...cache, graphOf }, [...latest], false);
    },
  });

  async function check(step: Step, own: Evaluation, isPreview: boolean): Promise<Evaluation> {
    if (own.outcome.action === 'unchanged' && own.effect?.writes.length === 0) return own;
    const [deletion] = deleteOf(step, own, isPreview);
    if (!deletion || !own.effect) {
      const checked = await checkGarbageCollection(context, step.ref, own, isPreview);
      return checkStoredValues(context, step.ref, await checkScaleDown(context, step.ref, checked));
    }
    const first = await (previewed ??= checkPreviews());
    const { verdicts } =
      isPreview || deletion.isReplacement ? first : await rechecked.forceFetch(step.stage);
    const seen = first.verdicts.get(step.id);
    const previewedDependents = seen?.isKept === false ? seen.dependents : [];
    const verdict = verdicts.get(step.id) ?? {
      isKept: true,
      reason: 'It is kept, because the preview did not delete it.',
    };
    const evaluation = { ...own, effect: own.effect };
    return withVerdict(
      { ...context, planned: first.planned, previewedDependents },
      deletion,
      evaluation,
      verdict,
    );
  }

  return [...steps.values()].map((step) => {
    const checked = (evaluate: () => Promise<Evaluation>, isPreview: boolean) => async () => {
      const evaluation = await check(step, await evaluate(), isPreview).catch(asFailed);
      latest.set(step, evaluation);
      return evaluation;
    };
    return previewedOnce({
      ...step,
      preview: checked(() => step.preview(), true),
      recheck: checked(() => step.recheck(), false),
    });
  });
}
