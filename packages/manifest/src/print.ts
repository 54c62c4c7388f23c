import {
  isObject,
  runToEnd,
  type Json,
  type JsonObject,
  type JsonPath,
  type Work,
} from '@fieldwork/json';
import { resolvePlain } from './scalars.ts';
import type { PrintedLine } from './types.ts';

/** What a YAML 1.1 reader refuses or takes for a line break, and what a reader cannot see. */
const INVISIBLE =
  /(?![\n\t ])[\p{Control}\p{Surrogate}\p{Separator}\u200B\u2060\uFEFF\uFFFD-\uFFFF]/gu;
const NOT_PLAIN =
  /^[\s,[\]{}#&*!|>'"%@`“”‘’„–—]|^[-?:](?: |$)|^(?:---|\.\.\.|~~~|\/[/*]+\s)|: | #|[\n\t]|[ :]$/;
// Text to kubectl, but a date, a base-60 number or a special key to other YAML 1.1 readers.
const AMBIGUOUS = /^(?:\d{4}-\d\d?-\d\d?(?:$|[Tt ])|[-+]?\d[\d_]*(?::[0-5]?\d)+(?:\.\d*)?$|<<$|=$)/;
/** go-yaml looks no further than 1,024 characters for a key's colon. */
const LONGEST_SIMPLE_KEY = 1000;

const hasInvisible = (text: string) => /[^\n -~]/.test(text) && text.search(INVISIBLE) >= 0;

export function quote(text: string): string {
  return JSON.stringify(text).replace(
    INVISIBLE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function printString(text: string): string {
  const isPlain =
    !NOT_PLAIN.test(text) &&
    !AMBIGUOUS.test(text) &&
    !hasInvisible(text) &&
    resolvePlain(text) === text;
  return isPlain ? text : quote(text);
}

/** On one line, in the form that JSON and YAML's flow style share. */
export function printFlow(value: Json): string {
  if (typeof value === 'string') return quote(value);
  if (Array.isArray(value)) return `[${value.map(printFlow).join(', ')}]`;
  if (!isObject(value)) return String(value);
  const members = Object.entries(value).map(([key, v]) => `${quote(key)}: ${printFlow(v)}`);
  return `{${members.join(', ')}}`;
}

/** A `|` block, unless editors or readers would change its white space. */
function literalBlock(text: string): { header: string; lines: string[] } | undefined {
  if (!text.includes('\n') || hasInvisible(text) || /^\s*$|[ \t](?:\n|$)/.test(text)) {
    return undefined;
  }
  const indentation = /^\s/.test(text) ? '2' : '';
  const chomping = text.endsWith('\n\n') ? '+' : text.endsWith('\n') ? '' : '-';
  return { header: `|${indentation}${chomping}`, lines: text.replace(/\n$/, '').split('\n') };
}

function isFilled(value: Json): value is Json[] | JsonObject {
  return Array.isArray(value) ? value.length > 0 : isObject(value) && Object.keys(value).length > 0;
}

/** Of a value without members. `lead` stands before the first line, and `indent` before the others. */
function printScalar(
  value: Json,
  lead: string,
  indent: string,
  path: JsonPath,
  lines: PrintedLine[],
): void {
  const block = typeof value === 'string' && path.length > 0 ? literalBlock(value) : undefined;
  const text = block?.header ?? (typeof value === 'string' ? printString(value) : printFlow(value));
  lines.push({ text: lead + text, path });
  for (const line of block?.lines ?? []) lines.push({ text: line && indent + line, path });
}

function* printValue(
  value: Json,
  lead: string,
  indent: string,
  path: JsonPath,
  lines: PrintedLine[],
): Work<void> {
  if (!isFilled(value)) return printScalar(value, lead, indent, path, lines);
  const deeper = `${indent}  `;
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      yield* printValue(item, `${index === 0 ? lead : indent}- `, deeper, [...path, index], lines);
      yield;
    }
    return;
  }
  for (const key of Object.keys(value)) {
    const member = value[key] as Json;
    const memberPath = [...path, key];
    let name = lead + printString(key);
    if (name.length - lead.length > LONGEST_SIMPLE_KEY) {
      lines.push({ text: `${lead}? ${printString(key)}`, path: memberPath });
      name = indent;
    }
    if (isFilled(member)) {
      const inner = Array.isArray(member) ? indent : deeper;
      lines.push({ text: `${name}:`, path: memberPath });
      yield* printValue(member, inner, inner, memberPath, lines);
    } else {
      printScalar(member, `${name}: `, deeper, memberPath, lines);
    }
    lead = indent;
    yield;
  }
}

/** YAML in kubectl's layout, never folded, that reads back as exactly this value. */
export function printLines(value: Json): PrintedLine[] {
  const lines: PrintedLine[] = [];
  runToEnd(printValue(value, '', '', [], lines));
  return lines;
}

export const printYaml = (value: Json): string => runToEnd(printYamlInSteps(value));

export function* printYamlInSteps(value: Json): Work<string> {
  const lines: PrintedLine[] = [];
  yield* printValue(value, '', '', [], lines);
  return lines.map(({ text }) => `${text}\n`).join('');
}
