import {
  IconFileDiff,
  IconHistory,
  IconPackage,
  IconTemplate,
  IconUsersGroup,
} from '@tabler/icons-react';
import { lazy } from 'react';

/** The tabs, in order. A screen with `nest` also gets every path below its own. */
export const screens = [
  {
    title: 'Apply',
    path: '/',
    nest: false,
    icon: IconFileDiff,
    Screen: lazy(() => import('../apply/ApplyScreen.tsx')),
  },
  {
    title: 'Ownership',
    path: '/ownership',
    nest: true,
    icon: IconUsersGroup,
    Screen: lazy(() => import('../ownership/index.tsx')),
  },
  {
    title: 'History',
    path: '/history',
    nest: true,
    icon: IconHistory,
    Screen: lazy(() => import('../history/index.tsx')),
  },
  {
    title: 'Bundles',
    path: '/bundles',
    nest: true,
    icon: IconPackage,
    Screen: lazy(() => import('../bundles/index.tsx')),
  },
  {
    title: 'Templates',
    path: '/templates',
    nest: true,
    icon: IconTemplate,
    Screen: lazy(() => import('../templates/index.tsx')),
  },
];

export function screenAt(location: string) {
  return screens.find(
    ({ path, nest }) => location === path || (nest && location.startsWith(`${path}/`)),
  );
}
