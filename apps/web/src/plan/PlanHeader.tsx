import { ActionIcon, Loader, Tooltip } from '@mantine/core';
import { IconLayoutColumns, IconLayoutRows, IconRefresh } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { DiffLayout } from './diff/lines.ts';
import classes from './plan.module.css';
import { countStates, type RowState } from './rows.ts';
import type { Review } from './useReview.ts';
import { number, STATES } from './words.ts';

const LAYOUTS = [
  { value: 'inline', label: 'Inline diff', icon: IconLayoutRows },
  { value: 'split', label: 'Side-by-side diff', icon: IconLayoutColumns },
] as const;

interface Props {
  review: Review;
  layout: DiffLayout;
  onLayout: (layout: DiffLayout) => void;
  onJump: (state: RowState) => void;
  tools: ReactNode;
}

export const titleOf = ({ run, isFixed }: Review) =>
  run ? 'Results' : isFixed ? 'Changes' : 'Plan';

export function PlanHeader({ review, layout, onLayout, onJump, tools }: Props) {
  const { rows, isFixed, isPlanning } = review;
  const counts = countStates(review.counted);
  const states = (Object.keys(STATES) as RowState[]).filter((state) => counts.has(state));
  return (
    <div className={classes.header}>
      <h2 className={classes.title}>{titleOf(review)}</h2>
      <div className={classes.counts} data-outdated={rows.some((row) => row.isOutdated)}>
        {states.map((state) => (
          <Tooltip key={state} label="Go to the next one">
            <button
              type="button"
              className={classes.count}
              data-tone={STATES[state].tone}
              onClick={() => onJump(state)}
            >
              {number(counts.get(state) ?? 0)} {state}
            </button>
          </Tooltip>
        ))}
      </div>
      {isPlanning && <Loader size={14} color="gray" aria-hidden />}
      {tools}
      {rows.length > 0 && !isFixed && (
        <Tooltip label="Refresh the plan">
          <ActionIcon
            variant="subtle"
            color="gray"
            aria-label="Refresh the plan"
            onClick={() => review.planAgain(review.only)}
          >
            <IconRefresh size={16} />
          </ActionIcon>
        </Tooltip>
      )}
      {rows.some(({ result }) => result?.diff && !result.ownershipOnly) && (
        <ActionIcon.Group>
          {LAYOUTS.map(({ value, label, icon: Icon }) => (
            <Tooltip key={value} label={label}>
              <ActionIcon
                variant="default"
                className={classes.layout}
                aria-label={label}
                aria-pressed={layout === value}
                onClick={() => onLayout(value)}
              >
                <Icon size={16} stroke={1.75} />
              </ActionIcon>
            </Tooltip>
          ))}
        </ActionIcon.Group>
      )}
    </div>
  );
}
