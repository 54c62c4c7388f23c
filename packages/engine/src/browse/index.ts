export { followObject } from './follow.ts';
export { findKind } from './kinds.ts';
export { listObjects } from './list.ts';
export { ownershipMatrix } from './matrix.ts';
export { readLiveManifest, readObject } from './object.ts';
