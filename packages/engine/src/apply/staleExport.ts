import { LAST_APPLIED_FIELD, pathId, type FieldChange } from '@fieldwork/fields';
import { valueAt, type JsonObject } from '@fieldwork/json';
import type { StepError } from '../events.ts';
import { withNotices, type Evaluation } from '../step.ts';
import type { ApplyContext } from './context.ts';
import type { Subject } from './subjects.ts';

/** A manifest may hold a number where the server gives text. */
function metadataOf(object: JsonObject, field: string): string | undefined {
  const value = valueAt(object, ['metadata', field]);
  return value && typeof value !== 'object' ? String(value) : undefined;
}

/**
 * Refuses to write an export over what has changed in its object since. The server keeps no old
 * versions, so a person's edit of the export cannot be told from a later change that it would revert.
 */
export function refuseStaleExport(
  { request }: ApplyContext,
  { source, target }: Subject,
  evaluation: Evaluation,
): Evaluation {
  const { outcome, effect } = evaluation;
  if (!effect?.live || outcome.action === 'conflict' || outcome.action === 'failed')
    return evaluation;
  if (!metadataOf(source.value, 'uid') && !metadataOf(source.value, 'creationTimestamp'))
    return evaluation;
  const { live } = effect;
  const matches = (field: string) => {
    const stated = metadataOf(source.value, field);
    return stated === undefined ? undefined : stated === metadataOf(live, field);
  };
  const isSameObject = matches('uid') ?? matches('creationTimestamp');
  const hasChanged = isSameObject && matches('resourceVersion') === false;
  if (!hasChanged && matches('uid') !== false) return evaluation;

  // Writes to a status subresource move the resourceVersion, and leave the generation.
  const hasSameSpec =
    isSameObject && target.resource.subresources.includes('status') && matches('generation');
  const taken = outcome.conflicts.filter(({ resolution }) => resolution === 'take');
  const chosen = new Set([LAST_APPLIED_FIELD, ...taken.map(({ path }) => path)].map(pathId));
  const isIntended = ({ path }: FieldChange) =>
    (hasSameSpec && path[0] === 'f:spec') ||
    path.some((_, depth) => chosen.has(pathId(path.slice(0, depth + 1))));
  if (!effect.unreadable && effect.changes.every(isIntended)) return evaluation;

  const location = source.locate(['metadata', hasChanged ? 'resourceVersion' : 'uid']);
  const warn = (code: string, message: string) =>
    withNotices(evaluation, [{ severity: 'warning', code, message, location }]);
  if (!hasChanged) {
    // Copying objects between clusters looks the same, so this cannot be refused.
    const message =
      'This is an export of another object of this name, from another cluster or from before this one was created. It overwrites this one.';
    return warn('export-of-namesake', message);
  }
  const changed = 'The object has changed since this export was made';
  if (request.forceConflicts) return warn('stale-export', `${changed}, and is overwritten.`);
  const message = `${changed}, and applying it may revert that change. Export it again. To overwrite it anyway, remove metadata.resourceVersion or force conflicts.`;
  const error: StepError = { code: 'stale-export', message, causes: [{ message, location }] };
  return { outcome: { ...outcome, action: 'failed', error } };
}
