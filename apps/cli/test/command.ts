import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { beforeAll, describe, onTestFinished, vi } from 'vitest';
import { apiAt, serve as serveInProcess, tempFolder, TOKEN } from '../../server/test/support.ts';
import { sharedBundle } from './bundle.ts';

/** Without its capabilities, root is bound by the modes of files as anyone is. */
const UNPRIVILEGED =
  process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-all', '--inh-caps=-all'] : [];
let bundle: string;

/** Tests run the bundle that people run, which also starts several times faster than the source. */
export function bundleCommand() {
  beforeAll(async () => void (bundle = await sharedBundle()));
}

/** Whether this is the `remote` project, in which every command goes through a server. */
export const isRemote = () => process.env.FIELDWORK_TEST_REMOTE === '1';

/** Tests that have no meaning with --remote, because they are about something that it does not use. */
export function localOnly(
  about: 'the kubeconfig' | 'the data folder' | 'serve' | 'the flags',
  tests: () => void,
) {
  if (isRemote()) return;
  describe(`${about}, on this machine`, () => {
    tests();
  });
}

/** Takes a flag and its value out of the arguments. */
function take(args: string[], flag: string) {
  const at = args.indexOf(flag);
  return at < 0 ? undefined : args.splice(at, 2)[1];
}

/**
 * A folder to work in, with its own data folder and no kubeconfig but the one given. In the `remote`
 * project, only a server in this process has that kubeconfig. There, `run` gives a `--kubeconfig`
 * or `--data-dir` to another such server.
 */
export async function workplace(kubeconfig?: string, files = {}) {
  const folder = await tempFolder();
  const dataDir = join(folder, 'data');
  const write = async (name, content) => {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  };
  for (const [name, content] of Object.entries(files)) await write(name, content);

  const servers = new Map();
  function serverFor(path = kubeconfig, data = 'data') {
    const key = `${path} ${data}`;
    const options = { dataDir: join(folder, `server-${data}`) };
    if (!servers.has(key)) servers.set(key, serveInProcess(resolve(folder, path), options));
    return servers.get(key);
  }
  const usualServer = isRemote() && kubeconfig ? await serverFor() : undefined;

  function start(
    args: string[],
    {
      input = '',
      env = {},
      terminal = false,
      columns = 0,
      stdoutFile = '',
      unprivileged = false,
      server = usualServer,
    } = {},
  ) {
    const line = [
      ...(unprivileged ? UNPRIVILEGED : []),
      process.execPath,
      join(bundle, 'fieldwork.js'),
      ...(server ? ['--remote', server.origin] : []),
      ...args,
    ];
    const quoted = line.map((word) => `'${word}'`).join(' ');
    const direct = stdoutFile ? ['sh', '-c', `exec ${quoted} >${stdoutFile}`] : line;
    const sized = columns ? `stty cols ${columns}; exec ${quoted}` : quoted;
    const [program, ...words] = terminal ? ['script', '-qec', sized, '/dev/null'] : direct;
    const child = spawn(program, words, {
      cwd: folder,
      env: {
        PATH: process.env.PATH,
        HOME: folder,
        KUBECONFIG: server ? undefined : kubeconfig,
        FIELDWORK_DATA_DIR: dataDir,
        // Shared, so that each test starts as quickly as a person's second command does.
        FIELDWORK_CACHE_DIR: join(bundle, '../cache'),
        FIELDWORK_TOKEN: TOKEN,
        ...env,
      },
    });
    child.stdin.on('error', () => {}).end(input);
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    }
    const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
    const kill = (signal) => (child.kill(signal), ended);
    onTestFinished(() => kill('SIGKILL'));
    let hasEnded = false;
    void ended.then(() => (hasEnded = true));
    async function printed(pattern: RegExp) {
      const find = () => pattern.exec(output.stdout + output.stderr);
      await vi.waitUntil(() => find() ?? hasEnded, { timeout: 150_000 }).catch(() => {});
      const match = find();
      if (!match) throw new Error(`No ${pattern} in:\n${output.stdout}${output.stderr}`);
      return match;
    }
    return { child, ended, kill, printed };
  }

  async function serve(args: string[] = [], options = {}) {
    const running = start(['--port', '0', ...args], options);
    const [, origin] = await running.printed(/(http:\/\/\S+)\/\?token=/);
    return { ...running, ...apiAt(origin) };
  }

  async function run([...args]: string[], options = {}) {
    const server =
      usualServer && (await serverFor(take(args, '--kubeconfig'), take(args, '--data-dir')));
    return start(args, { server, ...options }).ended;
  }
  return { folder, dataDir, write, start, run, serve };
}

export const lines = (text: string) => text.split('\n').filter(Boolean);
