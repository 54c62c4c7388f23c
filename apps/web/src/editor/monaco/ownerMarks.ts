import { describeManager } from '@fieldwork/fields';
import { managerColor } from '../../managers/managerColor.ts';
import classes from '../editor.module.css';
import type { OwnerMark } from '../types.ts';
import { escapeMarkdown } from './markdown.ts';
import { monaco, type Editor, type Model } from './monaco.ts';

/** A bar in the gutter, and the managers' names at the end of the line. */
export class OwnerMarks {
  readonly #model: Model;
  readonly #decorations: monaco.editor.IEditorDecorationsCollection;
  readonly #sheet = document.head.appendChild(document.createElement('style'));
  readonly #classes = new Map<string, string>();

  constructor(editor: Editor, model: Model) {
    this.#model = model;
    this.#decorations = editor.createDecorationsCollection();
  }

  show(marks: OwnerMark[]): void {
    const inText = marks.filter(({ line }) => line <= this.#model.getLineCount());
    this.#decorations.set(inText.flatMap((mark) => this.#decorate(mark)));
  }

  #decorate({ line, managers }: OwnerMark): monaco.editor.IModelDeltaDecoration[] {
    const end = this.#model.getLineMaxColumn(line);
    return managers.map((manager, index) => {
      const color = this.#classFor(manager);
      const name = manager || '(no name)';
      const { explanation } = describeManager({ manager });
      return {
        range: new monaco.Range(line, end, line, end),
        options: {
          showIfCollapsed: true,
          linesDecorationsClassName: index === 0 ? `${classes['ownerBar']} ${color}` : undefined,
          hoverMessage: { value: escapeMarkdown(`Owned by ${name}. ${explanation}`) },
          after: {
            // Monaco splits injected text at its spaces, and styles each piece.
            content: name.replaceAll(/\s/g, '\u00a0'),
            inlineClassName: `${classes['ownerName']} ${color}`,
            inlineClassNameAffectsLetterSpacing: true,
            cursorStops: monaco.editor.InjectedTextCursorStops.None,
          },
        },
      };
    });
  }

  #classFor(manager: string): string {
    const color = managerColor(manager);
    const known = this.#classes.get(color);
    if (known) return known;
    const name = `manager-${color.replaceAll(/\W+/g, '-')}`;
    this.#classes.set(color, name);
    this.#sheet.append(`.${name} { --manager: ${color}; }`);
    return name;
  }

  dispose(): void {
    this.#sheet.remove();
  }
}
