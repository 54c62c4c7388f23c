import { Button, Progress } from '@mantine/core';
import { useOs } from '@mantine/hooks';
import { useEffect, useRef, type MouseEvent, type ReactNode } from 'react';
import classes from './plan.module.css';
import { isWrite, type Row } from './rows.ts';
import type { Review } from './useReview.ts';
import type { Run } from './useRun.ts';
import { number, plural } from './words.ts';

const PHASES = { checking: 'Checking again', writing: 'Writing', waiting: 'Waiting' };
const MOST_NAMESPACES = 4;

function Namespaces({ names }: { names: string[] }) {
  if (names.length === 0) return <div>Touches no namespace</div>;
  const list = names.join(', ');
  const label = <>Touches {names.length === 1 ? 'namespace' : `${names.length} namespaces`}</>;
  if (names.length <= MOST_NAMESPACES) {
    return (
      <div>
        {label} <b>{list}</b>
      </div>
    );
  }
  return (
    <details className={classes.namespaces}>
      <summary>{label}</summary>
      <b>{list}</b>
    </details>
  );
}

function blockedText(blocked: Row[]): string {
  const conflicts = blocked.filter(({ state }) => state === 'conflict').length;
  const others = blocked.length - conflicts;
  return [
    others > 0 && `${plural(others, 'object')} cannot be applied`,
    conflicts > 0 && `${plural(conflicts, 'object')} in conflict`,
  ]
    .filter(Boolean)
    .join(', ');
}

function PlanActions({ review }: { review: Review }) {
  const { cluster, rows, blocked, isReady, isPlanning, plan, settled, apply } = review;
  const isMac = useOs() === 'macos';
  const changes = rows.filter(isWrite).length - blocked.filter(isWrite).length;
  const isBlocked = blocked.length > 0;
  const namespaces = (plan?.summary ?? plan?.start ?? settled?.summary)?.namespaces;

  function label() {
    if (!isReady || isBlocked) return `Apply to ${cluster}`;
    return `Apply ${changes > 0 ? plural(changes, 'change') : 'again'} to ${cluster}`;
  }
  function status() {
    if (isPlanning) {
      return plan?.start
        ? `Checked ${number(plan.results.size)} of ${number(rows.length)}…`
        : 'Checking with the cluster…';
    }
    if (!isReady) return rows.length > 0 ? 'This plan is out of date' : undefined;
    if (isBlocked) return blockedText(blocked);
    return changes > 0 ? 'Nothing is written until you apply' : 'The cluster already matches';
  }

  return (
    <>
      <div className={classes.status}>
        <output data-tone={isReady && isBlocked ? 'warn' : undefined}>{status()}</output>
        {namespaces && rows.length > 0 && <Namespaces names={namespaces} />}
      </div>
      {isReady && isBlocked && changes > 0 && (
        <Button variant="default" onClick={() => apply({ continueOnError: true })}>
          Apply the rest ({number(changes)}) to {cluster}
        </Button>
      )}
      <Button
        disabled={!isReady || isBlocked}
        onClick={() => apply()}
        aria-keyshortcuts={isMac ? 'Meta+Enter' : 'Control+Enter'}
        rightSection={
          <kbd className={classes.shortcut} aria-hidden>
            {isMac ? '⌘' : 'Ctrl'} ↵
          </kbd>
        }
      >
        {label()}
      </Button>
    </>
  );
}

function RunProgress({ review, run }: { review: Review; run: Run }) {
  const { phase, done, total } = run.progress ?? { phase: 'checking', done: 0, total: 0 };
  return (
    <>
      <div className={classes.status}>
        <output>
          {review.isCancelling
            ? 'Cancelling: writes under way will finish…'
            : `${PHASES[phase]}${total > 0 ? `: ${number(done)} of ${number(total)}` : '…'}`}
        </output>
        <Progress mt={4} size="sm" value={total && (100 * done) / total} aria-label="Progress" />
      </div>
      <Button
        variant="default"
        disabled={!review.cancel || review.isCancelling}
        onClick={review.cancel}
      >
        Cancel
      </Button>
    </>
  );
}

interface Props {
  review: Review;
  /** Takes the place of "Preview again" once everything has been applied. */
  done?: ReactNode;
}

function RunActions({ review: { retry, unfinished, planAgain, run }, done }: Props) {
  const namespaces = (run?.summary ?? run?.start)?.namespaces;
  return (
    <>
      <div className={classes.status}>{namespaces && <Namespaces names={namespaces} />}</div>
      {(unfinished.length === 0 && done) || (
        <Button variant="default" onClick={() => planAgain()}>
          Preview again
        </Button>
      )}
      {retry && (
        <Button onClick={retry}>
          {unfinished.length === 1
            ? 'Retry just that one…'
            : `Retry just those ${number(unfinished.length)}…`}
        </Button>
      )}
    </>
  );
}

/** The second half of a double click would land on whichever button came next. */
function ignoreRepeats(event: MouseEvent) {
  if (event.detail > 1) event.stopPropagation();
}

export function PlanFooter({ review, done }: Props) {
  const { run } = review;
  const stage = run ? run.status : 'plan';

  // Each stage replaces the buttons; whoever was on one must not lose their place in the page.
  const footer = useRef<HTMLDivElement>(null);
  const lastStage = useRef(stage);
  useEffect(() => {
    const isLost = lastStage.current !== stage && document.activeElement === document.body;
    if (isLost) footer.current?.focus();
    lastStage.current = stage;
  }, [stage]);

  return (
    <div ref={footer} className={classes.footer} tabIndex={-1} onClickCapture={ignoreRepeats}>
      {!run && <PlanActions review={review} />}
      {run?.status === 'streaming' && <RunProgress review={review} run={run} />}
      {run && run.status !== 'streaming' && <RunActions review={review} done={done} />}
    </div>
  );
}
