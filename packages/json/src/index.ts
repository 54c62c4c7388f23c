export * from './text.ts';
export * from './value.ts';
