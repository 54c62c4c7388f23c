import type { ClusterInfo } from '@fieldwork/api';
import { useCallback } from 'react';
import { useSearch } from 'wouter/use-browser-location';
import { queryString } from '../api/client.ts';
import { useSession } from './session.ts';

export interface Target {
  cluster: ClusterInfo;
  namespace: string;
}

/** What the URL asks for. An unknown cluster stays unknown: no other may stand in for it. */
export function useRequestedTarget(): { name: string; target: Target | undefined } {
  const { clusters, currentCluster } = useSession();
  const query = new URLSearchParams(useSearch());
  const name = query.get('cluster') ?? currentCluster;
  const cluster = clusters.find((each) => each.name === name);
  return {
    name,
    target: cluster && { cluster, namespace: query.get('namespace') || cluster.namespace },
  };
}

/** For screens, which the shell shows only once the cluster is known. */
export function useTarget(): Target {
  const { name, target } = useRequestedTarget();
  if (!target) throw new Error(`There is no cluster named ${name}`);
  return target;
}

/**
 * Makes links that keep the cluster and namespace: `href('/ownership', { kind })`. Paths are from
 * the root, also inside a nested route, and are meant for wouter's `Link` and `navigate`.
 */
export function useTargetHref() {
  const { name: cluster, target } = useRequestedTarget();
  const namespace = target?.namespace;
  return useCallback(
    (path: string, query?: Record<string, string | undefined>) =>
      `~${path}${queryString({ cluster, namespace, ...query })}`,
    [cluster, namespace],
  );
}
