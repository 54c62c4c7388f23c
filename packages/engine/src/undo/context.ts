import {
  fieldValue,
  formatPath,
  maskPair,
  ownersWithin,
  readManagedFields,
  type FieldPath,
} from '@fieldwork/fields';
import type { JsonObject } from '@fieldwork/json';
import type { ObjectAddress } from '@fieldwork/kube';
import type { Diagnostic } from '@fieldwork/manifest';
import type { Deleter } from '../deletion/evaluate.ts';
import { ifSmall, named } from '../describe/changes.ts';
import { StepFailure } from '../describe/failure.ts';
import { NOTICE, type Conflict, type Resolution } from '../events.ts';
import type { PastStep } from './pastRun.ts';

/** What undoing one step works with. */
export interface UndoContext extends Deleter {
  past: PastStep;
  target: ObjectAddress;
}

export const notRestored = (message: string): Diagnostic => ({
  severity: 'warning',
  code: NOTICE.notRestored,
  message,
});

export const deferred = (needs: string[]): Diagnostic => ({
  severity: 'info',
  code: NOTICE.deferred,
  message: `It will be dry-run just before it is written, because ${needs.join(' and ')} must come back first.`,
});

/** Fields that were edited since the run, with the person's choice for each. */
export function laterEditConflicts(
  { choices, past }: UndoContext,
  paths: FieldPath[],
  live: JsonObject,
): Conflict[] {
  if (paths.length === 0) return [];
  const [shownLive, shownBefore] = maskPair(live, past.before);
  const entries = readManagedFields(live);
  const options: Resolution[] = ['leave', 'take'];
  return paths.map((path) => {
    const resolution = choices.resolve(past.id, path, paths);
    if (resolution === 'share') {
      const message = `Cannot share ${formatPath(path)}: an undo either takes a later edit back or leaves it.`;
      throw new StepFailure('invalid-choice', message);
    }
    const [mine, current] = [fieldValue(shownBefore, path), fieldValue(shownLive, path)];
    return {
      ...named(path),
      owners: ownersWithin(entries, path),
      mine: ifSmall(mine),
      live: ifSmall(current),
      atomic: [mine, current].every((value) => typeof value === 'object' && value !== null),
      options,
      resolution,
    };
  });
}
