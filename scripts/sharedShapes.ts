import { parseSync, Visitor, type Plugin } from 'vite';

/**
 * In Node 20, each object made by `{ ...first, more }` gets a hidden class of its own. That makes it
 * ten times as costly, and slows all code that reads it. An empty spread in front changes no value,
 * and has V8 build the object in the usual way.
 */
export function withSharedShapes(code: string): string {
  const starts: number[] = [];
  new Visitor({
    ObjectExpression({ properties: [first, second] }) {
      if (first?.type === 'SpreadElement' && second) starts.push(first.start);
    },
  }).visit(parseSync('chunk.js', code).program);
  const cuts = [0, ...starts.toSorted((a, b) => a - b)];
  return cuts.map((start, index) => code.slice(start, cuts[index + 1])).join('...null, ');
}

export const sharedShapes = (): Plugin => ({
  name: 'shared-shapes',
  // In any earlier hook, the bundler would remove an empty spread as useless.
  generateBundle(_options, bundle) {
    for (const file of Object.values(bundle))
      if (file.type === 'chunk') file.code = withSharedShapes(file.code);
  },
});
