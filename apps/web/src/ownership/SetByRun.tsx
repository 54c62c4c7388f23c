import type { FieldRuns, ObjectRef, RunInfo } from '@fieldwork/api';
import { pathId, type BlamedField } from '@fieldwork/fields';
import { stringAt, type JsonObject } from '@fieldwork/json';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { createContext, use, type ReactNode } from 'react';
import { clusterPath, getJson } from '../api/client.ts';
import { RunLink } from '../plan/index.ts';
import { useTarget } from '../shell/index.ts';
import { ago } from './words.ts';

const RunsByField = createContext<ReadonlyMap<string, RunInfo | undefined> | undefined>(undefined);

function byField({ fields, runs }: FieldRuns) {
  const byId = new Map(runs.map((run) => [run.id, run]));
  return new Map(fields.map(({ path, run }) => [pathId(path), byId.get(run)]));
}

interface Props {
  object: JsonObject;
  /** Absent once the object is gone from the cluster. */
  of: ObjectRef | undefined;
  children: ReactNode;
}

/** Without history the view still works, and links to no run. */
export function FieldRunsProvider({ object, of, children }: Props) {
  const cluster = useTarget().cluster.name;
  const version = stringAt(object, 'metadata', 'resourceVersion');
  const { data } = useQuery({
    queryKey: ['history', 'fields', cluster, of, version],
    queryFn: ({ signal }) =>
      getJson<FieldRuns>(clusterPath(cluster, 'object/runs', of), { signal }),
    enabled: !!of,
    select: byField,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return <RunsByField value={data}>{children}</RunsByField>;
}

export function SetByRun({ field }: { field: BlamedField }) {
  const run = use(RunsByField)?.get(pathId((field.atomic ?? field).path));
  if (!run) return null;
  return (
    <div>
      Set in <RunLink id={run.id} /> by {run.user}
      {run.team && ` for ${run.team}`}, {ago(run.startedAt)}.
      {run.changeRequest && ` Approved by ${run.changeRequest.approvedBy.join(', ')}.`}
    </div>
  );
}
