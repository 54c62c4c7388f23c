import { Button } from '@mantine/core';
import { Link } from 'wouter';
import classes from '../plan/details.module.css';
import { Callout } from '../shell/index.ts';
import { useRequestHref } from './queries.ts';

/** Above a plan that is to become the next revision of a request. */
export function Revising({ id, onStop }: { id: string; onStop: () => void }) {
  const requestHref = useRequestHref();
  const stop = (
    <Button size="compact-sm" fz="xs" variant="default" onClick={onStop}>
      Stop editing it
    </Button>
  );
  return (
    <Callout tone="info" actions={stop}>
      You are editing{' '}
      <Link href={requestHref(id)} className={classes.link}>
        request {id}
      </Link>
      . Its choices about conflicts and deletes must be made again.
    </Callout>
  );
}
