import type { Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Tone } from './Callout.tsx';
import classes from './page.module.css';

interface Props {
  href: string;
  icon: Icon;
  tone?: Tone;
  title: string;
  caption: ReactNode;
  end: ReactNode;
  /** Between the text and the end. */
  children: ReactNode;
}

/** A row of a list, all of which is one link. */
export function LinkRow({ href, icon: Icon, tone, title, caption, end, children }: Props) {
  return (
    <article className={classes.row} aria-label={title}>
      <Icon size={16} data-tone={tone} aria-hidden />
      <div className={classes.rowText}>
        <Link href={href}>{title}</Link>
        <small>{caption}</small>
      </div>
      {children}
      <div className={classes.rowEnd}>{end}</div>
    </article>
  );
}
