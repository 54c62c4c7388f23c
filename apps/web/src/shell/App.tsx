import type { Session } from '@fieldwork/api';
import { MantineProvider } from '@mantine/core';
import { QueryCache, QueryClient, QueryClientProvider, useQuery } from '@tanstack/react-query';
import { getJson, problemOf } from '../api/client.ts';
import { Layout } from './Layout.tsx';
import { Loading } from './Placeholder.tsx';
import { SessionContext } from './session.ts';
import { NoSession } from './states.tsx';
import { cssVariables, theme } from './theme.ts';

const queryClient = new QueryClient({
  defaultOptions: {
    // The server is usually on this machine, so the browser's idea of "offline" says nothing.
    queries: { retry: false, staleTime: 30_000, networkMode: 'always' },
  },
  queryCache: new QueryCache({
    onError(error, { queryKey }) {
      if (problemOf(error).status !== 401 || queryKey[0] === 'session') return;
      void queryClient.invalidateQueries({ queryKey: ['session'] });
    },
  }),
});

function SessionGate() {
  const { data, error, refetch } = useQuery({
    queryKey: ['session'],
    queryFn: ({ signal }) => getJson<Session>('/session', { signal }),
  });
  const problem = error && problemOf(error);
  if (problem && (!data || problem.status === 401)) {
    return <NoSession problem={problem} onRetry={() => void refetch()} />;
  }
  if (!data) return <Loading label="Connecting…" />;
  return (
    <SessionContext value={data}>
      <Layout />
    </SessionContext>
  );
}

export function App() {
  return (
    <MantineProvider theme={theme} cssVariablesResolver={cssVariables} defaultColorScheme="auto">
      <QueryClientProvider client={queryClient}>
        <SessionGate />
      </QueryClientProvider>
    </MantineProvider>
  );
}
