export { proposeManifest } from './apply/propose.ts';
export * from './browse/index.ts';
export type * from './journal.ts';
export { proposeOwnershipEdit } from './ownership/propose.ts';
export * from './readiness/index.ts';
export { Refusal } from './refusal.ts';
export { execute, type ExecuteOptions } from './run/execute.ts';
export { plan } from './run/plan.ts';
export type { Environment, Proposal } from './step.ts';
