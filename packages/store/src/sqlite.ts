import { appendFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { Kysely, sql, SqliteDialect, type SqliteDatabase } from 'kysely';
import { migrate } from './migrations.ts';
import type { Database, Tables } from './tables.ts';

const BUSY_TIMEOUT_MS = 5000;

/** SQLite does not wait by itself when two processes switch a new file to WAL at once. */
async function enableWriteAheadLog(db: Database): Promise<void> {
  const deadline = Date.now() + BUSY_TIMEOUT_MS;
  for (;;) {
    try {
      await sql`pragma journal_mode = wal`.execute(db);
      return;
    } catch (error) {
      if (Date.now() > deadline || !String(error).includes('locked')) throw error;
      await sleep(20);
    }
  }
}

/** Opens or creates the database, which several processes may use at once. */
export async function openSqlite(file: string): Promise<Database> {
  // SQLite gives its side files the mode of this one.
  await appendFile(file, '', { mode: 0o600 });
  const { default: Sqlite } = await import('libsql');
  const connection = new Sqlite(file, { timeout: BUSY_TIMEOUT_MS });
  const db = new Kysely<Tables>({
    dialect: new SqliteDialect({ database: connection as SqliteDatabase }),
  });
  try {
    await enableWriteAheadLog(db);
    // An intent must be on disk before its write is sent.
    connection.exec('pragma synchronous = full; pragma foreign_keys = on');
    // Kysely takes no migration lock on SQLite, supposing it the only user of the file.
    connection.exec('begin immediate');
    await migrate(db);
    connection.exec('commit');
    return db;
  } catch (error) {
    if (connection.inTransaction) connection.exec('rollback');
    await db.destroy();
    throw error;
  }
}
