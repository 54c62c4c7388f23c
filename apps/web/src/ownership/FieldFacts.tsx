import { describeManager, formatPath, isThroughStringData, ownerId } from '@fieldwork/fields';
import type { BlamedField, Claim } from '@fieldwork/fields';
import { stringAt } from '@fieldwork/json';
import { Fragment } from 'react';
import { ManagerChip } from '../managers/index.ts';
import { ancestorsOf } from './blame/rows.ts';
import classes from './object/object.module.css';
import { SetByRun } from './SetByRun.tsx';
import { Tag } from './Tag.tsx';
import { ago } from './words.ts';

function explain(field: BlamedField): string[] {
  const { state, atomic, claims, children, parent } = field;
  const whole = atomic && (Array.isArray(atomic.value) ? 'list' : 'map');
  const sentences = [
    state === 'shared' &&
      'Shared: each of them set this value. Changing it conflicts with the others, and it stays until all have dropped it.',
    state === 'unowned' &&
      'No owner: usually a default that the server filled in. Anyone may set it without a conflict.',
    state === 'untracked' &&
      'The server records no owner for an object’s identity and bookkeeping.',
    state === 'parent' && 'Its fields are owned one by one.',
    atomic === field && `Atomic: this ${whole} is owned, and replaced, as a whole.`,
    atomic &&
      atomic !== field &&
      `Part of the atomic ${whole} ${formatPath(atomic.path)}, which is owned as a whole.`,
    !atomic &&
      claims.length > 0 &&
      children.size > 0 &&
      `This covers the ${Array.isArray(parent?.value) ? 'list item' : 'field'} being there. Its parts are owned one by one.`,
    claims.some((claim) => isThroughStringData(claim, field)) &&
      'Written as stringData, so the owner is recorded under stringData and shown here. Such a claim does not guard the data key, and dropping it leaves the key behind.',
  ];
  return sentences.filter((sentence) => typeof sentence === 'string');
}

/** One field's path, owners and standing, for the hover card and the details panel. */
export function FieldFacts({ field }: { field: BlamedField }) {
  const apiVersion = stringAt(ancestorsOf(field)[0]?.value, 'apiVersion');
  return (
    <div className={classes.facts}>
      <code className={classes.path}>
        {field.path.map((segment, depth) => (
          <Fragment key={depth}>
            <wbr />
            {formatPath([segment])}
          </Fragment>
        ))}
      </code>
      {field.claims.map((claim) => (
        <ClaimFacts key={ownerId(claim.owner) + claim.path[0]} {...{ claim, field, apiVersion }} />
      ))}
      <SetByRun field={field} />
      {explain(field).map((sentence) => (
        <p key={sentence}>{sentence}</p>
      ))}
    </div>
  );
}

interface ClaimProps {
  claim: Claim;
  field: BlamedField;
  apiVersion: string | undefined;
}

function ClaimFacts({ claim, field, apiVersion }: ClaimProps) {
  const { manager, operation, subresource, time } = claim.owner;
  const { title, writesBack } = describeManager(claim.owner);
  return (
    <div>
      <ManagerChip manager={manager} plain />
      {writesBack && (
        <>
          {' '}
          <Tag tone="warn">{title === 'Autoscaler' ? 'autoscaler, ' : ''}writes back</Tag>
        </>
      )}
      <dl className={classes.claim}>
        <dt>Operation</dt>
        <dd>
          {operation}
          {isThroughStringData(claim, field) && ', via stringData'}
          {claim.owner.apiVersion !== apiVersion && `, in ${claim.owner.apiVersion}`}
        </dd>
        {subresource && (
          <>
            <dt>Subresource</dt>
            <dd>{subresource}</dd>
          </>
        )}
        <dt>Last write</dt>
        <dd>
          {time ? (
            <>
              {ago(time)} <span style={{ whiteSpace: 'nowrap' }}>({time})</span>
            </>
          ) : (
            'Not recorded'
          )}
        </dd>
      </dl>
    </div>
  );
}
