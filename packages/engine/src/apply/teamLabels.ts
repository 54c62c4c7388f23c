import { teamOfManager } from '@fieldwork/api';
import { fieldPath, ownersOf, readManagedFields } from '@fieldwork/fields';
import { stringAt, withValue, type JsonObject } from '@fieldwork/json';
import type { ApplyContext } from './context.ts';
import type { Subject } from './subjects.ts';

/**
 * The object with its team's labels, whatever the manifest says. One that another team has set is
 * left to it, or every change to that team's object would relabel it too.
 */
export function withTeamLabels(
  { team }: ApplyContext,
  subject: Subject,
  live: JsonObject | undefined,
): Subject {
  if (!team) return subject;
  const entries = readManagedFields(live);
  const isAnothers = (key: string, value: string) =>
    stringAt(live, 'metadata', 'labels', key) !== value &&
    ownersOf(entries, fieldPath('metadata', 'labels', key)).some(
      ({ manager }) => (teamOfManager(manager) ?? team.name) !== team.name,
    );
  const body = Object.entries(team.labels)
    .filter(([key, value]) => !isAnothers(key, value))
    .reduce(
      (object, [key, value]) => withValue(object, ['metadata', 'labels', key], value),
      subject.body,
    );
  return { ...subject, body };
}
