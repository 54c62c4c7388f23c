// Shared by the npm scripts. They run before anything is installed, so they import only Node.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PNPM = 'pnpm@12.30.1';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const bundle = join(root, 'dist', 'fieldwork.js');

const buildStamp = join(root, 'node_modules', '.fieldwork-build');
const read = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);

/** Runs a program of the workspace or the PATH, and returns whether it succeeded. */
export function attempt(command, args, { folder = '.', env = process.env, stdout = 1 } = {}) {
  const cwd = join(root, folder);
  const bins = [cwd, root].map((each) => join(each, 'node_modules', '.bin'));
  const { status, error } = spawnSync(command, args, {
    cwd,
    env: { ...env, PATH: [...bins, process.env.PATH].join(delimiter) },
    stdio: ['inherit', stdout, 'inherit'],
    // There these programs are .cmd files.
    shell: process.platform === 'win32',
  });
  if (error) console.error(`Could not run ${command}: ${error.message}`);
  return status === 0;
}

/** A set-up step. It writes to standard error, which leaves standard output to the real command. */
export function step(command, args, options) {
  if (!attempt(command, args, { stdout: 2, ...options })) process.exit(1);
}

export function install() {
  const installed = read(join(root, 'node_modules', '.pnpm', 'lock.yaml'));
  if (installed === read(join(root, 'pnpm-lock.yaml'))) return;
  // npm hands its own flags down as variables: those of `install -g` would send pnpm elsewhere.
  const inherited = /^(npm_config_(global|prefix|location|dry_run|omit)|NODE_ENV)$/i;
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !inherited.test(name)),
  );
  // With CI set, pnpm replaces a node_modules that npm made without asking.
  step('npx', ['-y', PNPM, 'install', '--frozen-lockfile'], { env: { ...env, CI: 'true' } });
}

function* filesUnder(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.name === 'node_modules' || entry.name === 'test') continue;
    if (entry.isDirectory()) yield* filesUnder(join(folder, entry.name));
    else yield join(folder, entry.name);
  }
}

function sourceFingerprint() {
  const files = [
    ...['apps', 'packages'].flatMap((folder) => [...filesUnder(join(root, folder))]),
    ...['package.json', 'pnpm-lock.yaml', 'vite.server.config.ts', 'scripts/sharedShapes.ts'].map(
      (file) => join(root, file),
    ),
  ];
  const hash = createHash('sha256');
  for (const file of files) {
    hash.update(`${file} ${statSync(file, { throwIfNoEntry: false })?.mtimeMs}\n`);
  }
  return hash.digest('hex');
}

export function build() {
  install();
  const fingerprint = sourceFingerprint();
  // Any other value would put React's development build in the page.
  const env = { ...process.env, NODE_ENV: 'production' };
  rmSync(buildStamp, { force: true });
  rmSync(join(root, 'dist'), { recursive: true, force: true });
  console.error('Building Fieldwork');
  step('vite', ['build', '--logLevel', 'warn', '--config', 'vite.server.config.ts'], { env });
  step('vite', ['build', '--logLevel', 'warn'], { env, folder: 'apps/web' });
  step('node', ['scripts/declarations.js']);
  cpSync(join(root, 'packages/sources/src/templates'), join(root, 'dist/templates'), {
    recursive: true,
  });
  writeFileSync(buildStamp, fingerprint);
}

export function buildIfChanged() {
  if (!existsSync(bundle) || read(buildStamp) !== sourceFingerprint()) build();
}

/** npm passes a signal to its shell, and some shells then die without passing it on. */
export function endWithParent() {
  const parent = process.ppid;
  let signalled = false;
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => {
      signalled = true;
      // Listening turned off the default, which is to end at once.
      if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
    });
  }
  const timer = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(timer);
    // After Ctrl-C we are already stopping, and a second signal would cancel running applies.
    if (!signalled) process.kill(process.pid, 'SIGTERM');
  }, 500).unref();
}
