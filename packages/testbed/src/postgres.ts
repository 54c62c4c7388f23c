import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chown, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { freePort } from './ports.ts';
import { findTool, isRoot, lacksTool, type Tool } from './programs.ts';

const DEBIAN = '/usr/lib/postgresql';
const USER = 'fieldwork';
/** PostgreSQL refuses to run as root, so root runs it as `nobody`. */
const NOBODY = 65_534;
/** Becomes the server, and stops it when our pipe closes, which happens even if we are killed. */
const UNTIL_INPUT_CLOSES = 'exec 3<&0; (read -r _ <&3; kill -INT $$) 2>&- & exec "$@" <&- 3<&-';

export interface Postgres {
  /** Creates an empty database, and gives its URL. */
  database: () => Promise<string>;
  /** An outage: ends the server and its connections, and keeps the data. */
  halt: () => Promise<void>;
  /** Starts it again at the same address, halting it first if need be. */
  restart: () => Promise<void>;
  /** Stops the server and deletes its data. */
  stop: () => Promise<void>;
}

async function postgresTool(): Promise<Tool> {
  const versions = await readdir(DEBIAN).catch(() => []);
  const folders = versions
    .toSorted((a, b) => Number(b) - Number(a))
    .map((version) => join(DEBIAN, version, 'bin'));
  return { program: 'postgres', beside: 'initdb', condaPackage: 'postgresql', folders };
}

export const lacksPostgres = async () => lacksTool(await postgresTool());

/** A real PostgreSQL on loopback, which never outlives this process. */
export async function startPostgres(): Promise<Postgres> {
  const bin = dirname(await findTool(await postgresTool()));
  const folder = await mkdtemp(join(tmpdir(), 'fieldwork-postgres-'));
  const [data, passwordFile] = [join(folder, 'data'), join(folder, 'password')];
  const password = randomBytes(16).toString('hex');
  const port = await freePort();
  const options = {
    cwd: folder,
    env: { PATH: process.env.PATH, LC_ALL: 'C', PGPASSWORD: password },
    ...(isRoot && { uid: NOBODY, gid: NOBODY }),
  };
  const run = (name: string, args: string[]) => promisify(execFile)(join(bin, name), args, options);
  let halt = async () => {};

  async function start(): Promise<void> {
    const settings = ['listen_addresses=127.0.0.1', 'unix_socket_directories=', 'fsync=off'];
    const command = [join(bin, 'postgres'), '-D', data, '-p', String(port)];
    const args = ['-c', UNTIL_INPUT_CLOSES, 'sh', ...command, ...settings.map((s) => `--${s}`)];
    const server = spawn('/bin/sh', args, { ...options, stdio: ['pipe', 'ignore', 'pipe'] });
    const ended = new Promise<void>((resolve) => server.on('close', () => resolve()));
    halt = () => (server.stdin.destroy(), ended);
    let log = '';
    await new Promise<void>((resolve, reject) => {
      server.stderr.on('data', (chunk: Buffer) => {
        log = (log + chunk.toString()).slice(-4096);
        if (log.includes('ready to accept connections')) resolve();
      });
      server.on('error', reject);
      void ended.then(() => reject(new Error(`PostgreSQL did not start:\n${log}`)));
    });
  }

  const stop = () => halt().then(() => rm(folder, { recursive: true, force: true }));
  try {
    await writeFile(passwordFile, password);
    if (isRoot) for (const path of [folder, passwordFile]) await chown(path, NOBODY, NOBODY);
    const access = ['--username', USER, '--pwfile', passwordFile, '--auth', 'scram-sha-256'];
    await run('initdb', ['-D', data, ...access, '--encoding', 'UTF8', '--no-sync']);
    await start();
  } catch (error) {
    await stop();
    throw error;
  }

  return {
    async database() {
      const name = `test_${randomBytes(4).toString('hex')}`;
      await run('createdb', ['-h', '127.0.0.1', '-p', String(port), '-U', USER, name]);
      return `postgres://${USER}:${password}@127.0.0.1:${port}/${name}`;
    },
    halt: () => halt(),
    restart: () => halt().then(start),
    stop,
  };
}
