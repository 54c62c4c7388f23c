import type { JsonPath } from '@fieldwork/json';
import type { Blame, BlamedField } from './blame.ts';

export interface BlameLine {
  /** From 1. */
  number: number;
  text: string;
  /** The deepest field on the line, whose owners the gutter names. */
  field: BlamedField;
  /** The fields that begin here, outermost first: on `- name: a`, the item and its name. */
  starts: BlamedField[];
}

export interface BlameText {
  lines: BlameLine[];
  /** The first and last line number of each field. */
  spans: Map<BlamedField, { first: number; last: number }>;
}

/** Joins a blame to the lines of its `object`, as a YAML printer gives them. */
export function blameLines(
  { root }: Blame,
  printed: readonly { text: string; path: JsonPath }[],
): BlameText {
  const spans: BlameText['spans'] = new Map();
  const lines = printed.map(({ text, path }, index) => {
    const number = index + 1;
    const starts: BlamedField[] = [];
    let field = root;
    for (const step of path) {
      field = field.children.get(step) ?? field;
      const span = spans.get(field);
      if (span) {
        span.last = number;
      } else {
        spans.set(field, { first: number, last: number });
        starts.push(field);
      }
    }
    return { number, text, field, starts };
  });
  return { lines, spans };
}
