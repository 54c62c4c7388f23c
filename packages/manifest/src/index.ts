export { cleanExported } from './clean.ts';
export { editManifest } from './edit.ts';
export { LIMITS } from './limits.ts';
export { KEEP_LIVE, WITHHELD } from './placeholders.ts';
export { printLines, printYaml } from './print.ts';
export { readManifest } from './read.ts';
export { applyEdits } from './source.ts';
export type * from './types.ts';
export { withholdObject, withholdSecrets } from './withhold.ts';
