export { localUser, preview, type Caller, type Change, type Target } from './change.ts';
export { HistoryError, ShuttingDown } from './errors.ts';
export { openHistory, type History } from './history.ts';
export { loadInstallation, type Installation } from './installation.ts';
export type { JournalEntry } from './journal.ts';
export { createRunner, type Runner } from './runner.ts';
