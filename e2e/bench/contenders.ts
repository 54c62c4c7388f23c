import assert from 'node:assert/strict';
import { execFile, fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, open, readFile, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { findTool } from '@fieldwork/testbed';
import { runKubectl } from '../../packages/testbed/src/kubectl.ts';
import { ROOT, TOKEN } from '../support/server.ts';

const COMMAND = join(ROOT, 'dist/fieldwork.js');
const HELM = { program: 'helm', condaPackage: 'kubernetes-helm' };

/** Gives a way to wait for something of a process, which fails once the process has ended. */
function waitingOn(child: ChildProcess, name: string, log?: string) {
  const ended = once(child, 'exit');
  return async <T>(wanted: Promise<T>): Promise<T> => {
    const first = await Promise.race([wanted.then((value) => ({ value })), ended]);
    if ('value' in first) return first.value;
    const [code, signal] = first;
    const output = log ? await readFile(log, 'utf8') : '';
    throw new Error(`${name} ended with ${signal ?? `status ${code}`}.\n${output}`.trimEnd());
  };
}

/** A kubeconfig that leads to the same cluster, through a proxy that adds this round trip. */
export async function withLatency(kubeconfig: string, roundTripMs: number) {
  const config = JSON.parse(await readFile(kubeconfig, 'utf8'));
  const url = new URL(config.clusters[0].cluster.server);
  const proxy = fork(join(import.meta.dirname, 'latency.js'), [url.port, String(roundTripMs)], {
    execArgv: [],
  });
  [url.port] = await waitingOn(proxy, 'The latency proxy')(once(proxy, 'message'));
  config.clusters[0].cluster.server = url.origin;
  await writeFile(`${kubeconfig}-distant`, JSON.stringify(config));
  return { kubeconfig: `${kubeconfig}-distant`, stop: () => proxy.kill() };
}

/** Runs the built command, with a data folder of its own and the helm that it is compared with. */
export async function commandOn(kubeconfig: string, folder: string) {
  const common = ['--kubeconfig', kubeconfig, '--data-dir', await mkdtemp(join(folder, 'data-'))];
  const env = {
    ...process.env,
    PATH: dirname(await findTool(HELM)) + delimiter + process.env.PATH,
  };
  return (args: string[]) =>
    promisify(execFile)(process.execPath, [COMMAND, ...args, ...common], { env });
}

export async function helm(kubeconfig: string, args: string[]): Promise<string> {
  const env = { ...process.env, KUBECONFIG: kubeconfig, KUBECACHEDIR: `${kubeconfig}-cache` };
  return (await promisify(execFile)(await findTool(HELM), args, { env })).stdout;
}

/** The built server, reached through its HTTP API, and the built command. A `config` names its own clusters. */
export async function startFieldwork(kubeconfig: string, folder: string, { config = '' } = {}) {
  const dataDir = await mkdtemp(join(folder, 'data-'));
  const common = ['--kubeconfig', kubeconfig, '--data-dir', dataDir];
  const flags = config ? ['--config', config, '--data-dir', dataDir] : ['--port', '0', ...common];
  // A pipe would make the server wait whenever this process is busy.
  const logFile = `${dataDir}.log`;
  const log = await open(logFile, 'w');
  const server = fork(COMMAND, ['serve', ...flags], {
    env: { ...process.env, FIELDWORK_TOKEN: TOKEN },
    execArgv: [
      '--expose-gc',
      '--import',
      join(import.meta.dirname, 'memoryProbe.js'),
      '--import',
      join(import.meta.dirname, 'stallProbe.js'),
      ...(process.env.FIELDWORK_BENCH_NODE_OPTIONS?.split(' ') ?? []),
    ],
    stdio: ['ignore', 'pipe', log.fd, 'ipc'],
  });
  const fromServer = waitingOn(server, 'fieldwork serve', logFile);
  const ready = fromServer(once(createInterface(server.stdout!), 'line'));
  const [line] = await ready.finally(() => log.close());
  const url = /http:\S+/.exec(line)![0];

  /** Checks the summary, so that a quick failure is never taken for speed. */
  async function call(route: 'plan' | 'apply' | 'undo/apply', body: object, counts: object) {
    const response = await fetch(new URL(`/api/v1/clusters/sandbox/${route}`, url), {
      method: 'POST',
      headers: { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    const last = (await response.text()).trimEnd().split('\n').at(-1)!;
    const summary = JSON.parse(last);
    assert(summary.ok, last);
    assert.deepEqual({ ...summary.counts, ...counts }, summary.counts);
    return summary;
  }
  return {
    url,
    call,
    command: (args: string[]) =>
      promisify(execFile)(process.execPath, [COMMAND, ...args, ...common]).catch((error) => {
        assert(args[0] === 'diff' && error.code === 1, error.stderr);
      }),
    async memory(): Promise<{ heapMb: number; peakMb: number }> {
      server.send('measure');
      return (await fromServer(once(server, 'message')))[0];
    },
    /** In milliseconds, since it was last asked. */
    async longestStall(): Promise<number> {
      server.send('stalls');
      return (await fromServer(once(server, 'message')))[0].longestMs;
    },
    async stop() {
      if (server.kill()) await once(server, 'exit');
    },
  };
}

export async function kubectl(kubeconfig: string, verb: 'diff' | 'apply', args: string[]) {
  const flags = ['--server-side', '--field-manager=fieldwork'];
  const { exitCode, stderr } = await runKubectl(kubeconfig, [verb, ...flags, ...args], {
    reject: false,
  });
  assert.equal(exitCode, verb === 'diff' ? 1 : 0, stderr);
}
