export * from './content.ts';
export * from './diff.ts';
export * from './fieldSet.ts';
export * from './managedFields.ts';
export * from './managers.ts';
export * from './path.ts';
export * from './secrets.ts';
