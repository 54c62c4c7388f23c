import { Button } from '@mantine/core';
import { IconUsersMinus } from '@tabler/icons-react';
import { Link } from 'wouter';
import { Placeholder, useSession, useTargetHref } from '../shell/index.ts';

export default function NoTeam() {
  const { user } = useSession();
  const href = useTargetHref();
  const browse = (
    <Button component={Link} href={href('/ownership')} variant="default" size="xs">
      Go to Ownership
    </Button>
  );
  return (
    <Placeholder icon={IconUsersMinus} title="You are in no team" actions={browse}>
      Every change is made for a team, and{' '}
      {user?.groups.length
        ? `none has any of your groups (${user.groups.join(', ')})`
        : 'your account has no groups'}
      . Ask to be added to a team’s group, then sign in again. Until then, you can look at whatever
      the cluster lets you read.
    </Placeholder>
  );
}
