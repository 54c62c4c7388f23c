import { defineConfig, type Plugin } from 'vite';
import { sharedShapes } from './scripts/sharedShapes.ts';

// Each of these is a chunk, which is loaded when one of its exports is first used. So none may be
// imported for a side effect. A chunk also takes those of its imports that no earlier one has.
const LIBRARIES = ['js-yaml', 'kysely', 're2js', 'string-width', 'zod'];
const PACKAGES = [
  'json',
  'fields',
  'api',
  'manifest',
  'kube',
  'relations',
  'inspect',
  'engine',
  'store',
  'history',
  'teams',
  'service',
];

const sourcesOf = (name: string, files = '') =>
  RegExp(`packages[\\\\/]${name}[\\\\/]src[\\\\/]${files}`);

// Building a schema takes time, and a preview needs only those of its request. The lists of
// names that all commands use go with those, or the other schemas would take them as their imports.
const API_PARTS = [
  { name: 'request-schemas', test: sourcesOf('api', '(requests|findingCodes|runStatuses)\\.ts') },
  { name: 'request-schemas', test: sourcesOf('engine', 'events\\.ts') },
  {
    name: 'other-schemas',
    test: sourcesOf(
      'api',
      '(bundles|changeRequests|charts|clusters|events|hotfixes|inventory|objects|plan|readiness|runs|step|templates|watching)\\.ts',
    ),
  },
];

const deferred = [
  // It is needed before the cache of compiled code is, and would otherwise be part of `history`.
  { name: 'env-paths', test: /node_modules[\\/]env-paths[\\/]/ },
  ...LIBRARIES.map((name) => ({ name, test: RegExp(`node_modules[\\\\/]${name}[\\\\/]`) })),
  ...PACKAGES.flatMap((name) => [
    ...(name === 'api' ? API_PARTS : []),
    { name, test: sourcesOf(name) },
  ]),
];

/** Does what `import defer` will: the variable holds a stand-in, which replaces itself on first use. */
const loadOnFirstUse = (): Plugin => ({
  name: 'load-on-first-use',
  renderChunk(code, chunk, _options, { chunks }) {
    const isDeferred = (file: string) => deferred.some(({ name }) => name === chunks[file]?.name);
    // A server loads them all as it starts, so that no request waits for one.
    if (chunk.facadeModuleId?.endsWith('/cli/src/serve.ts')) {
      const files = Object.keys(chunks).filter(isDeferred);
      return [code, ...files.map((file) => `require("./${file}");`)].join('\n');
    }
    return code.replaceAll(
      /^const ([\w$]+) = (require\(["']\.\/(.+)["']\));$/gm,
      (line, variable: string, load: string, file: string) =>
        isDeferred(file)
          ? `let ${variable} = new Proxy({}, { get: (_, name) => (${variable} = ${load})[name] });`
          : line,
    );
  },
});

const markAsCommonJs = (): Plugin => ({
  name: 'mark-as-commonjs',
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "commonjs" }\n' });
  },
});

// Bundles the command, server and library, so that an install needs no workspace and starts quickly.
export default defineConfig({
  publicDir: false,
  plugins: [loadOnFirstUse(), sharedShapes(), markAsCommonJs()],
  // libsql is native. Vite is loaded only by the development server, which runs from source.
  ssr: { noExternal: true, external: ['libsql', 'vite'] },
  build: {
    ssr: true,
    target: 'node20.19',
    outDir: 'dist',
    // The page is built into the same folder.
    emptyOutDir: false,
    license: { fileName: 'THIRD-PARTY-LICENSES.md' },
    rolldownOptions: {
      input: {
        fieldwork: 'apps/cli/src/main.ts',
        'kubectl-fieldwork': 'apps/cli/src/kubectlPlugin.ts',
        'kubectl_complete-fieldwork': 'apps/cli/src/kubectlCompletion.ts',
        library: 'apps/library/src/index.ts',
        readingThread: 'apps/library/src/readingThread.ts',
      },
      // The only one is in depd, which Express uses.
      checks: { eval: false },
      output: {
        // An ES module cannot be loaded on first use, and Node 20 cannot keep its compiled code.
        format: 'cjs',
        strict: true,
        dynamicImportInCjs: false,
        codeSplitting: { groups: deferred },
        entryFileNames: '[name].js',
        // Beside the entry, so that `web` is found from `import.meta.dirname` in any chunk.
        chunkFileNames: '[name]-[hash].js',
        comments: false,
      },
    },
  },
});
