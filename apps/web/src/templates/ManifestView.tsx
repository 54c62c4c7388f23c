import type { JsonObject } from '@fieldwork/json';
import { WITHHELD, withholdObject } from '@fieldwork/manifest';
import { printObjects } from '@fieldwork/manifest/template';
import { useMemo, type ReactNode } from 'react';
import classes from './templates.module.css';

const KEY = /^([ -]*)([\w./-]+)(:(?: .*)?)$/;

function Line({ text }: { text: string }) {
  const [, indent, key, rest] = KEY.exec(text) ?? [];
  return (
    <div data-separator={text === '---' || undefined}>
      {indent}
      {key && <span>{key}</span>}
      {rest ?? (text || '\n')}
    </div>
  );
}

interface Props {
  objects: JsonObject[] | undefined;
  /** Shown while there are no objects. */
  placeholder: ReactNode;
}

/** What the plan is made from, without the Secrets' values. */
export function ManifestView({ objects, placeholder }: Props) {
  const text = useMemo(() => objects && printObjects(objects.map(withholdObject)), [objects]);
  return (
    <section className={classes.manifest} aria-label="Manifest">
      <header>
        <h2>Manifest</h2>
        {text?.includes(WITHHELD) && <small>Secret values are hidden here</small>}
      </header>
      {text ? (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It scrolls by keyboard.
        <div className={classes.lines} tabIndex={0}>
          {text
            .slice(0, -1)
            .split('\n')
            .map((line, index) => (
              <Line key={index} text={line} />
            ))}
        </div>
      ) : (
        <div>{placeholder}</div>
      )}
    </section>
  );
}
