import type { Problem } from '@fieldwork/api';
import { Button } from '@mantine/core';
import { IconAlertCircle, IconLock } from '@tabler/icons-react';
import { Placeholder } from '../shell/index.ts';

export function Failure({ problem, onRetry }: { problem: Problem; onRetry: () => void }) {
  const retry = (
    <Button variant="default" size="xs" onClick={onRetry}>
      Try again
    </Button>
  );
  const icon = problem.status === 403 ? IconLock : IconAlertCircle;
  return (
    <Placeholder icon={icon} title={problem.title} actions={retry}>
      {problem.detail}
    </Placeholder>
  );
}
