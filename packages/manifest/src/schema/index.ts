export { checkObject } from './check.ts';
export { schemaFromCrd, schemaFromDocument, type KindSchema } from './kinds.ts';
export type { SchemaNode } from './node.ts';
