/** How consequences read to people. Like stepText.ts, it is shared by the page and the command. */
import type { ConsequenceEvent, ObjectEvent } from '@fieldwork/engine/events';
import { isListItem, resolvePath } from '@fieldwork/fields';
import type { JsonPath } from '@fieldwork/json';

/** The headings of a summary, gravest first. Each consequence counts under exactly one. */
const GROUPS = ['breaks', 'risk', 'restart', 'note', 'unchecked'] as const;
export type ConsequenceGroup = (typeof GROUPS)[number];

export function consequenceGroupOf({ code, level, pods }: ConsequenceEvent): ConsequenceGroup {
  if (code === 'not-checked') return 'unchecked';
  return level === 'note' && pods ? 'restart' : level;
}

export function gravestFirst(consequences: readonly ConsequenceEvent[]): ConsequenceEvent[] {
  const rank = (consequence: ConsequenceEvent) => GROUPS.indexOf(consequenceGroupOf(consequence));
  return consequences.toSorted((a, b) => rank(a) - rank(b));
}

export interface SummaryPart {
  group: ConsequenceGroup;
  /** `2 risks`, `6 Pods restart or stop`. */
  text: string;
  /** The steps that it is about. */
  ids: string[];
}

const WORDS: Record<ConsequenceGroup, [one: string, many: string]> = {
  breaks: ['breaks', 'break'],
  risk: ['risk', 'risks'],
  restart: ['Pod restarts or stops', 'Pods restart or stop'],
  note: ['note', 'notes'],
  unchecked: ['object not fully checked', 'objects not fully checked'],
};

/** The parts of a summary that have anything to count. Pods count at every level. */
export function summarise(consequences: readonly ConsequenceEvent[]): SummaryPart[] {
  return GROUPS.flatMap((group) => {
    const isOfPods = group === 'restart';
    const members = consequences.filter((each) =>
      isOfPods ? each.pods : consequenceGroupOf(each) === group,
    );
    const count = members.reduce((sum, { pods = 0 }) => sum + (isOfPods ? pods : 1), 0);
    if (count === 0) return [];
    // The first use of a locale takes as long as a small preview.
    const number = count < 1000 ? count : count.toLocaleString('en-US');
    const text = `${number} ${WORDS[group][count === 1 ? 0 : 1]}`;
    return { group, text, ids: [...new Set(members.map(({ id }) => id))] };
  });
}

/** A line of a diff, by the value that it prints on each side where it stands. */
export interface DiffLine {
  before?: JsonPath;
  after?: JsonPath;
  isChanged: boolean;
}

/**
 * The index of the line under which a consequence belongs: the end of the first change within its
 * field or, if nothing changes there, the field's first line. -1 if it is not among these lines.
 */
export function causeAmong(
  lines: readonly DiffLine[],
  { path }: Pick<ConsequenceEvent, 'path'>,
  diff: ObjectEvent['diff'],
): number {
  if (!path) return -1;
  const [before, after] = [resolvePath(diff?.before, path), resolvePath(diff?.after, path)];
  const isWithin = (place: JsonPath | undefined, field: JsonPath | undefined) =>
    !!place && !!field && field.every((step, depth) => place[depth] === step);
  const isInField = (line: DiffLine) =>
    isWithin(line.after, after) || isWithin(line.before, before);
  const first = lines.findIndex((line) => line.isChanged && isInField(line));
  if (first < 0) {
    // A list's item has no line of its own, and starts on that of its first member.
    const depth = path.length + (isListItem(path) ? 1 : 0);
    return lines.findIndex((line) => isInField(line) && (line.after?.length ?? 0) <= depth);
  }
  // A line's old and new forms can be apart, with other changed lines between them.
  const end = lines.findIndex((line, index) => index > first && !line.isChanged);
  return lines.slice(0, end < 0 ? undefined : end).findLastIndex(isInField);
}
