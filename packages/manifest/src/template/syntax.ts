export const IF = '$if';
export const UNLESS = '$unless';
export const EACH = '$each';
export const VALUE = '$value';
export const DIRECTIVES = [IF, UNLESS, EACH, VALUE];

export const EACH_KEY = 'each.key';
export const EACH_VALUE = 'each.value';

export const PARAMETER_NAME = /^[A-Za-z]\w*$/;

interface Placeholder {
  /** Empty when what follows `${` is not a name and a closing brace. */
  name: string;
  asText: boolean;
}

export type Part = string | Placeholder;

const OPENING = /(?<!\$)(\$+)\{(?:([A-Za-z][\w.]*)(\|text)?\})?/g;

/** Before a brace, `$$` is one literal `$`, and a `$` that is left over opens a placeholder. */
export function partsOf(text: string): Part[] {
  const parts: Part[] = [];
  let end = 0;
  for (const match of text.matchAll(OPENING)) {
    const [whole, dollars = '', name = '', filter] = match;
    parts.push(text.slice(end, match.index) + '$'.repeat(dollars.length >> 1));
    parts.push(dollars.length % 2 ? { name, asText: !!filter } : whole.slice(dollars.length));
    end = match.index + whole.length;
  }
  return [...parts, text.slice(end)].filter((part) => part !== '');
}

/** `$$if` is the literal key `$if`. */
export function keyParts(key: string): Part[] {
  return key.startsWith('$') && DIRECTIVES.includes(key.slice(1)) ? [key.slice(1)] : partsOf(key);
}

export const placeholdersIn = (parts: Part[]) => parts.filter((part) => typeof part !== 'string');

/** The name in a value that is nothing but one placeholder, and so keeps its type. */
export function wholeValueName([first, ...rest]: Part[]): string | undefined {
  return typeof first === 'object' && !first.asText && rest.length === 0 ? first.name : undefined;
}
