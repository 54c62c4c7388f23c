import type { ProposedChange } from '@fieldwork/api';
import { useState } from 'react';
import { isWrite, type Row } from './rows.ts';

/** RBAC's own refusal, as opposed to a quota's or a webhook's: someone else could make this step. */
const lacksRights = ({ result }: Row) =>
  result?.error?.code === 'forbidden' &&
  /cannot \w+ resource|may not read|needs the right|permissions not currently held/.test(
    result.error.message,
  );

interface Options {
  kind: ProposedChange['kind'];
  /** The request of the present plan, once that is complete. */
  planned: object | undefined;
  rows: Row[];
  blocked: Row[];
  revises: string | undefined;
}

/** Whether a plan must, or can, become a change request. */
export function useApproval({ kind, planned, rows, blocked, revises }: Options) {
  const [asking, setAsking] = useState<ProposedChange>();
  const needs = rows.flatMap(({ result }) => result?.approvals ?? []);
  const isUnchecked = rows.some(({ result }) => result?.proposalOnly);
  const isBlind = rows.some(lacksRights);
  const isProposal = isUnchecked || isBlind;
  const obstacles = blocked.filter((row) => !lacksRights(row));
  const isPossible = !!planned && obstacles.length === 0 && (isProposal || rows.some(isWrite));
  return {
    kind,
    needs,
    revises,
    isProposal,
    /** Some step has no preview, and so may have conflicts that the person cannot see. */
    isBlind,
    /** The blocked rows that no approval would get past. */
    obstacles,
    isPossible,
    isNeeded: needs.length > 0 || isProposal || revises !== undefined,
    /** Passing the blocked rows by would leave a plan that can simply be applied. */
    allowsRest: needs.length === 0 && !isUnchecked && revises === undefined,
    /** The change as it was planned when the person began to ask. */
    asking,
    ask: () => {
      if (isPossible) setAsking({ kind, request: planned } as ProposedChange);
    },
    stopAsking: () => setAsking(undefined),
  };
}
