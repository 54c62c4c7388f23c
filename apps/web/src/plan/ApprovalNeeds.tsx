import type { ObjectEvent } from '@fieldwork/api';
import { anyOf } from '../requests/words.ts';
import { Callout } from '../shell/index.ts';

export function ApprovalNeeds({ step: { approvals = [], action } }: { step: ObjectEvent }) {
  const lead = action === 'conflict' ? 'If you take it, this needs' : 'Needs';
  return approvals.map((need, index) => (
    <Callout key={index} tone="info" title={`${lead} the approval of ${anyOf(need)}`}>
      {need.reason}
    </Callout>
  ));
}
