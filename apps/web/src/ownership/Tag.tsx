import type { ReactNode } from 'react';
import type { Tone } from '../shell/index.ts';
import classes from './ownership.module.css';

export function Tag({ tone = 'quiet', children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className={classes.tag} data-tone={tone}>
      {children}
    </span>
  );
}
