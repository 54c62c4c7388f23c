export { inspectBundle } from './bundles.ts';
export { clientOf, localUser, type Caller, type Target } from './caller.ts';
export type { Change } from './change.ts';
export { HistoryError, ShuttingDown } from './errors.ts';
export { History, openHistory } from './history.ts';
export { loadInstallation, type Installation } from './installation.ts';
export { createRunner, type Runner } from './runner.ts';
export { seal, unseal } from './seal.ts';
