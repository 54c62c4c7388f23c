import type { PluginPromptEvent, Problem } from '@fieldwork/api';
import { Code } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconBug, IconMapQuestion, IconServerOff, IconUsersMinus } from '@tabler/icons-react';
import { Component, Suspense, useState, type ReactNode } from 'react';
import { Route, useLocation } from 'wouter';
import { fieldwork, problemOf } from '../api/client.ts';
import { useWatch } from '../api/useWatch.ts';
import { useRequestedWorkspace, useSession, useWorkspaceHref } from '../session/index.ts';
import { Callout, Loading, Placeholder, PlainButton } from '../ui/index.ts';
import { Header } from './Header.tsx';
import { useScreenAt, useTabAt } from './screens.ts';
import classes from './shell.module.css';

function NotFound() {
  const href = useWorkspaceHref();
  const home = <PlainButton href={href('/')}>Go to Apply</PlainButton>;
  return (
    <Placeholder icon={IconMapQuestion} title="There is no such page" actions={home}>
      The link may be mistyped, or come from another version of Fieldwork.
    </Placeholder>
  );
}

function UnknownCluster({ name }: { name: string }) {
  return (
    <Placeholder icon={IconServerOff} title="There is no such cluster">
      This server has no cluster named <Code>{name}</Code>. Choose one at the top of the page.
    </Placeholder>
  );
}

/** Catches a screen that crashed, or whose code could not be loaded. */
class ScreenBoundary extends Component<{ children: ReactNode }, { problem?: Problem }> {
  override state: { problem?: Problem } = {};

  static getDerivedStateFromError(error: unknown) {
    return { problem: problemOf(error) };
  }

  override render() {
    if (!this.state.problem) return this.props.children;
    const reload = <PlainButton onClick={() => location.reload()}>Reload</PlainButton>;
    return (
      <Placeholder icon={IconBug} title="This page could not be shown" actions={reload}>
        {this.state.problem.detail}
      </Placeholder>
    );
  }
}

function NoTeam() {
  const { user } = useSession();
  const href = useWorkspaceHref();
  const browse = <PlainButton href={href('/ownership')}>Go to Ownership</PlainButton>;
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

/** What the cluster's credential plugin is asking, such as a device code, while requests wait. */
function PluginPrompt({ cluster }: { cluster: string }) {
  const [prompt, setPrompt] = useState<PluginPromptEvent['prompt']>();
  useWatch({
    open: (options) => fieldwork.followPluginPrompt({ cluster }, options),
    onEvent: (event) => setPrompt(event.prompt),
    // The page's other requests report a server that is gone.
    onEnd: () => setPrompt(undefined),
  });
  if (!prompt) return null;
  return (
    <section className={classes.pluginPrompt} aria-label="Cluster sign-in">
      <Callout tone="warn" role="alert" title={`Waiting for the sign-in to ${cluster}`}>
        Its credential plugin, <code>{prompt.command}</code>, printed this.{' '}
        {prompt.readsTerminal &&
          'If it wants an answer, type it in the terminal that runs Fieldwork. '}
        The page goes on by itself afterwards.
        <pre>{prompt.text}</pre>
      </Callout>
    </section>
  );
}

export function Layout({ isInert }: { isInert: boolean }) {
  const [location] = useLocation();
  const screen = useScreenAt(location);
  const tab = useTabAt(location);
  const { teams } = useSession();
  const { name, workspace } = useRequestedWorkspace();
  useDocumentTitle(`${tab?.title ?? 'Not found'} · ${name} · Fieldwork`);

  function content() {
    if (!screen) return <NotFound />;
    if (!workspace) return <UnknownCluster name={name} />;
    return (
      <ScreenBoundary key={screen.path}>
        <Suspense fallback={<Loading label="Loading…" />}>
          <Route path={screen.path} nest={screen.path !== '/'}>
            {screen.needsTeam && teams?.length === 0 ? <NoTeam /> : <screen.Screen />}
          </Route>
        </Suspense>
      </ScreenBoundary>
    );
  }

  return (
    <div className={classes.frame} inert={isInert}>
      <div>
        {/* First, so that its stream opens before the requests that will wait for the sign-in. */}
        {workspace?.cluster.mayPrompt && <PluginPrompt key={name} cluster={name} />}
        <Header />
      </div>
      <main className={classes.main}>{content()}</main>
    </div>
  );
}
