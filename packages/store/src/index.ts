export { listRuns } from './listRuns.ts';
export * from './readRuns.ts';
export type { Entry, NewRun, OpenRun, Overview, StoredWrite, Worker } from './records.ts';
export { openSqlite } from './sqlite.ts';
export type { Database } from './tables.ts';
export * from './writeRuns.ts';
