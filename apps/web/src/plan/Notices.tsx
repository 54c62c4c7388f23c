import type { StepError } from '@fieldwork/api';
import type { Diagnostic, Location } from '@fieldwork/manifest';
import { Anchor, Button } from '@mantine/core';
import { use } from 'react';
import { Callout } from '../shell/index.ts';
import classes from './details.module.css';
import { EditorLinkContext } from './editorLink.ts';
import { Limited } from './Limited.tsx';
import { LongText } from './LongText.tsx';

const TONES = { error: 'bad', warning: 'warn', info: 'quiet' } as const;

export function LineLink({ location }: { location: Location | undefined }) {
  const editor = use(EditorLinkContext);
  if (!location || !editor) return null;
  return (
    <Anchor
      component="button"
      className={classes.lineLink}
      underline="always"
      onClick={() => editor.reveal(location)}
    >
      line {location.line}
    </Anchor>
  );
}

export function Notices({ notices }: { notices: readonly Diagnostic[] }) {
  const edit = use(EditorLinkContext)?.edit;
  return (
    <Limited items={notices} first={3}>
      {({ severity, message, location, fix }, index) => (
        <Callout
          key={index}
          tone={TONES[severity]}
          actions={
            fix &&
            edit && (
              <Button size="compact-xs" variant="default" onClick={() => edit(fix.edits)}>
                {fix.title}
              </Button>
            )
          }
        >
          <LongText text={message} /> <LineLink location={location} />
        </Callout>
      )}
    </Limited>
  );
}

export function StepFailure({ error: { message, causes, rule } }: { error: StepError }) {
  const words = (
    <div className={classes.message}>
      <LongText text={message} />
    </div>
  );
  if (rule) {
    const title = (
      <>
        Refused by the rule <code className={classes.field}>{rule}</code>
      </>
    );
    return (
      <Callout tone="bad" title={title}>
        {words}
      </Callout>
    );
  }
  if (causes.length === 0) return <Callout tone="bad">{words}</Callout>;
  return (
    <Callout tone="bad">
      <div className={classes.causes}>
        <Limited items={causes} first={10}>
          {(cause, index) => (
            <div key={index}>
              {cause.field && <code className={classes.field}>{cause.field}</code>}{' '}
              <LineLink location={cause.location} />
              <div className={classes.message}>
                <LongText text={cause.message} />
              </div>
            </div>
          )}
        </Limited>
        {causes.some((cause) => cause.message !== message) && (
          <details className={classes.fullMessage}>
            <summary>Full message</summary>
            {words}
          </details>
        )}
      </div>
    </Callout>
  );
}
