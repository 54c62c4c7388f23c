import {
  ACTIONS,
  stateOf,
  type ObjectEvent,
  type OwnedField,
  type StepState,
  type StreamEvent,
} from '@fieldwork/api';
import { stringifyJson, type Json } from '@fieldwork/json';
import type { Style } from '../terminal.ts';

/** Shows the events of a plan or a run as they come. */
export interface Reporter<Event = StreamEvent> {
  (event: Event): void;
  /** Shows what it has held back, when the stream breaks off. */
  flush?: () => void;
}

const LONGEST_VALUE = 60;

export const ACTION_STYLES: Record<StepState, Style | undefined> = {
  created: 'green',
  configured: 'yellow',
  unchanged: undefined,
  replaced: 'magenta',
  deleted: 'magenta',
  conflict: 'red',
  failed: 'red',
  skipped: 'dim',
  stale: 'red',
  unconfirmed: 'yellow',
};

export type Counts = Partial<Record<StepState | 'hook', number>>;

/** A hook that runs is counted apart from the objects that are created to stay. */
export function addToCounts(counts: Counts, step: ObjectEvent): void {
  const key = step.hook && step.action === 'created' ? 'hook' : stateOf(step);
  counts[key] = (counts[key] ?? 0) + 1;
}

export function countsOf(counts: Counts): string {
  const states = [...ACTIONS, 'unconfirmed' as const];
  const present = states.filter((action) => counts[action]);
  const hooks = counts.hook ? [`${counts.hook} hook${counts.hook > 1 ? 's' : ''}`] : [];
  return [...present.map((action) => `${counts[action]} ${action}`), ...hooks].join(', ');
}

export function managersOf(owners: OwnedField['owners']): string {
  const names = owners.map(({ manager, subresource }) =>
    subresource ? `${manager} (${subresource})` : manager,
  );
  return [...new Set(names)].join(', ') || 'nobody';
}

export function valueOf(value: Json | undefined): string {
  return value === undefined ? 'unset' : shortened(stringifyJson(value), LONGEST_VALUE);
}

/** For flags that we suggest: a path can hold brackets, quotes and anything else. */
export function shellWord(text: string): string {
  return /^[\w./=-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** The start of a text, cut between characters as people see them. */
export function shortened(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, new Intl.Segmenter().segment(text).containing(length)?.index)}…`;
}

export const toSeconds = (time: string) => time.replace(/\.\d+/, '');
