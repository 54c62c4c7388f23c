import type { Location, ManifestChange, TextEdit } from '@fieldwork/manifest';
import { wrap, type Remote } from 'comlink';
import type { Service } from './worker/service.ts';

let remote: Remote<Service> | undefined;

/** The worker that does all reading of YAML, so that the page never waits for it. */
export function analyser(): Remote<Service> {
  remote ??= wrap(new Worker(new URL('./worker/main.ts', import.meta.url), { type: 'module' }));
  return remote;
}

/** Edits that make these changes to the object at `location`, unless its layout rules that out. */
export function editObject(
  text: string,
  location: Location,
  changes: ManifestChange[],
): Promise<TextEdit[] | undefined> {
  return analyser().editObject(text, location, changes);
}

/** Runs one call at a time. Of those that arrive meanwhile, only the last is run. */
export function latestOnly<T>(work: (input: T) => Promise<void>): (input: T) => void {
  let waiting: { input: T } | undefined;
  let running = false;
  function next() {
    const job = waiting;
    waiting = undefined;
    running = job !== undefined;
    if (job) void work(job.input).finally(next);
  }
  return (input) => {
    waiting = { input };
    if (!running) next();
  };
}
