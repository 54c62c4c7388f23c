import {
  CHOMPING_MODE,
  COLLECTION_STYLE,
  EVENT_ID,
  getScalarValue,
  SCALAR_STYLE,
  type AliasEvent,
  type Event,
  type MappingEvent,
  type ScalarEvent,
  type SequenceEvent,
} from 'js-yaml';
import { documentEvents } from './events.ts';
import { Refusal, type Span } from './finding.ts';
import { checkSlice, LIMITS, overLimit, type Budget } from './limits.ts';
import { skipBlank } from './source.ts';
import type { Chunk } from './split.ts';

/** The span covers the node's anchor, tag and quotes. */
interface BaseNode extends Span {
  /** Where it starts without its anchor and tag. */
  body: number;
  tag: string | undefined;
  anchor: string | undefined;
  aliased: boolean;
}

export interface ScalarNode extends BaseNode {
  type: 'scalar';
  style: 'plain' | 'quoted' | 'block';
  text: string;
}

export interface CollectionNode extends BaseNode {
  type: 'map' | 'list';
  flow: boolean;
  entries: Entry[];
}

export interface AliasNode extends Span {
  type: 'alias';
  target: ScalarNode | CollectionNode;
}

export type Node = ScalarNode | CollectionNode | AliasNode;

export interface Entry {
  /** At the key, or at the dash of a list item. */
  start: number;
  key: Node | undefined;
  /** Just after the colon or dash. */
  slot: number;
  value: Node;
}

export function resolve(node: Node): ScalarNode | CollectionNode {
  return node.type === 'alias' ? node.target : node;
}

/** Visits every node where it is written, keys too, in the order of the text. */
export function walk(node: Node, visit: (node: Node, isKey: boolean) => void, isKey = false): void {
  visit(node, isKey);
  if (node.type === 'scalar' || node.type === 'alias') return;
  for (const { key, value } of node.entries) {
    if (key) walk(key, visit, true);
    walk(value, visit);
  }
}

/** Throws a Refusal. */
export function parseTree(fileText: string, chunk: Chunk, budget: Budget): Node {
  const slice = fileText.slice(chunk.start, chunk.end);
  // kubectl ends every line with a break, which a block of text at the very end then keeps.
  const text = slice.endsWith('\n') ? slice : `${slice}\n`;
  return new TreeBuilder(text, chunk.start, budget).build();
}

/** What a node counts for in alias expansion, besides its text. */
const NODE_BYTES = 16;

/** Builds a tree from js-yaml's flat events, and works out the end offsets that they lack. */
class TreeBuilder {
  readonly #text: string;
  readonly #base: number;
  readonly #budget: Budget;
  readonly #events: Event[];
  readonly #anchors = new Map<string, { node?: ScalarNode | CollectionNode; bytes: number }>();
  #next = 1;
  /** The end of the last token, in the document's own offsets. */
  #cursor = 0;
  #bytes = 0;
  #aliasBytes = 0;

  constructor(text: string, base: number, budget: Budget) {
    this.#text = text;
    this.#base = base;
    this.#budget = budget;
    this.#events = documentEvents(text, base, budget);
  }

