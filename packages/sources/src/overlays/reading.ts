import { setImmediate as nextTurn } from 'node:timers/promises';
import type { SourceFile } from '@fieldwork/manifest';
import { readDocumentsAsync } from '@fieldwork/manifest/thread';
import { RenderError } from '../errors.ts';
import type { RunOptions } from '../run.ts';

export type ReadText = (file: SourceFile) => ReturnType<typeof readDocumentsAsync>;

/**
 * Reads the YAML texts of one upload, which may have thousands. Even a short one can need a thread,
 * so together they get no more time than Kustomize does.
 */
export function uploadReader({ signal, limits }: RunOptions): ReadText {
  const seconds = limits?.renderSeconds ?? Infinity;
  const deadline = performance.now() + seconds * 1000;
  return async (file) => {
    await nextTurn();
    signal?.throwIfAborted();
    if (performance.now() > deadline) {
      const message = `Reading the kustomizations took over ${seconds} s (limits.renderSeconds).`;
      throw new RenderError('limit-exceeded', message);
    }
    return readDocumentsAsync([file], signal);
  };
}
