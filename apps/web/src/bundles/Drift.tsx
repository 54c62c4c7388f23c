import type { BundleDetail, BundleMember } from '@fieldwork/api';
import { Tag } from '../ownership/Tag.tsx';
import { number } from '../plan/words.ts';
import type { Tone } from '../shell/index.ts';

type Drift = BundleMember['drift'];

/** In the order in which members are listed. */
export const DRIFTS: Record<Drift, { label: string; tone: Tone; explanation?: string }> = {
  missing: {
    label: 'missing',
    tone: 'bad',
    explanation: 'It is in the last manifest, but not in the cluster.',
  },
  changed: { label: 'drifted', tone: 'warn' },
  extra: {
    label: 'left over',
    tone: 'warn',
    explanation: 'It is a member, but not in the last manifest. Pruning deletes it.',
  },
  unknown: { label: 'not compared', tone: 'quiet' },
  none: { label: 'in sync', tone: 'good' },
};

export const DRIFT_ORDER = Object.keys(DRIFTS) as Drift[];

/** A bundle is called in sync only if all of it could be compared. */
export function DriftTags({ bundle: { members, incomplete, holder } }: { bundle: BundleDetail }) {
  const counts = DRIFT_ORDER.filter((drift) => drift !== 'none')
    .map((drift) => ({ ...DRIFTS[drift], count: members.filter((m) => m.drift === drift).length }))
    .filter(({ count }) => count > 0);
  const isInSync = members.length > 0 && counts.length === 0 && incomplete.length === 0;
  return (
    <>
      {holder && <Tag tone="info">running</Tag>}
      {counts.map(({ label, tone, count }) => (
        <Tag key={label} tone={tone}>
          {number(count)} {label}
        </Tag>
      ))}
      {incomplete.length > 0 && <Tag tone="warn">partly listed</Tag>}
      {isInSync && <Tag tone="good">in sync</Tag>}
    </>
  );
}
