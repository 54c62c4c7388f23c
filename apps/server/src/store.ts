import { join } from 'node:path';
import { HistoryError, type Installation } from '@fieldwork/runs';
import { openPostgres, openSqlite, type Database } from '@fieldwork/store';
import type { Config } from './config.ts';

/** No message holds the database's URL, which may carry a password. */
export async function openStore(
  { database }: Config,
  { dataDir }: Installation,
): Promise<Database> {
  const file = join(dataDir, 'history.db');
  try {
    return await (database ? openPostgres(database.url) : openSqlite(file));
  } catch (cause) {
    const what = database ? 'the PostgreSQL database' : `the history ${file}`;
    throw new HistoryError(`Cannot open ${what}: ${(cause as Error).message}.`, { cause });
  }
}
