import { workerData } from 'node:worker_threads';
import { runToEnd } from '@fieldwork/json';
import { documentTrees } from '../documents.ts';
import { positionsOf } from '../positions.ts';
import { readFiles } from '../read.ts';
import { Source } from '../source.ts';
import type { Node } from '../tree.ts';
import type { SourceFile } from '../types.ts';
import { markAt, nodeAt } from '../values.ts';
import { withholdSecrets } from '../withhold.ts';
import type { Job, Part, ThreadData } from './messages.ts';

const filePart = (index: number, file: SourceFile): Part => ({
  type: 'file',
  index,
  lineStarts: Int32Array.from(new Source(file).lineStarts),
});

const positionsText = (text: string, node: Node, mark = node) =>
  JSON.stringify(positionsOf(text, node, mark));

function* manifestParts({
  files,
  ...options
}: Extract<Job, { read: 'manifest' }>): Generator<Part> {
  const parts: Part[] = [];
  let last: Source | undefined;
  const { objects, diagnostics, withheld } = runToEnd(
    readFiles(files, {
      ...options,
      onObject({ path, ...object }, root, source) {
        if (source !== last) parts.push(filePart(files.indexOf(source.file), source.file));
        last = source;
        const node = nodeAt(root, path) ?? root;
        const positions = positionsText(source.text, node, markAt(root, path));
        parts.push({ type: 'object', object, start: node.start, end: node.end, positions });
      },
    }),
  );
  // Past a limit, the objects that were met until then do not count.
  if (objects.length > 0) yield* parts;
  for (const diagnostic of diagnostics) yield { type: 'diagnostic', diagnostic };
  if (withheld) yield { type: 'withheld', files: withheld };
}

function* documentParts(files: readonly SourceFile[]): Generator<Part> {
  for (const [index, file] of files.entries()) {
    const { documents, diagnostics } = runToEnd(documentTrees(new Source(file)));
    yield filePart(index, file);
    for (const { value, root } of documents)
      yield { type: 'document', value, positions: positionsText(file.text, root) };
    for (const diagnostic of diagnostics) yield { type: 'diagnostic', diagnostic };
  }
}

function withheldParts(file: SourceFile): Part[] {
  const text = withholdSecrets(file.text);
  return text === undefined ? [] : [{ type: 'withheld', files: [{ text }] }];
}

function partsOf(job: Job): Iterable<Part> {
  if (job.read === 'manifest') return manifestParts(job);
  return job.read === 'documents' ? documentParts(job.files) : withheldParts(job.files[0]);
}

/** Does the job that this thread was started for. */
export function readInThisThread(): void {
  const { job, results } = workerData as ThreadData;
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- It is not a window.
  const send = (part: Part) => results.postMessage(part);
  for (const part of partsOf(job)) send(part);
  send({ type: 'end' });
  // This ends the thread alone. A module that NODE_OPTIONS preloads could keep it alive.
  process.exit();
}
