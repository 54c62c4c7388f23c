/**
 * Reading that lets a server answer other requests meanwhile. Most texts are read in slices of time,
 * between documents. The parser cannot pause within one, so a long document is left to a thread.
 */
import { runInSlices, type Work } from '@fieldwork/json';
import { documentsOf } from '../documents.ts';
import { TooLongForSlice } from '../limits.ts';
import { readFiles, type ReadOptions } from '../read.ts';
import type { Manifest, SourceFile } from '../types.ts';
import { withholding } from '../withhold.ts';
import type { Job } from './messages.ts';
import type { Reading } from './outside.ts';

/** A known document shows the text to be an edit, which starts requests. A pause lets them leave. */
const FIRST_SLICE_OF_EDIT_MS = 1;

/** Begins in slices, and starts again in the thread as soon as a step turns out to be too long. */
async function read<Result>(
  work: Work<Result>,
  job: Job,
  resultOf: (reading: Reading) => Result,
  signal?: AbortSignal,
  firstSliceMs?: number,
): Promise<Result> {
  try {
    return await runInSlices(work, signal, firstSliceMs);
  } catch (error) {
    if (!(error instanceof TooLongForSlice)) throw error;
    const { readInThread } = await import('./outside.ts');
    return resultOf(await readInThread(job, signal));
  }
}

/** As `readManifest`. */
export function readManifestAsync(
  files: readonly SourceFile[],
  signal?: AbortSignal,
  { forPrune, withhold, known }: Pick<ReadOptions, 'forPrune' | 'withhold' | 'known'> = {},
): Promise<Manifest> {
  return read(
    readFiles(files, { forPrune, withhold, known, isSliced: true }),
    { read: 'manifest', files, forPrune, withhold },
    ({ objects, diagnostics, withheld }) => ({
      objects,
      diagnostics,
      ...(withheld && { withheld }),
    }),
    signal,
    known && FIRST_SLICE_OF_EDIT_MS,
  );
}

/** As `readDocuments`, for each of the files. However many are long, they share one thread. */
export function readDocumentsAsync(files: readonly SourceFile[], signal?: AbortSignal) {
  function* readingAll() {
    const readings = [];
    for (const file of files) {
      readings.push(yield* documentsOf(file, { isSliced: true }));
      yield;
    }
    return {
      documents: readings.flatMap(({ documents }) => documents),
      diagnostics: readings.flatMap(({ diagnostics }) => diagnostics),
    };
  }
  return read(
    readingAll(),
    { read: 'documents', files },
    ({ documents, diagnostics }) => ({ documents, diagnostics }),
    signal,
  );
}

/** As `withholdSecrets`. */
export function withholdSecretsAsync(text: string): Promise<string | undefined> {
  return read(
    withholding(text, true),
    { read: 'withheld', files: [{ text }] },
    ({ withheld }) => withheld?.[0]?.text,
  );
}
