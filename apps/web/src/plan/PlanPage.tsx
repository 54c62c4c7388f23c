import { useHotkeys } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { clusterPath } from '../api/client.ts';
import { useTarget } from '../shell/index.ts';
import { PlanView } from './PlanView.tsx';
import type { Selection } from './StepList.tsx';
import { useReview } from './useReview.ts';
import { useRunInUrl } from './useShownRun.ts';
import type { Intent } from './words.ts';

interface Props {
  intent: Exclude<Intent, 'apply'>;
  /** Below the cluster's path, it has `/plan` and `/apply`. */
  route: string;
  /** Keep its identity while it is unchanged. */
  request: object;
  /** Said above the plan. */
  notice: ReactNode;
  done: ReactNode;
}

/** Previews and runs one request on the current cluster, keeping its run in the URL. */
export function PlanPage({ intent, route, request, notice, done }: Props) {
  const cluster = useTarget().cluster.name;
  const review = useReview({
    scope: JSON.stringify([cluster, route, request]),
    cluster,
    planPath: clusterPath(cluster, `${route}/plan`),
    applyPath: clusterPath(cluster, `${route}/apply`),
    request,
    intent,
    kind: intent === 'undo' ? 'undo' : 'delete-bundle',
    canNarrow: true,
    address: useRunInUrl(),
    watching: intent === 'delete' ? undefined : 'follow',
  });
  const [selection, setSelection] = useState<Selection>();
  useHotkeys(
    [['mod+Enter', ({ target }) => (target as Element).closest('[role=dialog]') ?? review.apply()]],
    [],
  );
  return (
    <PlanView
      review={review}
      selection={selection}
      onSelect={setSelection}
      notice={!review.run && notice}
      done={done}
    />
  );
}
