export { checkObject } from './check.ts';
export { schemaFromCrd, schemaFromDocument, type KindSchema } from './kinds.ts';
export type { SchemaNode, ValueType } from './node.ts';
