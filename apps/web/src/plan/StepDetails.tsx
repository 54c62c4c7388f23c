import type { ObjectEvent } from '@fieldwork/api';
import { Callout } from '../shell/index.ts';
import { Conflicts } from './Conflicts.tsx';
import { DeleteConfirmation, ReplaceOffer } from './Deletion.tsx';
import classes from './details.module.css';
import { Diff } from './diff/Diff.tsx';
import type { DiffLayout } from './diff/lines.ts';
import { Notices, StepFailure } from './Notices.tsx';
import { DestroyedFields, OwnershipChanges } from './OwnershipChanges.tsx';
import type { Row } from './rows.ts';
import type { Review } from './useReview.ts';
import { VERIFICATIONS } from './words.ts';

function Outcome({ row: { state }, step }: { row: Row; step: ObjectEvent }) {
  if (state === 'unknown') {
    return (
      <Callout tone="warn" title="This write may or may not have landed">
        The cluster did not answer it. A new preview shows how the object stands.
      </Callout>
    );
  }
  if (step.written === 'partly') {
    return (
      <Callout tone="bad" title="Partly written">
        This step takes several writes, and only some of them happened.
      </Callout>
    );
  }
  if (state === 'stale') {
    return (
      <Callout tone="warn" title="Not written: it is no longer as previewed">
        {step.reason}
      </Callout>
    );
  }
  return step.reason && <Callout tone="quiet">{step.reason}</Callout>;
}

interface Props {
  review: Review;
  row: Row;
  step: ObjectEvent;
  layout: DiffLayout;
}

export function StepDetails({ review, row, step, layout }: Props) {
  const { action, diff, ownership, error, verification } = step;
  const isAskedBelow =
    action === 'conflict' || (!review.run && error?.code === 'unconfirmed-delete');
  return (
    <div className={classes.details}>
      <Outcome row={row} step={step} />
      {error && !isAskedBelow && <StepFailure error={error} />}
      {!review.run && <ReplaceOffer review={review} step={step} />}
      {!review.run && <DeleteConfirmation review={review} step={step} />}
      <Notices notices={step.notices} />
      <Conflicts review={review} step={step} />
      {ownership && <DestroyedFields fields={ownership.destroyed} />}
      {action === 'conflict' && diff && (
        <div className={classes.quiet}>If you take every open field:</div>
      )}
      {diff && <Diff before={diff.before} after={diff.after} layout={layout} />}
      {ownership && action !== 'created' && action !== 'conflict' && (
        <OwnershipChanges ownership={ownership} />
      )}
      <div className={classes.quiet}>
        {action === 'unchanged' && 'The cluster already matches. '}
        {step.ownershipOnly && 'No value changes. '}
        {!error &&
          !review.run &&
          verification !== 'server' &&
          VERIFICATIONS[verification].explanation}
      </div>
    </div>
  );
}
