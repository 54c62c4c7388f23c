import { IconFileDiff, IconUsersGroup } from '@tabler/icons-react';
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
];

export function screenAt(location: string) {
  return screens.find(
    ({ path, nest }) => location === path || (nest && location.startsWith(`${path}/`)),
  );
}
