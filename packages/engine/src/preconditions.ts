import { setTimeout as sleep } from 'node:timers/promises';
import { objectAt, stringAt, type JsonObject } from '@fieldwork/json';
import { ApiError, type Patch } from '@fieldwork/kube';
import { StepFailure } from './describe/failure.ts';

/** How often an object may move between a read and the request that rests on it. */
export const MAX_ATTEMPTS = 8;

export const uidOf = (object: JsonObject | undefined) => stringAt(object, 'metadata', 'uid');
export const versionOf = (object: JsonObject | undefined) =>
  stringAt(object, 'metadata', 'resourceVersion');

/**
 * A body that the server accepts only while the object is exactly `live`. It ignores the
 * resourceVersion of a missing object, so one that no object has makes an apply create-only.
 */
export function pinned(body: JsonObject, live: JsonObject | undefined): JsonObject {
  const uid = uidOf(live);
  const pin = { ...(uid && { uid }), resourceVersion: versionOf(live) ?? '1' };
  return { ...body, metadata: { ...objectAt(body, 'metadata'), ...pin } };
}

/** `replace` gives a clean 409 when stale, where `test` gives an anonymous 422. */
export function pinnedPatch(patch: Patch, live: JsonObject | undefined): Patch {
  if (patch.type === 'merge') return { type: 'merge', body: pinned(patch.body, live) };
  const pin = { op: 'replace', path: '/metadata/resourceVersion', value: versionOf(live) ?? '1' };
  return { type: 'json', operations: [...patch.operations, pin] };
}

export function isFieldConflict(error: unknown): error is ApiError {
  return error instanceof ApiError && error.causes.some((c) => c.reason === 'FieldManagerConflict');
}

/** Whether a request was refused because the object is no longer the one that was read. */
export function hasMoved(error: unknown): boolean {
  if (!(error instanceof ApiError)) return false;
  if (error.status === 422) return error.causes.some(({ field }) => field === 'metadata.uid');
  return error.status === 409 && !isFieldConflict(error);
}

/** Jittered, so that two writers do not keep meeting. */
export async function pauseBefore(attempt: number): Promise<void> {
  if (attempt > 1) await sleep(Math.random() * 25 * attempt);
}

/** Repeats a read and the dry runs that rest on it until both saw the same object. */
export async function untilSteady<T>(look: (attempt: number) => Promise<T>): Promise<T> {
  for (let attempt = 0; ; attempt++) {
    await pauseBefore(attempt);
    try {
      return await look(attempt);
    } catch (error) {
      if (!hasMoved(error) || !(error instanceof Error)) throw error;
      if (attempt + 1 < MAX_ATTEMPTS) continue;
      const message = `The object changed during each of ${MAX_ATTEMPTS} dry runs: ${error.message}`;
      throw new StepFailure('unsteady', message);
    }
  }
}
