import type { Database } from './tables.ts';

/** Rejects unless the database answers a read. */
export async function ping(db: Database): Promise<void> {
  await db.selectFrom('runs').select('id').limit(1).execute();
}
