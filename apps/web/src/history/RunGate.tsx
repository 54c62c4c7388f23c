import type { RunDetail } from '@fieldwork/api';
import { Button } from '@mantine/core';
import { IconZoomQuestion } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ComponentType } from 'react';
import { Link, Redirect, useLocation } from 'wouter';
import { problemOf } from '../api/client.ts';
import { Failure } from '../ownership/Failure.tsx';
import { useUrlState } from '../ownership/links.ts';
import { Loading, Placeholder, useSession, useTarget, useTargetHref } from '../shell/index.ts';
import { runQuery } from './queries.ts';

export interface RunProps {
  run: RunDetail;
  /** Its cluster is the one at the top of the page; otherwise this server does not have it. */
  isReachable: boolean;
}

/** Reads a run, and moves to the run's own cluster before showing it. */
export function RunGate({ id, Screen }: { id: string; Screen: ComponentType<RunProps> }) {
  const { cluster } = useTarget();
  const { clusters } = useSession();
  const href = useTargetHref();
  const [path] = useLocation();
  const [url] = useUrlState();
  const { data: run, error, refetch } = useQuery(runQuery(id));

  if (!run) {
    if (!error) return <Loading label="Reading the run…" />;
    const problem = problemOf(error);
    if (problem.status !== 404) return <Failure problem={problem} onRetry={() => void refetch()} />;
    const back = (
      <Button component={Link} href={href('/history')} variant="default" size="xs">
        Go to History
      </Button>
    );
    return (
      <Placeholder icon={IconZoomQuestion} title="There is no such run" actions={back}>
        The link may be mistyped, or the run may have expired.
      </Placeholder>
    );
  }
  const isReachable = run.cluster.name === cluster.name;
  if (!isReachable && clusters.some(({ name }) => name === run.cluster.name)) {
    const query = {
      ...Object.fromEntries(url),
      cluster: run.cluster.name,
      namespace: run.namespaces[0],
    };
    return <Redirect to={href(`/history${path}`, query)} replace />;
  }
  return <Screen key={id} run={run} isReachable={isReachable} />;
}
