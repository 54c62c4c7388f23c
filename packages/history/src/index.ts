export { openDataFolder, resolveDataDir, type FolderAccess } from './dataFolder.ts';
export { HistoryError, type Log } from './errors.ts';
export { History } from './history.ts';
export type { KeptRun } from './keptRuns.ts';
export { loadKeys, replaceLostKey, type Keys } from './keys.ts';
export { maskEvent, storableRequest } from './masking.ts';
export { maskPlaintextStep } from './plaintextRecords.ts';
export { markTexts, withoutTexts, withTexts } from './requestTexts.ts';
export {
  cipherOf,
  seal,
  sealInSteps,
  sealLabels,
  tryUnseal,
  tryUnsealInSteps,
  undecryptable,
  unseal,
} from './seal.ts';
export { RunTotals } from './runTotals.ts';
