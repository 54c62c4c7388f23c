import type { OwnershipMatrix } from '@fieldwork/api';
import { ActionIcon, Tooltip } from '@mantine/core';
import { IconFolderOpen, IconRefresh } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { clusterPath, getJson, problemOf } from '../../api/client.ts';
import { Callout, Loading, Placeholder, useTarget } from '../../shell/index.ts';
import { Failure } from '../Failure.tsx';
import { useObjectHref } from '../links.ts';
import { count } from '../words.ts';
import { Matrix } from './Matrix.tsx';

export function MatrixScreen() {
  const { cluster, namespace } = useTarget();
  const objectHref = useObjectHref();
  const { data, error, refetch, isFetching } = useQuery({
    queryKey: ['ownership', 'matrix', cluster.name, namespace],
    queryFn: ({ signal }) =>
      getJson<OwnershipMatrix>(clusterPath(cluster.name, 'ownership/matrix', { namespace }), {
        signal,
      }),
    staleTime: 0,
    refetchOnWindowFocus: false,
  });
  if (error) return <Failure problem={problemOf(error)} onRetry={() => void refetch()} />;
  if (!data) return <Loading label={`Reading every kind in ${namespace}…`} />;

  const gaps = data.incomplete.length > 0 && <Gaps incomplete={data.incomplete} />;
  if (data.items.length === 0) {
    return (
      <Placeholder icon={IconFolderOpen} title={`Nothing to show in ${namespace}`} actions={gaps}>
        This namespace holds no objects that you may list, or does not exist. Choose another at the
        top of the page.
      </Placeholder>
    );
  }
  return (
    <Matrix
      key={`${cluster.name}/${namespace}`}
      title={`Who manages ${namespace}`}
      items={data.items}
      hrefOf={({ ref }, manager) => objectHref(ref, { manager })}
      notice={gaps}
      actions={
        <Tooltip label="Read the namespace again">
          <ActionIcon
            variant="default"
            size={30}
            aria-label="Refresh"
            loading={isFetching}
            onClick={() => void refetch()}
          >
            <IconRefresh size={15} aria-hidden />
          </ActionIcon>
        </Tooltip>
      }
    />
  );
}

function Gaps({ incomplete }: Pick<OwnershipMatrix, 'incomplete'>) {
  const reasons = [...new Set(incomplete.map(({ reason }) => reason))];
  const kindsWith = (reason: string) =>
    incomplete.filter((gap) => gap.reason === reason).map(({ kind }) => kind);
  return (
    <Callout tone="warn">
      <details>
        <summary style={{ cursor: 'pointer' }}>
          {count(incomplete.length, 'kind')} could not be listed in full
        </summary>
        {reasons.map((reason) => (
          <div key={reason}>
            <b>{reason}</b> {kindsWith(reason).join(', ')}
          </div>
        ))}
      </details>
    </Callout>
  );
}
