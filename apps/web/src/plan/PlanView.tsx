import { Skeleton, Stack } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { AskDialog } from '../requests/AskDialog.tsx';
import { Banners } from './Banners.tsx';
import type { DiffLayout } from './diff/lines.ts';
import classes from './plan.module.css';
import { PlanFooter } from './PlanFooter.tsx';
import { PlanHeader, titleOf } from './PlanHeader.tsx';
import type { RowState } from './rows.ts';
import { StepList, type Selection } from './StepList.tsx';
import type { Review } from './useReview.ts';

interface Props {
  review: Review;
  selection: Selection | undefined;
  onSelect: (selection: Selection) => void;
  /** Said above the rows. */
  notice?: ReactNode;
  /** Shown in place of the rows. */
  placeholder?: ReactNode;
  /** The footer's button once everything has been applied. */
  done?: ReactNode;
  /** Controls for the header. */
  tools?: ReactNode;
  /** The run is shown as a record: with its diffs open, and without the way back to a plan. */
  isRecord?: boolean;
  /** Take the place of the footer's own, except while a run is going. */
  actions?: ReactNode;
}

/** A plan and then its results, filling its parent. */
export function PlanView({
  selection,
  onSelect,
  notice,
  placeholder,
  done,
  tools,
  actions,
  isRecord = false,
  ...props
}: Props) {
  const review = placeholder
    ? { ...props.review, rows: [], counted: [], isPlanning: false }
    : props.review;
  const { rows, run, isPlanning } = review;
  const [layout, setLayout] = useLocalStorage<DiffLayout>({
    key: 'fieldwork.diff-layout',
    defaultValue: 'inline',
    getInitialValueInEffect: false,
  });

  function jumpTo(state: RowState) {
    const matches = review.counted.filter((row) => row.state === state);
    const next =
      matches[(matches.findIndex(({ id }) => id === selection?.id) + 1) % matches.length];
    if (next) onSelect({ id: next.id, from: 'counts' });
  }

  const preface = (
    <div className={classes.banners}>
      {notice}
      <Banners review={review} />
      {(isPlanning || run?.status === 'streaming') && rows.length === 0 && (
        <Stack gap="sm" aria-hidden>
          {[70, 45, 60].map((width) => (
            <Skeleton key={width} height={16} width={`${width}%`} />
          ))}
        </Stack>
      )}
    </div>
  );
  return (
    <section className={classes.view} aria-label={titleOf(review)}>
      <PlanHeader
        review={review}
        layout={layout}
        onLayout={setLayout}
        onJump={jumpTo}
        tools={tools}
      />
      {placeholder ? (
        <div className={classes.list}>{placeholder}</div>
      ) : (
        <StepList
          key={run ? 'run' : 'plan'}
          review={review}
          layout={layout}
          selection={selection}
          onSelect={({ id }) => onSelect({ id, from: 'row' })}
          preface={preface}
          isRecord={isRecord}
        />
      )}
      {(!isRecord || actions || run?.status === 'streaming') && (
        <PlanFooter review={review} done={done} actions={actions} />
      )}
      <AskDialog review={review} />
    </section>
  );
}
