import classes from '../shell/shell.module.css';
import { INBOX, useRequests } from './queries.ts';

export function InboxCount() {
  const count = useRequests(INBOX).data?.inbox;
  if (!count) return null;
  return (
    <span className={classes.count} title="Waiting for you">
      {count > 99 ? '99+' : count}
    </span>
  );
}
