import type { RunDetail, RunList, RunListQuery } from '@fieldwork/api';
import { keepPreviousData, queryOptions, useQuery } from '@tanstack/react-query';
import { getJson, queryString, runPath } from '../api/client.ts';

const WHILE_RUNNING_MS = 2000;

export type RunQuery = Partial<Record<keyof RunListQuery, string>>;

export function useRuns(query: RunQuery) {
  return useQuery({
    queryKey: ['history', 'runs', query],
    queryFn: ({ signal }) => getJson<RunList>(`/runs${queryString(query)}`, { signal }),
    placeholderData: keepPreviousData,
    staleTime: 0,
    refetchInterval: ({ state }) =>
      !!state.data?.runs.some(({ status }) => status === 'running') && WHILE_RUNNING_MS,
  });
}

export const runQuery = (id: string) =>
  queryOptions({
    queryKey: ['history', 'run', id],
    queryFn: ({ signal }) => getJson<RunDetail>(runPath(id), { signal }),
    staleTime: 0,
  });
