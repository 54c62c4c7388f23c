import { Button, Group, Text } from '@mantine/core';
import { IconHistory, IconSearchOff } from '@tabler/icons-react';
import { Link } from 'wouter';
import { problemOf } from '../api/client.ts';
import { Failure } from '../ownership/Failure.tsx';
import { useUrlState } from '../ownership/links.ts';
import { plural } from '../plan/words.ts';
import { Loading, Placeholder, useTarget, useTargetHref } from '../shell/index.ts';
import { Page } from '../shell/Page.tsx';
import { Filters, useFilters } from './Filters.tsx';
import { useRuns } from './queries.ts';
import { RunRow } from './RunRow.tsx';

export function HistoryScreen() {
  const { cluster } = useTarget();
  const href = useTargetHref();
  const [url] = useUrlState();
  const { query, isNarrowed, isEverywhere } = useFilters();
  const { data, error, refetch, isPlaceholderData } = useRuns(query);
  const pageHref = (cursor?: string) => href('/history', { ...Object.fromEntries(url), cursor });

  function content() {
    if (error) return <Failure problem={problemOf(error)} onRetry={() => void refetch()} />;
    if (!data) return <Loading label="Reading history…" />;
    if (data.runs.length > 0) {
      return (
        <section
          key={query.cursor}
          aria-label="Runs"
          aria-busy={isPlaceholderData}
          style={{ height: '100%', overflowY: 'auto' }}
        >
          {data.runs.map((run) => (
            <RunRow key={run.id} run={run} />
          ))}
        </section>
      );
    }
    if (isNarrowed || query.cursor) {
      return (
        <Placeholder icon={IconSearchOff} title="No run matches">
          Try fewer filters{!isEverywhere && ', or all clusters'}.
        </Placeholder>
      );
    }
    const apply = (
      <Button component={Link} href={href('/')} variant="default" size="xs">
        Go to Apply
      </Button>
    );
    return (
      <Placeholder icon={IconHistory} title="No runs yet" actions={apply}>
        Each change made through Fieldwork
        {!isEverywhere && (
          <>
            {' '}
            to <b>{cluster.name}</b>
          </>
        )}{' '}
        is recorded here, with its diffs, and can be undone.
      </Placeholder>
    );
  }

  const footer = (
    <Group component="nav" aria-label="Pages" gap="xs" h={30}>
      <Text component="output" size="xs" c="dimmed" mr="auto">
        {!!data?.runs.length &&
          !error &&
          `${plural(data.runs.length, 'run')}${data.next || query.cursor ? ' on this page' : ''}, newest first`}
      </Text>
      {query.cursor && (
        <Button component={Link} href={pageHref()} variant="default" size="xs">
          Newest
        </Button>
      )}
      {data?.next && (
        <Button component={Link} href={pageHref(data.next)} variant="default" size="xs">
          Older
        </Button>
      )}
    </Group>
  );
  return (
    <Page title="History" tools={<Filters />} footer={footer}>
      {content()}
    </Page>
  );
}
