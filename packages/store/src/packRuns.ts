// While a run goes, each event and write is a row, which is quick to commit. Once it has ended, it
// is packed: one transaction replaces its rows with parts, whose contents runs share.
import type { RunInfo, RunStatus, RunStep } from '@fieldwork/api';
import type { Cipher } from './contents.ts';
import { packEvents } from './events.ts';
import { packFiles, packKept, type Files, type Kept } from './inputs.ts';
import { PartWriter, retryingIfDeleted } from './parts.ts';
import { openRunOf, runInfoOf, type OpenRun } from './records.ts';
import { deleteRows } from './rowsOfRun.ts';
import { packSteps, readSteps } from './steps.ts';
import type { Database } from './tables.ts';
import { packWrites, type OpenState } from './writes.ts';

/** How packing reads what a run's rows hold encrypted. What does not open is kept as it is. */
export interface Unsealer {
  cipher: Cipher;
  openState: OpenState;
  openKept: (run: string, sealed: string, files: Files) => Promise<Kept | undefined>;
}

/** Names the runs that are likely to resemble this one. A wrong guess costs only space. */
export function seriesOf(
  { cluster, team, bundle, release }: Pick<RunInfo, 'cluster' | 'team' | 'bundle' | 'release'>,
  steps: RunStep[],
): string {
  const owner = bundle ?? release;
  const subject = owner ? [owner.namespace, owner.name] : steps.map(({ id }) => id).sort()[0];
  return JSON.stringify([cluster.name, team, subject]);
}

/** A run that may hold credentials in clear is not packed until they are hidden. */
const selectPackable = (db: Database) =>
  db
    .selectFrom('runs')
    .where('packed', 'is', null)
    .where('status', '!=', 'running')
    .where('protected', 'is not', null);

/** Oldest first, so that each is stored as a difference from the one before it. */
export async function listPackable(db: Database): Promise<(OpenRun & { status: RunStatus })[]> {
  const rows = await selectPackable(db)
    .select(['id', 'status', 'worker', 'heartbeat_at', 'cancelled_by'])
    .orderBy('started_at')
    .execute();
  return rows.map((row) => ({ ...openRunOf(row), status: row.status }));
}

/** False if the run is not ready for it, or another process has packed or deleted it. */
export const packRun = (db: Database, id: string, unsealer: Unsealer): Promise<boolean> =>
  retryingIfDeleted(() => tryToPack(db, id, unsealer));

async function tryToPack(db: Database, id: string, unsealer: Unsealer): Promise<boolean> {
  const row = await selectPackable(db).selectAll().where('id', '=', id).executeTakeFirst();
  const inputs = db.selectFrom('run_requests').select(['files', 'sealed']).where('run_id', '=', id);
  const old = await inputs.executeTakeFirst();
  if (!row || !old) return false;
  const steps = await readSteps(db, id);
  const parts = new PartWriter(db, unsealer.cipher, {
    id,
    series: seriesOf(runInfoOf(row), steps),
  });
  const files = old.files === null ? undefined : (JSON.parse(old.files) as Files);
  const kept = old.sealed && (await unsealer.openKept(id, old.sealed, files ?? []));
  if (files) await packFiles(files, parts);
  if (kept) await packKept(kept, parts);
  await packSteps(steps, parts);
  const events = await packEvents(db, id, parts);
  const writes = await packWrites(db, id, parts, unsealer.openState);
  const parent = steps.find(({ role, written }) => role === 'parent' && written === 'yes');

  return db.transaction().execute(async (tx) => {
    const { numUpdatedRows } = await tx
      .updateTable('runs')
      .set({ packed: 1, parent_action: parent?.action })
      .where('id', '=', id)
      .where('packed', 'is', null)
      .executeTakeFirstOrThrow();
    // If another process was first, the rows were taken away while they were read.
    if (numUpdatedRows === 0n) return false;
    await parts.store(tx);
    const request = tx
      .updateTable('run_requests')
      .set({ files: null, ...(kept && { sealed: null }) });
    if (files ?? kept) await request.where('run_id', '=', id).execute();
    await tx.deleteFrom('run_steps').where('run_id', '=', id).execute();
    await deleteRows(tx, 'run_events', id, events);
    await deleteRows(tx, 'run_writes', id, writes);
    return true;
  });
}
