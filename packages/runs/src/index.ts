export { clientOf, localUser, type Caller, type Target } from './caller.ts';
export { preview, type Change } from './change.ts';
export { HistoryError, ShuttingDown } from './errors.ts';
export { openHistory, type History } from './history.ts';
export { loadInstallation, type Installation } from './installation.ts';
export type { JournalEntry } from './journal.ts';
export { createRunner, type Runner } from './runner.ts';
