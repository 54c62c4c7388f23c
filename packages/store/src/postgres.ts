import { Kysely, PostgresDialect, type PostgresPoolClient } from 'kysely';
import type { PoolClient } from 'pg';
import { StoreUnavailable } from './errors.ts';
import { migrate } from './migrations.ts';
import { storable, type Database, type Tables } from './tables.ts';

const CONNECT_TIMEOUT_MS = 5000;
const QUERY_TIMEOUT_MS = 20_000;

/**
 * One use of a pooled connection. Only the server's plain refusal leaves it fit for the next: after
 * a timeout it may still be inside a transaction, so it is closed.
 */
function borrow(client: PoolClient): PostgresPoolClient {
  let broken: StoreUnavailable | undefined;
  async function query(text: string, parameters: readonly unknown[]) {
    if (broken) throw broken;
    try {
      return await client.query(text, parameters.map(storable));
    } catch (error) {
      const { severity, code = '' } = error as { severity?: string; code?: string };
      // Classes 08 and 57 are lost connections and shutdowns.
      if (severity && !/^(08|57)/.test(code)) throw error;
      throw (broken = new StoreUnavailable(error));
    }
  }
  // Kysely's type also has a form for cursors, which the store does not use.
  return { query, release: () => client.release(broken) } as unknown as PostgresPoolClient;
}

/** Connects and migrates. Any number of processes may do so at once. */
export async function openPostgres(
  url: string,
  { queryTimeoutMs = QUERY_TIMEOUT_MS } = {},
): Promise<Database> {
  const { Pool } = await import('pg');
  const pool = new Pool({
    connectionString: url,
    fallback_application_name: 'fieldwork',
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    query_timeout: queryTimeoutMs,
    keepAlive: true,
  });
  // Unheard, a dropped connection's event would end the process. Its queries fail by themselves.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  const connect = () =>
    pool.connect().then(borrow, (error: unknown) => {
      throw new StoreUnavailable(error);
    });
  const db = new Kysely<Tables>({
    dialect: new PostgresDialect({ pool: { connect, end: () => pool.end() } }),
  });
  try {
    await migrate(db);
    return db;
  } catch (error) {
    await db.destroy();
    throw error;
  }
}
