import type { ChangeRequestDetail } from '@fieldwork/api';
import { IconCircleCheck, IconCircleDashed } from '@tabler/icons-react';
import { isPending } from './queries.ts';
import classes from './requests.module.css';
import { anyOf } from './words.ts';

export function Approvals({ request }: { request: ChangeRequestDetail }) {
  const unmet = isPending(request)
    ? { tone: 'warn', words: 'has yet to approve' }
    : { tone: 'quiet', words: 'did not approve' };
  if (request.needs.length === 0) return null;
  return (
    <section aria-label="Approvals">
      <h3>Approvals</h3>
      <ul className={classes.entries}>
        {request.needs.map((need) => {
          const Icon = need.approvedBy ? IconCircleCheck : IconCircleDashed;
          return (
            <li key={anyOf(need)}>
              <Icon size={16} data-tone={need.approvedBy ? 'good' : unmet.tone} aria-hidden />
              <div>
                <b>{anyOf(need)}</b>{' '}
                {need.approvedBy ? `approved, through ${need.approvedBy}` : unmet.words}
                <small>{need.reason}</small>
              </div>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
