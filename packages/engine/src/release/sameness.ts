// Whether an upgrade changes anything.
import {
  child,
  isEqual,
  isObject,
  listAt,
  objectAt,
  stringAt,
  type Json,
  type JsonObject,
} from '@fieldwork/json';
import { previewsOf } from '../evaluation.ts';
import { outcome, type Evaluation, type Step } from '../step.ts';
import { mapEvaluations } from './context.ts';
import type { Revision } from './types.ts';

/**
 * Whether two charts' defaults are equal wherever the given values do not replace them, since
 * `--reuse-values` copies the given values into the defaults. To Helm, a null is no value.
 */
function hasSameDefaults(
  a: Json | undefined,
  b: Json | undefined,
  given: Json | undefined,
): boolean {
  if (given !== undefined && !isObject(given)) return true;
  if (!given && !(isObject(a) && isObject(b))) return isEqual(a ?? null, b ?? null);
  const keys = new Set([a, b].flatMap((each) => (isObject(each) ? Object.keys(each) : [])));
  return [...keys].every((key) => hasSameDefaults(child(a, key), child(b, key), child(given, key)));
}

const configOf = (record: JsonObject) => objectAt(record, 'config') ?? {};
const defaultsOf = (record: JsonObject) => objectAt(record, 'chart', 'values');

/** A record's chart, whichever Helm rendered it: Helm 4 adds each file's time. */
function chartOf(record: JsonObject): Json {
  const chart = objectAt(record, 'chart');
  const files = [...listAt(chart, 'templates'), ...listAt(chart, 'files')];
  return {
    metadata: child(chart, 'metadata') ?? null,
    schema: stringAt(chart, 'schema') ?? '',
    files: Object.fromEntries(
      files.map((f): [string, Json] => [stringAt(f, 'name') ?? '', stringAt(f, 'data') ?? '']),
    ),
  };
}

/** Tests never run here, and often have random names. */
const hookTextsOf = (record: JsonObject) =>
  listAt(record, 'hooks')
    .filter((hook) => listAt(hook, 'events').some((event) => event !== 'test'))
    .map((hook) => stringAt(hook, 'manifest') ?? '');

const hasSubchartHooks = (record: JsonObject) =>
  listAt(record, 'hooks').some((hook) => /^[^/]+\/charts\//.test(stringAt(hook, 'path') ?? ''));

type Source = Pick<Revision, 'record' | 'source'>;

/**
 * A record holds no subchart, so a change to one may show in nothing but the hooks. Those can also
 * differ in each render, which a digest of the subcharts rules out where both sides have one.
 */
function hasSameSubcharts(a: Source, b: Source): boolean {
  if (![a, b].some(({ record, source }) => source.subcharts ?? hasSubchartHooks(record)))
    return true;
  if (a.source.subcharts && a.source.subcharts === b.source.subcharts) return true;
  return isEqual(hookTextsOf(a.record), hookTextsOf(b.record));
}

export const hasSameSource = (a: Source, b: Source): boolean =>
  isEqual(chartOf(a.record), chartOf(b.record)) &&
  isEqual(configOf(a.record), configOf(b.record)) &&
  hasSameDefaults(defaultsOf(a.record), defaultsOf(b.record), configOf(a.record)) &&
  hasSameSubcharts(a, b);

const keepsValues = ({ outcome: { action, ownershipOnly, error } }: Evaluation) =>
  !error &&
  (action === 'unchanged' || action === 'skipped' || (action === 'configured' && ownershipOnly));

export async function changeNoObject(steps: Step[]): Promise<boolean> {
  return [...(await previewsOf(steps)).values()].every(keepsValues);
}

/** Helm's way of writing leaves owners that ours would tidy. That alone is no reason to write. */
export const withoutTidying = (step: Step): Step =>
  mapEvaluations(step, (evaluation) => {
    const { outcome: planned, effect } = evaluation;
    const { ownershipOnly, conflicts, verification } = planned;
    const isAskedFor = conflicts.some(({ resolution }) => resolution !== 'leave');
    if (!ownershipOnly || !effect || isAskedFor) return evaluation;
    return {
      outcome: outcome('unchanged', verification, { conflicts }),
      effect: { ...effect, expected: effect.live, writes: [] },
    };
  });