  build(): Node {
    const root = this.#node(0);
    if (this.#events.length > this.#next + 1) {
      const at = skipBlank(this.#text, this.#cursor);
      throw this.#refuse('Start a new document with a line of only ---.', at, at + 1);
    }
    return root;
  }

  #refuse(message: string, start: number, end: number): Refusal {
    return new Refusal('syntax', message, { start: this.#base + start, end: this.#base + end });
  }

  #node(depth: number): Node {
    const event = this.#events[this.#next++];
    if (!event || event.type === EVENT_ID.DOCUMENT || event.type === EVENT_ID.POP) {
      throw this.#refuse('A value is missing here.', this.#cursor, this.#cursor);
    }
    if (depth > LIMITS.depth) throw overLimit('depth', this.#base + this.#cursor);
    if (event.type === EVENT_ID.ALIAS) return this.#alias(event);

    const { anchorStart, anchorEnd, tagStart, tagEnd } = event;
    const anchor = anchorStart < 0 ? undefined : this.#text.slice(anchorStart, anchorEnd);
    if (anchor !== undefined && !/^[\w-]+$/.test(anchor)) {
      const message =
        'Text that starts with & is an anchor, whose name takes letters, digits, - and _. If it is a value, put it in quotes.';
      throw this.#refuse(message, anchorStart - 1, anchorEnd);
    }
    const definition: { node?: ScalarNode | CollectionNode; bytes: number } = { bytes: 0 };
    if (anchor !== undefined) this.#anchors.set(anchor, definition);
    const bytesBefore = this.#bytes;
    this.#bytes += NODE_BYTES;
    this.#cursor = Math.max(this.#cursor, anchorEnd, tagEnd);

    const node =
      event.type === EVENT_ID.SCALAR ? this.#scalar(event) : this.#collection(event, depth);
    if (anchor !== undefined) {
      node.anchor = anchor;
      node.start = this.#base + anchorStart - 1;
      definition.node = node;
      definition.bytes = this.#bytes - bytesBefore;
    }
    if (tagStart >= 0) {
      node.tag = this.#text.slice(tagStart, tagEnd).replace(/^!<tag:yaml.org,2002:(.*)>$/, '!!$1');
      node.start = Math.min(node.start, this.#base + tagStart);
    }
    return node;
  }

  #alias({ anchorStart, anchorEnd }: AliasEvent): AliasNode {
    const definition = this.#anchors.get(this.#text.slice(anchorStart, anchorEnd));
    if (!definition?.node) {
      const message = definition
        ? 'This alias is inside the value that it refers to.'
        : 'Text that starts with * is an alias, and no anchor above it in this document has that name. If it is a value, put it in quotes.';
      throw this.#refuse(message, anchorStart - 1, anchorEnd);
    }
    const start = this.#base + anchorStart - 1;
    this.#bytes += definition.bytes;
    this.#budget.aliasBytes -= definition.bytes;
    if (this.#budget.aliasBytes < 0) throw overLimit('aliasBytes', start);
    this.#aliasBytes += definition.bytes;
    checkSlice(this.#budget, 'aliasBytes', this.#aliasBytes);
    this.#cursor = anchorEnd;
    definition.node.aliased = true;
    return { type: 'alias', start, end: this.#base + anchorEnd, target: definition.node };
  }

  #scalar(event: ScalarEvent): ScalarNode {
    let { valueStart: start, valueEnd: end } = event;
    let style: ScalarNode['style'] = 'plain';
    if (start < 0) {
      start = end = this.#cursor;
    } else if (
      event.style === SCALAR_STYLE.LITERAL_BLOCK ||
      event.style === SCALAR_STYLE.FOLDED_BLOCK
    ) {
      style = 'block';
      start = skipBlank(this.#text, this.#cursor);
      end = blockEnd(this.#text, event);
    } else if (event.style !== SCALAR_STYLE.PLAIN) {
      style = 'quoted';
      start--;
      end++;
    }
    const text = scalarText(this.#text, event);
    this.#bytes += text.length;
    this.#cursor = end;
    const body = this.#base + start;
    // Written out, because a spread would cost as much as reading the node.
    return {
      type: 'scalar',
      start: body,
      body,
      end: this.#base + end,
      tag: undefined,
      anchor: undefined,
      aliased: false,
      style,
      text,
    };
  }

  #collection(event: MappingEvent | SequenceEvent, depth: number): CollectionNode {
    const type = event.type === EVENT_ID.MAPPING ? 'map' : 'list';
    const flow = event.style === COLLECTION_STYLE.FLOW;
    // `[a: b]` holds a map without braces.
    const bracketed = flow && this.#text[event.start] === (type === 'map' ? '{' : '[');
    this.#cursor = event.start + (bracketed ? 1 : 0);
    const entries: Entry[] = [];
    while (this.#events[this.#next]?.type !== EVENT_ID.POP) {
      const start = this.#base + skipBlank(this.#text, this.#cursor);
      const key = type === 'map' ? this.#node(depth + 1) : undefined;
      if (key) this.#take(':');
      else if (!flow) this.#take('-');
      const slot = this.#base + this.#cursor;
      const value = this.#node(depth + 1);
      if (flow) this.#checkFlowEntry(key, value);
      entries.push({ start, key, slot, value });
      if (bracketed) this.#take(',');
    }
    this.#next++;
    if (bracketed) this.#take(type === 'map' ? '}' : ']');
    const body = this.#base + event.start;
    return {
      type,
      start: body,
      body,
      end: this.#base + this.#cursor,
      tag: undefined,
      anchor: undefined,
      aliased: false,
      flow,
      entries,
    };
  }

  #take(indicator: string): void {
    const at = skipBlank(this.#text, this.#cursor);
    if (this.#text[at] === indicator) this.#cursor = at + 1;
  }

  /** Inside brackets, YAML 1.1 and 1.2 give `a:,` and `?a` different meanings. */
  #checkFlowEntry(key: Node | undefined, value: Node): void {
    for (const node of [key, value]) {
      if (node?.type !== 'scalar' || node.style !== 'plain') continue;
      const end = node.end - this.#base;
      const tightColon = node === key && /^:[,[\]{}]/.test(this.#text.slice(end, end + 2));
      if (tightColon || node.text.startsWith('?') || node.text.startsWith(':')) {
        const message =
          'Inside brackets this : or ? is ambiguous. Put a space after it, or put the text in quotes.';
        throw this.#refuse(message, node.start - this.#base, end);
      }
    }
  }
}

/** go-yaml reads `\'`, and keeps the blank lines after an escaped line break. */
function scalarText(text: string, event: ScalarEvent): string {
  if (event.fast || event.style !== SCALAR_STYLE.DOUBLE_QUOTED) return getScalarValue(text, event);
  const raw = text
    .slice(event.valueStart, event.valueEnd)
    .replaceAll(/\\(?:\r?\n((?:[ \t]*\r?\n)+)|[\\'])/g, (escape, blankLines?: string) => {
      if (blankLines) return `${blankLines.replaceAll(/[ \t]*\r?\n/g, '\\n')}\\\n`;
      return escape === "\\'" ? "'" : escape;
    });
  return getScalarValue(raw, { ...event, valueStart: 0, valueEnd: raw.length });
}

/** The end of a block's last line. Blank lines after it are its own only under `|+`. */
function blockEnd(text: string, { valueEnd, chomping }: ScalarEvent): number {
  let end = valueEnd;
  if (chomping === CHOMPING_MODE.KEEP) return end - (text.endsWith('\r\n', end) ? 2 : 1);
  while (text[end - 1] === '\n' || text[end - 1] === '\r') end--;
  return end;
}
