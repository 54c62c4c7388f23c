// A part is a named list of lines of a run or a change request, such as its files or a page of its
// events. Its text is cut into contents.
import { StringDecoder } from 'node:string_decoder';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { groupBy, mapInSlices } from '@fieldwork/json';
import {
  breaksReference,
  prepareContent,
  readContent,
  shortHash,
  type Cipher,
  type Form,
} from './contents.ts';
import { inSlices } from './slices.ts';
import type { ContentRow, Database, ObjectColumns, PartRow, PartTable } from './tables.ts';

const CONTENT_BYTES = 2 ** 20;

/** Text in which secret values are told apart from the rest. No piece holds a line break or a tab. */
export type Marked = (string | SecretValue)[];

export interface SecretValue {
  /** Where it stands. Equal values are stored once only if their places are equal too. */
  place: string;
  text: string;
}

/** What a content lists, so that a query can find it. */
interface Listed {
  objects?: ObjectColumns[];
  uids?: string[];
}

// Stored lines are JSON, which never holds these two characters unescaped.
const MARK = '\u0001';
const MARK_END = '\u0002';
const MARKS = new RegExp(`${MARK}(\\d*)${MARK_END}`, 'g');

export const deletedWhileRead = () => new Error('The record was deleted while it was read.');

export const secretsOf = (name: string) => `${name}.secret`;

/** Only the key can make it, so an encrypted content cannot be moved to another place or owner. */
const proofOf = (cipher: Cipher, owner: string, name: string, hashes: string[]) =>
  cipher.digest(`part ${owner} ${name} ${hashes.join(' ')}`);

/** It shows whether a key is the one that a run's parts are encrypted under. */
export const keyCheckOf = (cipher: Cipher, run: string): string => cipher.digest(`key of ${run}`);

/** Gathers one owner's new parts. All slow work is done before the transaction that stores them. */
export class PartWriter {
  private readonly db: Database;
  private readonly cipher: Cipher;
  private readonly owner: { id: string; series: string };
  private readonly parts: PartRow[] = [];
  private readonly contents = new Map<string, { row: ContentRow } & Listed>();

  /** The owners of one `series` are expected to resemble each other. */
  constructor(db: Database, cipher: Cipher, owner: { id: string; series: string }) {
    this.db = db;
    this.cipher = cipher;
    this.owner = owner;
  }

  async add(name: string, lines: string[], form: Form = 'plain'): Promise<void> {
    const hashes: string[] = [];
    for (const bytes of contentsOf(lines))
      hashes.push(await this.addContent(name, hashes.length, form, bytes));
    const proof = form === 'plain' ? null : proofOf(this.cipher, this.owner.id, name, hashes);
    this.addRows(name, hashes, proof);
  }

  /** Each page is one content, which can be found by what it lists. */
  async addListed(name: string, pages: ({ lines: string[] } & Listed)[]): Promise<void> {
    const hashes: string[] = [];
    for (const { lines, ...listed } of pages) {
      const bytes = Buffer.from(`${lines.join('\n')}\n`);
      hashes.push(await this.addContent(name, hashes.length, 'plain', bytes, listed));
    }
    this.addRows(name, hashes, null);
  }

  /** Encrypts the lines, with their secret values in a part of their own. */
  async addSealed(name: string, lines: Marked[]): Promise<void> {
    const values = new Map<string, number>();
    const places = new Map<string, string>();
    // A mark stands for the next value, or says how far back an earlier one is.
    const markOf = ({ place, text }: SecretValue) => {
      if (!places.has(place)) places.set(place, shortHash(place).slice(0, 12));
      const value = `${places.get(place)}\t${text}`;
      const index = values.get(value);
      if (index === undefined) values.set(value, values.size);
      return MARK + (index === undefined ? '' : values.size - index) + MARK_END;
    };
    const texts = await mapInSlices(lines, (line) =>
      line.map((each) => (typeof each === 'string' ? each : markOf(each))).join(''),
    );
    await this.add(name, texts, 'sealed');
    if (values.size > 0) await this.add(secretsOf(name), [...values.keys()], 'secret');
  }

  /** To be called in a transaction, after the owner's row exists. */
  async store(tx: Database, table: PartTable = 'run_parts'): Promise<void> {
    // In one order, so that two processes with the same new contents cannot deadlock.
    const contents = [...this.contents.values()].sort((a, b) => (a.row.hash < b.row.hash ? -1 : 1));
    for await (const slice of inSlices(contents, ({ row }) => row.body.byteLength)) {
      const inserted = await tx
        .insertInto('contents')
        .values(slice.map(({ row }) => row))
        .onConflict((conflict) => conflict.doNothing())
        .returning('hash')
        .execute();
      const listed = inserted.map(({ hash }) => ({ content: hash, ...this.contents.get(hash) }));
      const objects = listed.flatMap(({ content, objects = [] }) =>
        objects.map((object) => ({ content, ...object })),
      );
      const uids = listed.flatMap(({ content, uids = [] }) =>
        uids.map((uid) => ({ content, uid })),
      );
      for await (const rows of inSlices(objects))
        await tx.insertInto('content_objects').values(rows).execute();
      for await (const rows of inSlices(uids))
        await tx.insertInto('content_uids').values(rows).execute();
    }
    for await (const rows of inSlices(this.parts))
      await tx.insertInto(table).values(rows).execute();
    if (table !== 'run_parts' || this.parts.every(({ proof }) => proof === null)) return;
    const { id } = this.owner;
    const runs = tx.updateTable('runs').set({ key_check: keyCheckOf(this.cipher, id) });
    await runs.where('id', '=', id).execute();
  }

