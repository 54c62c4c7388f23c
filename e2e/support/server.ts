import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const TOKEN = 'token-of-the-browser-tests';
export const ROOT = join(import.meta.dirname, '../..');

export interface Server {
  /** The origin, with no token. */
  url: string;
  dataDir: string;
  stop: (signal?: NodeJS.Signals) => Promise<void>;
}

/** The built command or, with FIELDWORK_E2E_SOURCE=1, its source and the page in FIELDWORK_WEB_DIR. */
const command =
  process.env.FIELDWORK_E2E_SOURCE === '1'
    ? ['--import', 'tsx', 'apps/cli/src/main.ts']
    : ['dist/fieldwork.js'];

/** Runs `fieldwork serve` on a free port: for that kubeconfig, or else with a sandbox of its own. */
export function startServer(kubeconfig?: string, flags: string[] = []): Promise<Server> {
  return serveWith([...(kubeconfig ? ['--kubeconfig', kubeconfig] : ['--sandbox']), ...flags]);
}

export async function serveWith(flags: string[]): Promise<Server> {
  const dataDir = await mkdtemp(join(tmpdir(), 'fieldwork-e2e-'));
  const child = spawn(
    process.execPath,
    [...command, 'serve', '--port', '0', '--data-dir', dataDir, ...flags],
    { cwd: ROOT, env: { ...process.env, FIELDWORK_TOKEN: TOKEN } },
  );
  const exited = once(child, 'exit');
  async function stop(signal: NodeJS.Signals = 'SIGTERM') {
    child.kill(signal);
    await exited;
    await rm(dataDir, { recursive: true, force: true });
  }

  let output = '';
  const listening = new Promise<string>((resolve) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        output += text;
        const origin = /ready at (http:\/\/[\w.-]+:\d+)\D/.exec(output)?.[1];
        if (origin) resolve(origin);
      });
    }
  });
  const url = await Promise.race([listening, exited.then(() => undefined)]);
  if (url) return { url, dataDir, stop };
  await stop();
  throw new Error(`fieldwork serve ended before it listened:\n${output}`);
}
