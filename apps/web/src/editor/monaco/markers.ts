import type { Problem } from '../mergeDiagnostics.ts';
import { monaco, toRange, type Model } from './monaco.ts';

const SEVERITIES = {
  error: monaco.MarkerSeverity.Error,
  warning: monaco.MarkerSeverity.Warning,
  info: monaco.MarkerSeverity.Info,
};

type Edits = { range: monaco.IRange; text: string }[];

/** Offers quick fixes for one model. They expire as soon as its text changes. */
export function registerFixes(
  model: Model,
  fixesOn: (lines: monaco.Range) => { title: string; edits: Edits }[],
): monaco.IDisposable {
  return monaco.languages.registerCodeActionProvider('yaml', {
    provideCodeActions(asked, { startLineNumber, endLineNumber }) {
      if (asked !== model) return undefined;
      const lastColumn = model.getLineMaxColumn(endLineNumber);
      const lines = new monaco.Range(startLineNumber, 1, endLineNumber, lastColumn);
      const [resource, versionId] = [model.uri, model.getVersionId()];
      const actions = fixesOn(lines).map(({ title, edits }) => ({
        title,
        kind: 'quickfix',
        edit: { edits: edits.map((textEdit) => ({ resource, versionId, textEdit })) },
      }));
      return { actions, dispose() {} };
    },
  });
}

export class Markers {
  readonly #model: Model;
  readonly #fixes: monaco.IDisposable;
  #shown = { version: 0, problems: [] as Problem[] };

  constructor(model: Model) {
    this.#model = model;
    this.#fixes = registerFixes(model, (lines) => {
      if (this.#shown.version !== model.getVersionId()) return [];
      return this.#shown.problems.flatMap(({ location, fix }) => {
        if (!fix || !lines.intersectRanges(toRange(location))) return [];
        const edits = fix.edits.map(({ range, text }) => ({ range: toRange(range), text }));
        return [{ title: fix.title, edits }];
      });
    });
  }

  show(problems: Problem[]): void {
    const model = this.#model;
    this.#shown = { version: model.getVersionId(), problems };
    const markers = problems.map(({ severity, message, location }) => {
      // A problem with a whole object underlines only its first line.
      const { startLineNumber, startColumn, endLineNumber, endColumn } = model.validateRange(
        toRange(location),
      );
      return {
        severity: SEVERITIES[severity],
        message,
        startLineNumber,
        startColumn,
        endLineNumber: startLineNumber,
        endColumn:
          endLineNumber === startLineNumber ? endColumn : model.getLineMaxColumn(startLineNumber),
      };
    });
    // Monaco draws only the first 500.
    markers.sort((a, b) => b.severity - a.severity);
    monaco.editor.setModelMarkers(model, 'fieldwork', markers);
  }

  dispose(): void {
    this.#fixes.dispose();
  }
}
