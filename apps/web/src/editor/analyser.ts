import type { Location, ManifestChange, TextEdit } from '@fieldwork/manifest';
import { wrap, type Remote } from 'comlink';
import type { Service } from './worker/service.ts';

let remote: Remote<Service> | undefined;
const unanswered = new Set<(reason: Error) => void>();

function start(): Remote<Service> {
  const worker = new Worker(new URL('./worker/analyser.worker.ts', import.meta.url), {
    type: 'module',
  });
  // A worker that did not load never answers. The next question tries a new one.
  worker.addEventListener('error', () => {
    worker.terminate();
    remote = undefined;
    for (const reject of unanswered) reject(new Error('The manifest reader did not load'));
    unanswered.clear();
  });
  return wrap<Service>(worker);
}

/** Asks the worker that does all reading of YAML, so that the page never waits for it. */
export function ask<T>(question: (analyser: Remote<Service>) => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    unanswered.add(reject);
    void question((remote ??= start()))
      .then(resolve, reject)
      .finally(() => unanswered.delete(reject));
  });
}

/** Edits that make these changes to the object at `location`, unless its layout rules that out. */
export function editObject(
  text: string,
  location: Location,
  changes: ManifestChange[],
): Promise<TextEdit[] | undefined> {
  return ask((worker) => worker.editObject(text, location, changes));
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
