import { monaco } from './monaco.ts';

/** Monaco takes only hex colours, so these repeat the page's. Text keeps AA contrast. */
const PALETTES = {
  light: {
    base: 'vs',
    page: '#ffffff',
    surface: '#f6f8fa',
    border: '#dfe3e8',
    text: '#1c2128',
    quiet: '#59626f',
    key: '#364fc7',
    literal: '#953800',
    selection: '#d3dcff',
    selected: '#eef2ff',
    error: '#cf222e',
    warning: '#b07400',
  },
  dark: {
    base: 'vs-dark',
    page: '#16191f',
    surface: '#1f232b',
    border: '#363c48',
    text: '#dfe3ea',
    quiet: '#9ba4b4',
    key: '#91a7ff',
    literal: '#ffb77c',
    selection: '#2f3b6b',
    selected: '#2a3354',
    error: '#ff7b72',
    warning: '#eac054',
  },
} as const;

for (const [scheme, palette] of Object.entries(PALETTES)) {
  const paint = (foreground: string, ...tokens: string[]) =>
    tokens.map((token) => ({ token, foreground }));
  monaco.editor.defineTheme(`fieldwork-${scheme}`, {
    base: palette.base,
    inherit: false,
    // Numbers and booleans stand out from text, since taking one for the other is YAML's trap.
    rules: [
      ...paint(palette.text, '', 'string', 'number.date'),
      ...paint(palette.key, 'type'),
      ...paint(palette.literal, 'number', 'keyword', 'namespace', 'tag'),
      ...paint(palette.quiet, 'comment', 'operators', 'delimiter', 'meta'),
    ],
    colors: {
      focusBorder: palette.key,
      'editor.background': palette.page,
      'editor.foreground': palette.text,
      'editor.lineHighlightBackground': palette.surface,
      'editor.selectionBackground': palette.selection,
      'editor.inactiveSelectionBackground': palette.selected,
      'editorLineNumber.foreground': palette.quiet,
      'editorLineNumber.activeForeground': palette.text,
      'editorLineNumber.dimmedForeground': palette.quiet,
      'editorIndentGuide.background1': `${palette.border}80`,
      'editorIndentGuide.activeBackground1': palette.border,
      ...Object.fromEntries(
        [1, 2, 3].map((depth) => [`editorBracketHighlight.foreground${depth}`, palette.quiet]),
      ),
      'editorError.foreground': palette.error,
      'editorWarning.foreground': palette.warning,
      'editorWidget.background': palette.surface,
      'editorWidget.border': palette.border,
      'editorHoverWidget.border': palette.border,
      'editorSuggestWidget.selectedForeground': palette.text,
      'list.activeSelectionBackground': palette.selected,
      'list.activeSelectionForeground': palette.text,
      'list.highlightForeground': palette.key,
      'list.focusHighlightForeground': palette.key,
      'quickInputList.focusBackground': palette.selected,
      'quickInputList.focusForeground': palette.text,
      'list.hoverBackground': palette.selected,
      'menu.background': palette.surface,
      'menu.foreground': palette.text,
      'menu.selectionBackground': palette.selected,
      'menu.selectionForeground': palette.text,
      'scrollbarSlider.background': `${palette.quiet}40`,
      'scrollbar.shadow': palette.border,
      'textLink.foreground': palette.key,
    },
  });
}

export function setColorScheme(scheme: keyof typeof PALETTES): void {
  monaco.editor.setTheme(`fieldwork-${scheme}`);
}

// Monaco measures characters once, perhaps before the page's font has arrived.
document.fonts.addEventListener('loadingdone', () => monaco.editor.remeasureFonts());
