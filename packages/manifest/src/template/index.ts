export { readTemplate } from './read.ts';
export { printObjects, renderTemplate } from './render.ts';
export type { Parameter, Template } from './types.ts';
