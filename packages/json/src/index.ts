export * from './base64.ts';
export * from './text.ts';
export * from './value.ts';
