import { LIMITS } from '@fieldwork/manifest';
import { CloseButton } from '@mantine/core';
import { useState } from 'react';
import { problemOf } from '../api/client.ts';
import { Callout } from '../shell/index.ts';
import classes from './apply.module.css';
import type { PickedFile } from './files.ts';

async function readAll(files: PickedFile[]): Promise<string> {
  if (files.length === 0) throw new Error('There is no .yaml, .yml or .json file in there.');
  if (files.reduce((bytes, { file }) => bytes + file.size, 0) > LIMITS.bytes) {
    throw new Error(
      `That is over the size limit of ${LIMITS.bytes / 2 ** 20} MiB. Apply it in parts.`,
    );
  }
  const texts = await Promise.all(
    files.map(async ({ path, file }) => ({ path, text: await file.text() })),
  );
  // It brings the manifest reader, which the page otherwise needs only in its worker.
  const { joinFiles } = await import('./joinFiles.ts');
  return joinFiles(texts);
}

/** Opens files in place of the editor's text, or says why not and leaves the text alone. */
export function useFiles(setText: (text: string) => void) {
  const [failure, setFailure] = useState<string>();

  function open(files: PickedFile[] | Promise<PickedFile[]>) {
    setFailure(undefined);
    Promise.resolve(files)
      .then(readAll)
      .then(setText, (error: unknown) => setFailure(problemOf(error).detail));
  }

  const notice = failure && (
    <div className={classes.notice}>
      <Callout
        tone="bad"
        role="alert"
        title="Nothing was opened"
        actions={
          <CloseButton size="sm" aria-label="Dismiss" onClick={() => setFailure(undefined)} />
        }
      >
        {failure}
      </Callout>
    </div>
  );
  return { open, notice };
}
