import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql, SqliteAdapter } from 'kysely';
import type { Database } from './tables.ts';

/** Gives back 2 MB at most, so that the disk is not waited for long. */
export const SHRINK_A_LITTLE = 'pragma incremental_vacuum(500)';

const isSqlite = (db: Database) => db.getExecutor().adapter instanceof SqliteAdapter;

async function pragma(db: Database, name: string): Promise<number | undefined> {
  const { rows } = await sql<Record<string, number>>`pragma ${sql.raw(name)}`.execute(db);
  return rows[0]?.[name];
}

/** SQLite leaves overwritten text in its file. PostgreSQL's own vacuuming reuses the space. */
export async function eraseOverwritten(db: Database): Promise<void> {
  if (isSqlite(db)) await sql`vacuum`.execute(db);
}

/** Gives the space of deleted rows back to the file system. */
export async function freeSpace(db: Database, { isAfterMany = false } = {}): Promise<void> {
  // This and the caller's commit both wait for the disk, so others get a turn in between.
  await nextTurn();
  // Rewriting locks others out while it copies, so it waits until little is left to copy.
  const unpacked = db
    .selectFrom('runs')
    .where('packed', 'is', null)
    .where('status', '!=', 'running');
  const isAllPacked = async () => !(await unpacked.select('id').limit(1).executeTakeFirst());
  if (!isSqlite(db)) {
    const full = sql.raw(isAfterMany && (await isAllPacked()) ? 'full, ' : '');
    const tables = sql`run_steps, run_events, run_writes, run_requests`;
    await sql`vacuum (${full}skip_locked) ${tables}`.execute(db);
    return;
  }
  // A file from an earlier release can shrink in place only once it has been rewritten.
  if ((await pragma(db, 'auto_vacuum')) === 0 && (await isAllPacked()))
    await sql`vacuum`.execute(db);
  for (let last = Infinity, free; (free = await pragma(db, 'freelist_count')) && free < last;) {
    last = free;
    await sql.raw(SHRINK_A_LITTLE).execute(db);
    await nextTurn();
  }
  await sql`pragma wal_checkpoint(truncate)`.execute(db);
}
