import type { Problem } from '@fieldwork/api';
import { Button, Code } from '@mantine/core';
import {
  IconBug,
  IconLock,
  IconMapQuestion,
  IconPlugConnectedX,
  IconServerOff,
} from '@tabler/icons-react';
import { Component, type ReactNode } from 'react';
import { Link } from 'wouter';
import { problemOf } from '../api/client.ts';
import { Placeholder } from './Placeholder.tsx';
import { useTargetHref } from './target.ts';

export function NoSession({ problem, onRetry }: { problem: Problem; onRetry: () => void }) {
  const retry = (
    <Button variant="default" size="xs" onClick={onRetry}>
      Try again
    </Button>
  );
  return (
    <main style={{ height: '100%' }}>
      {problem.status === 401 ? (
        <Placeholder icon={IconLock} title="You are signed out" actions={retry}>
          Open the link that <Code>fieldwork serve</Code> printed when it started. It carries the
          token that signs this browser in.
        </Placeholder>
      ) : (
        <Placeholder icon={IconPlugConnectedX} title={problem.title} actions={retry}>
          {problem.detail}
        </Placeholder>
      )}
    </main>
  );
}

export function NotFound() {
  const href = useTargetHref();
  const home = (
    <Button component={Link} href={href('/')} variant="default" size="xs">
      Go to Apply
    </Button>
  );
  return (
    <Placeholder icon={IconMapQuestion} title="There is no such page" actions={home}>
      The link may be mistyped, or come from another version of Fieldwork.
    </Placeholder>
  );
}

export function UnknownCluster({ name }: { name: string }) {
  return (
    <Placeholder icon={IconServerOff} title="There is no such cluster">
      This server has no cluster named <Code>{name}</Code>. Choose one at the top of the page.
    </Placeholder>
  );
}

/** Catches a screen that crashed, or whose code could not be loaded. */
export class ScreenBoundary extends Component<{ children: ReactNode }, { problem?: Problem }> {
  override state: { problem?: Problem } = {};

  static getDerivedStateFromError(error: unknown) {
    return { problem: problemOf(error) };
  }

  override render() {
    if (!this.state.problem) return this.props.children;
    const reload = (
      <Button variant="default" size="xs" onClick={() => location.reload()}>
        Reload
      </Button>
    );
    return (
      <Placeholder icon={IconBug} title="This page could not be shown" actions={reload}>
        {this.state.problem.detail}
      </Placeholder>
    );
  }
}
