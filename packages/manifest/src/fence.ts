import { error } from './finding.ts';
import { Source } from './source.ts';
import { fencesIn } from './split.ts';
import type { Diagnostic, SourceFile } from './types.ts';

const MESSAGE =
  'This line is a Markdown code fence, which is not YAML. Remove the fences, and any text outside them.';

/** Explains why a reader of plain YAML, such as Kustomize or Helm, refused a file that has fences. */
export function fenceFault(file: SourceFile): Diagnostic | undefined {
  const [fence] = fencesIn(file.text);
  if (!fence) return undefined;
  const span = { start: fence.index, end: fence.index + fence[0].length };
  return new Source(file).diagnostic(error('syntax', MESSAGE, span));
}
