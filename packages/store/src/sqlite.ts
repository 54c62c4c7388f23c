import { appendFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { Kysely, SqliteDialect, type SqliteDatabase, type SqliteDialectConfig } from 'kysely';
import type Sqlite from 'libsql';
import { LATEST_MIGRATION, migrate } from './migrations.ts';
import { SHRINK_A_LITTLE } from './space.ts';
import { storable, type Database, type Tables } from './tables.ts';

const BUSY_TIMEOUT_MS = 5000;
const BUSY_POLL_MS = 5;
/** Lets the file shrink in place. It takes effect in a new file, or with a `vacuum`. */
const SHRINKING = 'pragma auto_vacuum = incremental';
/** Its copy would be made in memory, and the old pages would stay in the log until that is emptied. */
const VACUUM = `${SHRINKING}; pragma temp_store = file; vacuum;
  pragma temp_store = default; pragma wal_checkpoint(truncate)`;

/**
 * libsql never resets a prepared statement that failed to get the write lock, and while one is in
 * progress nothing can commit. So the lock is only ever taken by `exec`, which cleans up.
 */
function lockingFirst(connection: Sqlite.Database, busyTimeoutMs: number): SqliteDatabase {
  // After some failures, such as a full disk, SQLite has rolled back already.
  const rollback = () => connection.inTransaction && connection.exec('rollback');
  const controls = new Map<string, (text: string) => unknown>([
    ['begin', () => execAtOnce('begin immediate')],
    ['commit', () => connection.exec('commit')],
    ['rollback', rollback],
    // These cannot run in a transaction.
    ['vacuum', () => (execAtOnce('begin immediate; rollback'), connection.exec(VACUUM))],
    [SHRINK_A_LITTLE, execAtOnce],
    ['pragma wal_checkpoint(truncate)', execAtOnce],
  ]);

  /** While another connection has the lock, this fails, or leaves the log for that one to empty. */
  function execAtOnce(text: string) {
    try {
      connection.exec(`pragma busy_timeout = 0; ${text}`);
    } finally {
      connection.exec(`pragma busy_timeout = ${busyTimeoutMs}`);
    }
  }

  function locked<T>(text: string, statement: () => T): T {
    if (connection.inTransaction || /^\s*(select|with|pragma)\b/i.test(text)) return statement();
    execAtOnce('begin immediate');
    try {
      const result = statement();
      connection.exec('commit');
      return result;
    } finally {
      rollback();
    }
  }

  function prepare(text: string): ReturnType<SqliteDatabase['prepare']> {
    // libsql would end the process.
    if (!connection.open) throw new Error('The database has been closed.');
    const control = controls.get(text);
    if (control) {
      const run = () => (control(text), { changes: 0, lastInsertRowid: 0 });
      return { reader: false, run, all: () => [], iterate: () => [].values() };
    }
    const statement = connection.prepare(text);
    const all = (parameters: readonly unknown[]) =>
      locked(text, () => statement.all(parameters.map(storable)));
    return {
      reader: statement.reader,
      all,
      iterate: (parameters) => all(parameters).values(),
      run: (parameters) => locked(text, () => statement.run(parameters.map(storable))),
    };
  }

  return { prepare, close: () => void connection.close() };
}

/**
 * SQLite's own wait blocks the thread. That would hold a server's other requests, and a second
 * connection of this process could never finish the transaction that has the lock.
 */
async function retryingIfLocked<T>(action: () => T | Promise<T>, timeoutMs: number): Promise<T> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    try {
      return await action();
    } catch (error) {
      if (performance.now() > deadline || !String(error).includes('is locked')) throw error;
      await sleep(BUSY_POLL_MS);
    }
  }
}

function databaseOn(config: SqliteDialectConfig, busyTimeoutMs = BUSY_TIMEOUT_MS): Database {
  const dialect = new SqliteDialect(config);
  const driver = dialect.createDriver();
  const acquire = driver.acquireConnection.bind(driver);
  driver.acquireConnection = async () => {
    const connection = await acquire();
    return {
      executeQuery: (query) =>
        retryingIfLocked(() => connection.executeQuery(query), busyTimeoutMs),
      streamQuery: connection.streamQuery.bind(connection),
    };
  };
  dialect.createDriver = () => driver;
  return new Kysely<Tables>({ dialect });
}

function enableWriteAheadLog(connection: Sqlite.Database): void {
  if (connection.prepare('select 1 from sqlite_schema').all().length === 0)
    connection.exec(SHRINKING);
  connection.exec('pragma journal_mode = wal');
}

/** Most of the time it is, and then opening it need not wait for the write lock. */
function isUpToDate(connection: Sqlite.Database): boolean {
  const names = (query: string) =>
    (connection.prepare(query).all() as { name: string }[]).map(({ name }) => name);
  return (
    names('select name from sqlite_schema').includes('kysely_migration') &&
    names('select max(name) as name from kysely_migration')[0] === LATEST_MIGRATION
  );
}

/** SQLite's name for a database that has no file. */
const IN_MEMORY = ':memory:';

const connections = new WeakMap<Database, SqliteDatabase>();

/** The database that `open` gets from `openSqlite`. That is called at the first query, if one comes. */
export function openSqliteLater(open: () => Promise<Database>): Database {
  async function database() {
    const connection = connections.get(await open());
    if (!connection) throw new Error('Only a SQLite database can be opened later.');
    return connection;
  }
  return databaseOn({ database });
}

/** Opens or creates the database, which several processes may use at once. */
export async function openSqlite(
  file = IN_MEMORY,
  { busyTimeoutMs = BUSY_TIMEOUT_MS } = {},
): Promise<Database> {
  // SQLite gives its side files the mode of this one.
  if (file !== IN_MEMORY) await appendFile(file, '', { mode: 0o600 });
  const { default: Connection } = await import('libsql');
  const connection = new Connection(file, { timeout: busyTimeoutMs });
  const database = lockingFirst(connection, busyTimeoutMs);
  const db = databaseOn({ database }, busyTimeoutMs);
  connections.set(db, database);
  try {
    // SQLite does not wait by itself when two processes switch a new file to WAL at once.
    await retryingIfLocked(() => enableWriteAheadLog(connection), BUSY_TIMEOUT_MS);
    // An intent must be on disk before its write is sent.
    connection.exec('pragma synchronous = full; pragma foreign_keys = on');
    // Deleted rows would stay readable in the pages that others keep in use.
    connection.exec('pragma secure_delete = fast');
    if (isUpToDate(connection)) return db;
    // Kysely takes no migration lock on SQLite, but other processes may be opening the file too.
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
