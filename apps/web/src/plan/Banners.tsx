import { Button } from '@mantine/core';
import { Callout, type Tone } from '../shell/index.ts';
import { BulkChoices } from './BulkChoices.tsx';
import { Notices } from './Notices.tsx';
import { countStates, isWrite, type Row, type RowState } from './rows.ts';
import type { Review } from './useReview.ts';
import type { Run } from './useRun.ts';
import { number, plural } from './words.ts';

const LEFT_OVER: [RowState, string][] = [
  ['failed', 'failed'],
  ['conflict', 'in conflict'],
  ['stale', 'stale'],
  ['skipped', 'skipped'],
  ['unknown', 'unknown'],
  ['unchanged', 'unchanged'],
];

/** `2 written, 1 failed, 3 skipped.` */
function tally(rows: Row[]): string {
  const counts = countStates(rows);
  const partly = rows.filter(({ result }) => result?.written === 'partly').length;
  const parts = LEFT_OVER.filter(([state]) => counts.has(state)).map(
    ([state, words]) => `${number(counts.get(state) ?? 0)} ${words}`,
  );
  const all = [`${number(rows.filter(isWrite).length)} written`, ...parts].join(', ');
  return partly > 0 ? `${all}; ${number(partly)} partly written.` : `${all}.`;
}

function verdict(run: Run, { rows, unfinished }: Review): [Tone, string, string?] {
  if (run.status === 'refused') return ['bad', 'Nothing was written', run.problem?.detail];
  if (run.status === 'cut') {
    return [
      'warn',
      'The connection was lost before the run ended',
      'The run may have gone on. Preview again to see how the cluster stands.',
    ];
  }
  if (run.summary?.stopped === 'preflight') {
    return ['warn', 'Nothing was written', 'The last check before writing no longer passed.'];
  }
  if (unfinished.length === 0) {
    return ['good', rows.some(isWrite) ? `Applied to ${run.cluster}` : 'Nothing needed writing'];
  }
  if (run.summary?.stopped === 'cancelled') return ['warn', 'Cancelled'];
  const tone = unfinished.some(({ state }) => state === 'failed') ? 'bad' : 'warn';
  return [tone, rows.some(isWrite) ? `Partly applied to ${run.cluster}` : 'Not applied'];
}

function RunBanners({ review, run }: { review: Review; run: Run }) {
  if (run.status === 'streaming') {
    return (
      review.cancelError && (
        <Callout tone="bad" title="The run could not be cancelled" role="alert">
          {review.cancelError.message}
        </Callout>
      )
    );
  }
  const [tone, title, advice] = verdict(run, review);
  return (
    <>
      <Callout tone={tone} title={title} role="alert">
        {tally(review.rows)} {advice}
      </Callout>
      {run.status === 'refused' && <Notices notices={run.diagnostics} />}
    </>
  );
}

function PlanBanners({ review }: { review: Review }) {
  const { plan, settled, only, planAgain } = review;
  const action = (label: string, ids?: string[]) => (
    <Button size="compact-sm" fz="xs" variant="default" onClick={() => planAgain(ids)}>
      {label}
    </Button>
  );
  const hasFailed = plan?.status === 'cut' || plan?.status === 'refused';
  return (
    <>
      {hasFailed && plan.start && (
        <Callout
          tone="warn"
          title="The preview was cut short"
          role="alert"
          actions={action('Try again', only)}
        >
          Not every object was checked, so this plan cannot be applied.
        </Callout>
      )}
      {hasFailed && !plan.start && (
        <Callout
          tone="bad"
          title={plan.problem?.title ?? 'The server sent no preview'}
          role="alert"
          actions={action('Try again', only)}
        >
          {plan.diagnostics.length === 0 && plan.problem?.detail}
        </Callout>
      )}
      {only && (
        <Callout tone="info" actions={action('Show the whole plan')}>
          Retrying only the {plural(only.length, 'object')} that did not finish.
        </Callout>
      )}
      <Notices notices={(review.isPlanning ? settled : plan)?.diagnostics ?? []} />
      <BulkChoices review={review} />
    </>
  );
}

/** What there is to say about the whole plan or run. */
export function Banners({ review }: { review: Review }) {
  return review.run ? (
    <RunBanners review={review} run={review.run} />
  ) : (
    <PlanBanners review={review} />
  );
}
