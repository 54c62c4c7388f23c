import { MantineProvider } from '@mantine/core';
import { QueryClient, QueryClientProvider, useQuery } from '@tanstack/react-query';
import { problemOf, whenUnauthorized } from '../api/client.ts';
import { SessionEnded } from '../team/SessionEnded.tsx';
import { hasHadSignIn } from '../team/storage.ts';
import { Layout } from './Layout.tsx';
import { Loading } from './Placeholder.tsx';
import { readSession, SESSION_PATHS, SessionContext } from './session.ts';
import { NoSession } from './states.tsx';
import { cssVariables, theme } from './theme.ts';

const queryClient = new QueryClient({
  defaultOptions: {
    // The server is usually on this machine, so the browser's idea of "offline" says nothing.
    queries: { retry: false, staleTime: 30_000, networkMode: 'always' },
  },
});

function checkSession() {
  void queryClient.invalidateQueries({ queryKey: ['session'] }, { cancelRefetch: false });
}

whenUnauthorized((path) => SESSION_PATHS.includes(path) || checkSession());
// A screen's code is behind the sign-in too.
addEventListener('vite:preloadError', checkSession);

function SessionGate() {
  const { data, error, refetch } = useQuery({
    queryKey: ['session'],
    queryFn: readSession,
    refetchOnWindowFocus: ({ state }) => (state.data?.user ? 'always' : true),
  });
  const problem = error && problemOf(error);
  const hasEnded = problem?.status === 401 && (data ? !!data.user : hasHadSignIn());
  if (hasEnded && !data) return <SessionEnded />;
  if (problem && !hasEnded && (!data || problem.status === 401)) {
    return <NoSession problem={problem} onRetry={() => void refetch()} />;
  }
  if (!data) return <Loading label="Connecting…" />;
  return (
    <SessionContext value={data}>
      <Layout isInert={hasEnded} />
      {hasEnded && <SessionEnded holdsWork />}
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
