import { error, insertion, warning, type Finding, type Span } from './finding.ts';
import { lineBreakOf, lineEnd, nextLineStart, skipBlank } from './source.ts';

export interface Chunk extends Span {
  /** Read by JSON's rules, which differ from YAML's for some characters. */
  json: boolean;
}

export type Piece =
  | { type: 'document'; chunk: Chunk }
  | { type: 'skipped'; span: Span; finding?: Finding };

const LINE_START = /(?<=^|[\r\n]|^\uFEFF)/.source;
const FENCE = /(?:`{3,}|~{3,})[ \t]*([\w-]*)[^\r\n]*/.source;
const MANIFEST_LANGUAGE = /^(?:ya?ml|json|k8s|kubernetes|)$/i;
const OBJECT_KEY = /\b(?:apiVersion|kind)["']?[ \t]*:/;
const MARKER = /(?<=^|[\r\n])\uFEFF?(?:---|\.\.\.(?=\s|$))/g;

/** Cuts a file into documents as kubectl does: by lines, before any YAML is parsed. */
export function* splitFile(text: string): Generator<Piece> {
  const regions = fencedRegions(text);
  const [, second] = regions;
  const hasOnlyClosingFence =
    regions.length === 2 && second?.language === '' && text.slice(second.start).trim() === '';
  // If there are objects outside the fences, the fences are left over from copying, so all is read.
  const readAll =
    regions.length === 1 ||
    hasOnlyClosingFence ||
    regions.some(
      (region) =>
        region.language === undefined &&
        /^[-{" \t]*(?:apiVersion|kind)"?:/m.test(text.slice(region.start, region.end)),
    );
  for (const { language, ...span } of regions) {
    if (language === undefined ? readAll : MANIFEST_LANGUAGE.test(language)) {
      yield* splitStream(text, span);
    } else if (text.slice(span.start, span.end).trim() !== '') {
      const message = 'This text is outside the YAML and JSON code fences, so it is not read.';
      const start = span.start + text.slice(span.start, span.end).search(/\S/);
      const firstLine = { start, end: lineEnd(text, start) };
      const mayHideObjects = OBJECT_KEY.test(text.slice(span.start, span.end));
      const finding = { ...warning('ignored-text', message, firstLine), mayHideObjects };
      yield { type: 'skipped', span, finding };
    }
  }
}

/** Markdown's fence lines, each with its language as the first group. */
export function fencesIn(text: string): Iterable<RegExpExecArray> {
  if (!text.includes('```') && !text.includes('~~~')) return [];
  // An indented fence is part of a block of text, unless the whole file is indented like that.
  const indent = /^\s*?( *)```/.exec(text.slice(0, 200))?.[1] ?? '';
  return text.matchAll(new RegExp(LINE_START + indent + FENCE, 'g'));
}

/** The text between fence lines; `language` is set inside a fence. */
function fencedRegions(text: string): (Span & { language?: string })[] {
  const regions = [];
  let start = text.startsWith('\uFEFF') ? 1 : 0;
  let language: string | undefined;
  for (const fence of fencesIn(text)) {
    if (fence.index > start) regions.push({ start, end: fence.index, language });
    language = language === undefined ? fence[1] : undefined;
    start = nextLineStart(text, fence.index);
  }
  return [...regions, { start, end: text.length, language }];
}

function* splitStream(text: string, { start, end }: Span): Generator<Piece> {
  for (let json = leadingJson(text, start, end); json; json = leadingJson(text, start, end)) {
    yield { type: 'document', chunk: { ...json, json: true } };
    start = json.end;
  }
  const base = start;
  let ended = false;
  for (const marker of text.slice(base, end).matchAll(MARKER)) {
    const markerStart = base + marker.index;
    yield* between(text, { start, end: markerStart }, ended);
    start = markerStart + marker[0].length;
    ended = marker[0].endsWith('.');
    const rest = { start, end: lineEnd(text, start) };
    if (ended || /^\s*(?:#|$)/.test(text.slice(start, rest.end))) {
      // Joined files bring their byte order marks along.
      const next = nextLineStart(text, rest.end);
      if (ended || text[next] !== '\uFEFF') continue;
      yield* between(text, rest, false);
      start = next + 1;
      continue;
    }
    const message =
      'A line that starts with --- separates documents, and only a comment may follow on it. Move the rest to the next line, or remove it.';
    const finding = error('invalid-separator', message, { start: markerStart, end: rest.end });
    yield { type: 'skipped', span: rest, finding };
    start = rest.end;
  }
  yield* between(text, { start, end }, ended);
}

function* between(text: string, span: Span, afterEndMarker: boolean): Generator<Piece> {
  const start = skipBlank(text, span.start);
  if (start >= span.end) {
    if (text.slice(span.start, span.end).includes('#')) yield { type: 'skipped', span };
  } else if (afterEndMarker) {
    const message = 'kubectl ignores everything between a ... line and the next --- line.';
    const splices = [insertion(span.start, `${lineBreakOf(text)}---`)];
    const fix = { title: 'Start a new document', splices };
    const firstLine = { start, end: lineEnd(text, start) };
    const finding = { ...warning('ignored-text', message, firstLine, fix), mayHideObjects: true };
    yield { type: 'skipped', span, finding };
  } else {
    yield { type: 'document', chunk: { ...span, json: false } };
  }
}

/** The JSON object that the text goes on with, if it does. kubectl reads the rest as YAML. */
function leadingJson(text: string, start: number, limit: number): Span | undefined {
  while (start < limit && ' \t\r\n'.includes(text.charAt(start))) start++;
  if (text[start] !== '{') return undefined;
  let [end, depth, quoted] = [start, 0, false];
  do {
    const character = text[end++];
    if (character === '\\') end++;
    else if (character === '"') quoted = !quoted;
    else if (!quoted && character === '{') depth++;
    else if (!quoted && character === '}') depth--;
  } while (depth > 0 && end < limit);
  try {
    JSON.parse(text.slice(start, end));
    return { start, end };
  } catch {
    return undefined;
  }
}
