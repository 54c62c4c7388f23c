import { spawn, type ChildProcess } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { SandboxError } from './errors.ts';

// Reads the list of live process ids, a line per change, and kills them when its input closes,
// which the system does even if we are killed. It is text so that it survives bundling.
const REAPER = `
let pids = [];
require('node:readline').createInterface({ input: process.stdin })
  .on('line', (line) => { pids = JSON.parse(line); })
  .on('close', () => { for (const pid of pids) try { process.kill(pid, 'SIGKILL'); } catch {} });
`;

const STOP_GRACE_MS = 5000;
const TAIL_BYTES = 4096;
const TAIL_LINES = 15;

export interface Program {
  name: string;
  path: string;
  args: string[];
  /** Set if it has data to flush. Others are killed: a polite API server waits for its watches. */
  stopGently?: boolean;
}

export interface Supervisor {
  start(program: Program): void;
  /** Aborts, with a SandboxError as its reason, when a program ends without being asked to. */
  failure: AbortSignal;
  logTail(name: string): Promise<string>;
  /** Stops every program, the last started first. */
  stop(): Promise<void>;
}

function whenEnded(child: ChildProcess): Promise<string> {
  return new Promise((resolve) => {
    child.on('error', (error) => resolve(`could not be started (${error.message})`));
    child.on('exit', (code, signal) =>
      resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`),
    );
  });
}

async function readTail(path: string): Promise<string> {
  const file = await open(path);
  try {
    const position = Math.max(0, (await file.stat()).size - TAIL_BYTES);
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(TAIL_BYTES), position });
    return buffer.toString('utf8', 0, bytesRead).trim().split('\n').slice(-TAIL_LINES).join('\n');
  } finally {
    await file.close();
  }
}

export function createSupervisor(logFolder: string): Supervisor {
  // Everything is detached so that Ctrl-C reaches only us, and we stop the programs in order.
  const reaper = spawn(process.execPath, ['-e', REAPER], {
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: { ...process.env, NODE_OPTIONS: '' },
  });
  const reaperEnded = whenEnded(reaper);
  // If someone kills the reaper, stop() still works.
  reaper.stdin.on('error', () => {});

  // etcd refuses to start when a variable such as ETCD_DATA_DIR shadows one of its flags.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith('ETCD_')),
  );
  const running = new Map<ChildProcess, { program: Program; ended: Promise<string> }>();
  const failure = new AbortController();
  let stopping = false;

  const logPath = (name: string) => join(logFolder, `${name}.log`);
  const tellReaper = () =>
    reaper.stdin.write(`${JSON.stringify([...running.keys()].flatMap(({ pid }) => pid ?? []))}\n`);

  async function logTail(name: string): Promise<string> {
    const tail = await readTail(logPath(name)).catch(() => '');
    return tail && `\nThe end of ${logPath(name)}:\n${tail}`;
  }

  function start(program: Program): void {
    const log = openSync(logPath(program.name), 'w', 0o600);
    const child = spawn(program.path, program.args, {
      detached: true,
      windowsHide: true,
      stdio: ['ignore', log, log],
      env,
    });
    closeSync(log);
    const ended = whenEnded(child);
    running.set(child, { program, ended });
    tellReaper();
    void ended.then(async (how) => {
      running.delete(child);
      tellReaper();
      if (stopping) return;
      const tail = await logTail(program.name);
      failure.abort(new SandboxError(`The sandbox's ${program.name} ${how}.${tail}`));
    });
  }

  async function stop(): Promise<void> {
    stopping = true;
    for (const [child, { program, ended }] of [...running].reverse()) {
      const timer = setTimeout(() => child.kill('SIGKILL'), STOP_GRACE_MS);
      if (child.pid) child.kill(program.stopGently ? 'SIGTERM' : 'SIGKILL');
      await ended;
      clearTimeout(timer);
    }
    reaper.stdin.end();
    await reaperEnded;
  }

  return { start, failure: failure.signal, logTail, stop };
}
