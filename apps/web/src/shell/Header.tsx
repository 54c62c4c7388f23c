import {
  Text,
  Tooltip,
  UnstyledButton,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { IconMoon, IconSun, IconUser, IconUserQuestion } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { lazy, Suspense } from 'react';
import { Link, useLocation } from 'wouter';
import { fieldwork } from '../api/client.ts';
import { InboxCount } from '../requests/queries.tsx';
import { useRequestedWorkspace, useSession, useWorkspaceHref } from '../session/index.ts';
import { IconButton } from '../ui/index.ts';
import { ClusterPicker, NamespacePicker, TeamPicker } from './pickers.tsx';
import { REQUESTS, useScreens, useTabAt } from './screens.ts';
import classes from './shell.module.css';

const Account = lazy(() => import('../team/Account.tsx'));

function Identity({ cluster }: { cluster: string }) {
  const { data, error, refetch } = useQuery({
    queryKey: ['identity', cluster],
    queryFn: ({ signal }) => fieldwork.getIdentity({ cluster }, { signal }),
  });
  if (!data && !error) return null;
  const Icon = data ? IconUser : IconUserQuestion;
  const explanation = data
    ? `The cluster knows you as ${data.username}. Groups: ${data.groups.join(', ') || 'none'}.`
    : error?.message;
  return (
    <Tooltip label={explanation}>
      <UnstyledButton className={classes.identity} onClick={() => void refetch()}>
        <Icon size={15} aria-hidden />
        <Text span inherit truncate>
          {data?.username.replace(/^system:serviceaccount:/, '') ?? 'Unknown user'}
        </Text>
      </UnstyledButton>
    </Tooltip>
  );
}

function SchemeToggle() {
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  const label = `Switch to the ${other} theme`;
  return (
    <IconButton label={label} variant="subtle" color="gray" onClick={() => setColorScheme(other)}>
      {other === 'dark' ? <IconMoon size={16} /> : <IconSun size={16} />}
    </IconButton>
  );
}

export function Header() {
  const [location] = useLocation();
  const current = useTabAt(location);
  const screens = useScreens();
  const { user, teams } = useSession();
  const href = useWorkspaceHref();
  const { workspace } = useRequestedWorkspace();
  return (
    <header className={classes.header} data-teams={teams && (teams.length > 1 ? 'several' : 'one')}>
      <h1 className={classes.brand}>
        <img src="/icon.svg" alt="" width={22} height={22} />
        Fieldwork
      </h1>
      <nav className={classes.tabs} aria-label="Screens">
        {screens.map((screen) => (
          <Link
            key={screen.path}
            href={href(screen.path)}
            className={classes.tab}
            aria-current={screen === current ? 'page' : undefined}
          >
            <screen.icon size={16} stroke={1.75} aria-hidden />
            {screen.title}
            {screen.path === REQUESTS && <InboxCount />}
          </Link>
        ))}
      </nav>
      <div className={classes.controls}>
        {workspace?.cluster.sandbox && (
          <Tooltip label="A real Kubernetes API server on this machine, with no nodes. Nothing you do here reaches another cluster.">
            <span className={classes.sandbox}>Sandbox</span>
          </Tooltip>
        )}
        {workspace && <TeamPicker />}
        <ClusterPicker current={workspace?.cluster.name} />
        {workspace && <NamespacePicker key={workspace.cluster.name} />}
        {user ? (
          <Suspense>
            <Account workspace={workspace} />
          </Suspense>
        ) : (
          workspace && <Identity cluster={workspace.cluster.name} />
        )}
        <SchemeToggle />
      </div>
    </header>
  );
}
