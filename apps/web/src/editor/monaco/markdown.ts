/** Monaco's hovers take only Markdown. Escaped, no text can be a link, an image or HTML. */
export function escapeMarkdown(text: string): string {
  return text
    .replaceAll(/[!-/:-@[-`{-~]/g, String.raw`\$&`)
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
    .join('  \n');
}
