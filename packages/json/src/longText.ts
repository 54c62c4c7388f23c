/** Reads and writes JSON that is too long for one call of the native functions, which cannot pause. */
import { parseJson, parseNumber, stringifyJson } from './text.ts';
import { runInSlices, type Work } from './timeSlices.ts';
import type { Json, JsonObject } from './value.ts';

/** The most that is read between two pauses. */
const STEP = { characters: 256 * 1024, values: 4096 };

const SPACE = /[ \t\r\n]{0,65536}/y;
const WORD = /true|false|null|-?(?:0|[1-9]\d{0,999})(?:\.\d{1,999})?(?:[eE][-+]?\d{1,999})?/y;
/** Some of a string's inside, with no escape cut in two. */
const STRING_PART = /(?:[^"\\]{1,256}|\\u.{4}|\\[^u]){0,1024}/y;

interface JsonLimits {
  values: number;
  /** Of one list or map. */
  members: number;
}

export class JsonTooLarge extends Error {}

/** As `parseJson`. Past a limit, it throws `JsonTooLarge`. */
export function* parseJsonInSteps(
  text: string,
  limits: JsonLimits = { values: Infinity, members: Infinity },
): Work<Json> {
  if (text.length <= STEP.characters) return parseJson(text);
  const reader = new JsonReader(text, limits);
  const value = yield* reader.value();
  if ((yield* reader.next()) !== undefined) throw new SyntaxError('Text follows the JSON.');
  return value;
}

class JsonReader {
  readonly #text: string;
  readonly #limits: JsonLimits;
  #at = 0;
  #pausedAt = 0;
  #values = 0;

  constructor(text: string, limits: JsonLimits) {
    this.#text = text;
    this.#limits = limits;
  }

  /** The next character that is not white space. */
  *next(): Work<string | undefined> {
    do if (this.#isPauseDue()) yield;
    while (this.#text.charCodeAt(this.#at) <= 32 && this.#take(SPACE));
    return this.#text[this.#at];
  }

  *value(): Work<Json> {
    if (++this.#values > this.#limits.values) throw new JsonTooLarge();
    if (this.#values % STEP.values === 0) yield;
    const first = yield* this.next();
    if (first === '"') return yield* this.#string();
    if (first === '[') return yield* this.#list();
    if (first === '{') return yield* this.#map();
    const word = this.#take(WORD);
    return /^[-\d]/.test(word) ? parseNumber(word) : (JSON.parse(word) as Json);
  }

  *#list(): Work<Json[]> {
    const list: Json[] = [];
    while (yield* this.#hasMember(list.length, ']')) list.push(yield* this.value());
    return list;
  }

  *#map(): Work<JsonObject> {
    const entries: [string, Json][] = [];
    while (yield* this.#hasMember(entries.length, '}')) {
      yield* this.next();
      const key = yield* this.#string();
      yield* this.next();
      this.#expect(':');
      entries.push([key, yield* this.value()]);
    }
    return Object.fromEntries(entries);
  }

  /** Passes the opening bracket, a comma or the closing bracket. */
  *#hasMember(count: number, closing: string): Work<boolean> {
    if (count > this.#limits.members) throw new JsonTooLarge();
    if (count === 0) this.#at++;
    const isEnd = (yield* this.next()) === closing;
    if (isEnd || count > 0) this.#expect(isEnd ? closing : ',');
    return !isEnd;
  }

  *#string(): Work<string> {
    this.#expect('"');
    let string = '';
    for (let part; this.#text[this.#at] !== '"' && (part = this.#take(STRING_PART));) {
      string += JSON.parse(`"${part}"`) as string;
      if (this.#isPauseDue()) yield;
    }
    this.#expect('"');
    return string;
  }

  #isPauseDue(): boolean {
    if (this.#at - this.#pausedAt < STEP.characters) return false;
    this.#pausedAt = this.#at;
    return true;
  }

  #take(pattern: RegExp): string {
    pattern.lastIndex = this.#at;
    const taken = pattern.exec(this.#text)?.[0] ?? '';
    this.#at += taken.length;
    return taken;
  }

  #expect(character: string): void {
    if (this.#text[this.#at++] !== character) throw new SyntaxError(`Expected ${character}.`);
  }
}

/** Whether `stringifyJson` would take more than a step. It looks no further than it must. */
export function isLongJson(value: unknown): boolean {
  return roomAfter(value, STEP.characters) < 0;
}

/** The native writer takes about as long for a value as for this many characters of a string. */
const CHARACTERS_PER_VALUE = 16;

function roomAfter(value: unknown, room: number): number {
  room -= CHARACTERS_PER_VALUE + (typeof value === 'string' ? value.length : 0);
  if (typeof value !== 'object' || value === null) return room;
  const members: unknown[] = Array.isArray(value) ? value : Object.values(value);
  for (let index = 0; index < members.length && room >= 0; index++)
    room = roomAfter(members[index], room);
  return room;
}

/** As `stringifyJson`, for plain data. It hands the text to `write` in parts. */
export function* stringifyJsonInSteps(value: unknown, write: (part: string) => void): Work<void> {
  let part = '';
  for (const piece of piecesOf(value)) {
    part += piece;
    // Each long map has a pause at its start, since measuring it was already a step's work.
    if (part.length < STEP.characters / 4 && piece !== '{') continue;
    write(part);
    part = '';
    yield;
  }
  write(part);
}

/** A value as JSON in UTF-8. Other requests are answered while a long one is written out. */
export async function jsonByteParts(value: unknown): Promise<Uint8Array[]> {
  const encoder = new TextEncoder();
  const parts: Uint8Array[] = [];
  await runInSlices(stringifyJsonInSteps(value, (part) => parts.push(encoder.encode(part))));
  return parts;
}

function* piecesOf(value: unknown): Generator<string> {
  if (!isLongJson(value)) yield stringifyJson(value ?? null);
  else if (typeof value === 'string') {
    yield '"';
    // Half of a surrogate pair is written as an escape, which a reader joins with the next.
    for (let at = 0; at < value.length; at += STEP.characters)
      yield JSON.stringify(value.slice(at, at + STEP.characters)).slice(1, -1);
    yield '"';
  } else {
    const isList = Array.isArray(value);
    let separator = '';
    yield isList ? '[' : '{';
    for (const key of isList ? value.keys() : Object.keys(value as object)) {
      const member = (value as Record<string, unknown>)[key];
      if (member === undefined && !isList) continue;
      yield isList ? separator : `${separator}${JSON.stringify(key)}:`;
      yield* piecesOf(member);
      separator = ',';
    }
    yield isList ? ']' : '}';
  }
}