  private addRows(name: string, hashes: string[], proof: string | null): void {
    for (const [position, content] of hashes.entries())
      this.parts.push({ owner: this.owner.id, name, position, content, proof });
  }

  private async addContent(name: string, at: number, form: Form, bytes: Buffer, listed?: Listed) {
    const { db, cipher, owner } = this;
    // Encrypted contents are shared only within a series, so one team cannot test for another's.
    const hash =
      form === 'plain'
        ? shortHash(listed ? name : '', bytes)
        : cipher.digest(`content ${form} ${owner.series}`, bytes);
    const label = `place ${owner.series} ${name} ${at}`;
    const place = form === 'plain' ? shortHash(label) : cipher.digest(label);
    const row =
      !this.contents.has(hash) && (await prepareContent(db, { hash, form, place, bytes }, cipher));
    if (row) this.contents.set(hash, { row, ...listed });
    await nextTurn();
    return hash;
  }
}

/** Retention may delete a content between the time that a writer finds it and its transaction. */
export async function retryingIfDeleted<T>(write: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await write();
    } catch (error) {
      if (attempt === 5 || !breaksReference(error)) throw error;
    }
  }
}

function* contentsOf(lines: string[]): Generator<Buffer> {
  let pending: string[] = [];
  let length = 0;
  for (const [index, line] of lines.entries()) {
    pending.push(line, '\n');
    length += line.length + 1;
    if (length < CONTENT_BYTES && index < lines.length - 1) continue;
    const bytes = Buffer.from(pending.join(''));
    const size = Math.ceil(bytes.length / Math.max(Math.floor(bytes.length / CONTENT_BYTES), 1));
    for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
    [pending, length] = [[], 0];
  }
}

/** The parts of one owner, as they were when they were listed. */
export class Parts {
  private readonly db: Database;
  private readonly rows: Map<string, PartRow[]>;

  constructor(db: Database, rows: PartRow[]) {
    this.db = db;
    this.rows = groupBy(rows, ({ name }) => name);
  }

  has(name: string): boolean {
    return this.rows.has(name);
  }

  hashesOf(name: string): string[] {
    return this.rows.get(name)?.map(({ content }) => content) ?? [];
  }

  /** None if there is no such part. */
  async lines(name: string): Promise<string[]> {
    const lines = await this.read(name);
    if (!lines) throw deletedWhileRead();
    return lines;
  }

  /** With their secret values back in place. Undefined under another key. */
  async sealedLines(name: string, cipher: Cipher): Promise<string[] | undefined> {
    const isProven = (part: string) =>
      (this.rows.get(part) ?? []).every(
        ({ owner, proof }, at) =>
          at > 0 || proof === proofOf(cipher, owner, part, this.hashesOf(part)),
      );
    if (!isProven(name) || !isProven(secretsOf(name))) return undefined;
    const [texts, values] = [
      await this.read(name, cipher),
      await this.read(secretsOf(name), cipher),
    ];
    if (!texts || !values) return undefined;
    let next = 0;
    const valueOf = (_: string, back: string) => {
      const value = values[back ? next - Number(back) : next++];
      if (value === undefined) throw new Error('A part of the record is missing.');
      return value.slice(value.indexOf('\t') + 1);
    };
    return mapInSlices(texts, (text) => text.replaceAll(MARKS, valueOf));
  }

  private async read(name: string, cipher?: Cipher): Promise<string[] | undefined> {
    const lines: string[] = [];
    const decoder = new StringDecoder();
    let unfinished = '';
    for (const hash of this.hashesOf(name)) {
      const bytes = await readContent(this.db, hash, cipher);
      if (!bytes) return undefined;
      const [first = '', ...others] = decoder.write(bytes).split('\n');
      unfinished += first;
      for (const line of others) {
        lines.push(unfinished);
        unfinished = line;
      }
    }
    return lines;
  }
}

/** By run id. With `name`, only that part is listed. */
export async function partsOfRuns(db: Database, ids: string[], name?: string) {
  const rows = await db
    .selectFrom('run_parts')
    .selectAll()
    .where('owner', 'in', ids)
    .where((part) => part.and({ name }))
    .orderBy('position')
    .execute();
  const byRun = groupBy(rows, ({ owner }) => owner);
  return (id: string) => new Parts(db, byRun.get(id) ?? []);
}

export const partsOf = async (db: Database, id: string): Promise<Parts> =>
  (await partsOfRuns(db, [id]))(id);
