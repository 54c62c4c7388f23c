import { styleText } from 'node:util';
import { stringifyJson } from '@fieldwork/json';

export type Style = Parameters<typeof styleText>[0];

/** Control characters but the tab, and those that reorder or break a line. */
const UNPRINTABLE = /(?!\t)[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;

/** The escapes are JSON's, so JSON stays valid and keeps its meaning. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

const { stdout, stderr } = process;
let status = '';

// A reader that leaves, as `head` does, must not end a run halfway.
for (const stream of [stdout, stderr]) stream.on('error', () => {});

function drawStatus(text: string): void {
  stderr.cursorTo(0);
  stderr.write(text.slice(0, Math.max((stderr.columns || 80) - 1, 0)));
  stderr.clearLine(1);
}

function writeLine(stream: NodeJS.WriteStream, text: string, style?: Style): void {
  const line = printable(text);
  if (status) drawStatus('');
  stream.write(`${style && stream.isTTY && stream.hasColors() ? styleText(style, line) : line}\n`);
  if (status) drawStatus(status);
}

/** One line of the result, on standard output. */
export function print(line: string, style?: Style): void {
  writeLine(stdout, line, style);
}

/** One line for the person, on standard error. */
export function note(line: string, style?: Style): void {
  writeLine(stderr, line, style);
}

export function printJson(value: unknown, indent?: number): void {
  for (const line of stringifyJson(value, indent).split('\n')) print(line);
}

/** Later lines are indented, so that a cluster's text cannot pass for a line of ours. */
export function linesOf(message: string, indent = ''): string[] {
  const lines = message.trimEnd().split(/\r?\n/);
  return lines.map((line, index) => (index === 0 ? indent + line : `${indent}  ${line}`));
}

/** A line that stays below the output until it is replaced. Only a terminal shows it. */
export function showProgress(text: string): void {
  if (!stderr.isTTY || process.env['TERM'] === 'dumb' || text === status) return;
  status = printable(text);
  drawStatus(status);
}

export function withProgress<T>(text: string, work: Promise<T>): Promise<T> {
  showProgress(text);
  return work.finally(() => showProgress(''));
}
