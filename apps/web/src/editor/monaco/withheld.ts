import { KEEP_LIVE, WITHHELD } from '@fieldwork/manifest';
import classes from '../editor.module.css';
import { monaco, type Editor, type Model } from './monaco.ts';

const RESCAN_MS = 150;

const STYLES = [
  {
    text: WITHHELD,
    className: classes['withheld'],
    aside: 'type the value, or keep the cluster’s',
  },
  { text: KEEP_LIVE, className: classes['kept'], aside: 'keeps the cluster’s value' },
];

/** Marks the placeholders that stand for Secret values. */
export class WithheldValues {
  readonly #model: Model;
  readonly #subscription: monaco.IDisposable;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(editor: Editor, model: Model) {
    this.#model = model;
    const decorations = editor.createDecorationsCollection();
    const scan = () => decorations.set(STYLES.flatMap((style) => this.#decorate(style)));
    scan();
    this.#subscription = model.onDidChangeContent(() => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(scan, RESCAN_MS);
    });
  }

  #find(text: string): monaco.Range[] {
    const matches = this.#model.findMatches(text, false, false, true, null, false, Infinity);
    return matches.map(({ range }) => range).filter((range) => !this.#isInComment(range));
  }

  /** A comment beside a Secret is withheld too, but needs no decision. */
  #isInComment({ startLineNumber, startColumn }: monaco.Range): boolean {
    const before = this.#model.getLineContent(startLineNumber).slice(0, startColumn - 1);
    return /(^|\s)#[^"']*$/.test(before);
  }

  #decorate({ text, className, aside }: (typeof STYLES)[number]) {
    const stickiness = monaco.editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges;
    return this.#find(text).flatMap((range): monaco.editor.IModelDeltaDecoration[] => {
      const end = this.#model.getLineMaxColumn(range.endLineNumber);
      const after = {
        content: aside,
        inlineClassName: classes['aside'],
        inlineClassNameAffectsLetterSpacing: true,
        cursorStops: monaco.editor.InjectedTextCursorStops.None,
      };
      return [
        { range, options: { inlineClassName: className, stickiness } },
        {
          range: range.setEndPosition(range.endLineNumber, end).collapseToEnd(),
          options: { after, showIfCollapsed: true },
        },
      ];
    });
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#subscription.dispose();
  }
}
