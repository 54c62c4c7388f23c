import {
  IconFileDiff,
  IconGitPullRequest,
  IconHistory,
  IconPackage,
  IconTemplate,
  IconUsersGroup,
} from '@tabler/icons-react';
import { lazy } from 'react';
import { useSearch } from 'wouter';
import { useSession } from '../session/index.ts';

export const REQUESTS = '/requests';

/** The tabs, in order. Each but the first also gets every path below its own. */
const screens = [
  {
    title: 'Apply',
    path: '/',
    needsTeam: true,
    icon: IconFileDiff,
    Screen: lazy(() => import('../apply/ApplyScreen.tsx')),
  },
  {
    title: 'Ownership',
    path: '/ownership',
    icon: IconUsersGroup,
    Screen: lazy(() => import('../ownership/index.tsx')),
  },
  {
    title: 'History',
    path: '/history',
    icon: IconHistory,
    Screen: lazy(() => import('../history/index.tsx')),
  },
  {
    title: 'Bundles',
    path: '/bundles',
    icon: IconPackage,
    Screen: lazy(() => import('../bundles/index.tsx')),
  },
  {
    title: 'Templates',
    path: '/templates',
    needsTeam: true,
    icon: IconTemplate,
    Screen: lazy(() => import('../templates/index.tsx')),
  },
  {
    title: 'Requests',
    path: REQUESTS,
    icon: IconGitPullRequest,
    Screen: lazy(() => import('../requests/index.tsx')),
  },
];

export function useScreens() {
  const { teams } = useSession();
  return screens.filter(({ path }) => teams || path !== REQUESTS);
}

export function useScreenAt(location: string) {
  return useScreens().find(({ path }) => location === path || location.startsWith(`${path}/`));
}

/** The values of a release or a bundle are edited by Templates' forms, but are a page of Bundles. */
export function useTabAt(location: string) {
  const hasBundle = Boolean(new URLSearchParams(useSearch()).get('bundle'));
  const isReopened =
    /^\/templates\/releases\/[^/]/.test(location) ||
    (hasBundle && /^\/templates\/[^/]+\/?$/.test(location));
  return useScreenAt(isReopened ? '/bundles' : location);
}
