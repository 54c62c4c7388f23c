import type { JsonPath } from '@fieldwork/json';
import { Refusal, type Report } from './finding.ts';
import { createBudget, LIMITS, overLimit, type Budget } from './limits.ts';
import { findObjects, type FoundObject } from './objects.ts';
import { Source } from './source.ts';
import { splitFile, type Chunk } from './split.ts';
import { parseTree, type Node } from './tree.ts';
import type { Manifest, ManifestObject, SourceFile } from './types.ts';
import { markAt, plainScalarAt, toValue } from './values.ts';

export function readManifest(files: SourceFile[]): Manifest {
  const manifest: Manifest = { objects: [], diagnostics: [] };
  const budget = createBudget();
  for (const file of files) {
    const source = new Source(file);
    const report: Report = (finding) => manifest.diagnostics.push(source.diagnostic(finding));
    for (const piece of splitFile(file.text)) {
      try {
        if (piece.type === 'document')
          manifest.objects.push(...readDocument(source, piece.chunk, budget, report));
        else if (piece.finding) report(piece.finding);
        if (manifest.objects.length > LIMITS.objects) throw overLimit('objects', 0);
      } catch (thrown) {
        if (!(thrown instanceof Refusal)) throw thrown;
        report(thrown.finding);
      }
    }
  }
  return manifest;
}

function readDocument(
  source: Source,
  chunk: Chunk,
  budget: Budget,
  report: Report,
): ManifestObject[] {
  const root = parseTree(source.text, chunk, budget);
  const value = toValue(root);
  if (value === null) return [];
  return [...findObjects(root, value, report)].map((found) => place(found, source, root));
}

function place(
  { path: base, ...identity }: FoundObject,
  source: Source,
  root: Node,
): ManifestObject {
  return {
    ...identity,
    location: source.locate(markAt(root, base)),
    locate: (path: JsonPath) => source.locate(markAt(root, [...base, ...path])),
    scalarAt(path) {
      const node = plainScalarAt(root, [...base, ...path]);
      return (
        node && { text: node.text, location: source.locate({ start: node.body, end: node.end }) }
      );
    },
  };
}
