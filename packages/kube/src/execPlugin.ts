import { spawn } from 'node:child_process';
import { basename, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { once } from 'node:events';
import { listAt, stringAt, stringifyJson, type JsonObject } from '@fieldwork/json';
import { unlessAborted } from './abort.ts';
import { excerpt, stringsAt, tryParse } from './answer.ts';
import type { Credential } from './credentials.ts';
import { bearer } from './identity.ts';

export interface Plugin {
  /** The kubeconfig's `exec` entry. */
  exec: JsonObject;
  /** The folder of the kubeconfig that holds it. */
  folder: string;
  /** What the plugin is told if it asks with `provideClusterInfo`. */
  cluster: object;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
}

export async function runPlugin(plugin: Plugin, closed: AbortSignal): Promise<Credential> {
  const command = stringAt(plugin.exec, 'command');
  if (!command) throw new Error('The exec entry of the kubeconfig names no command.');
  const subject = `The credential plugin "${command}"`;
  const output = tryParse(await run(plugin, command, subject, closed));
  const [token, cert, key, expiry] = [
    'token',
    'clientCertificateData',
    'clientKeyData',
    'expirationTimestamp',
  ].map((field) => stringAt(output, 'status', field) || undefined);
  if (!token && !(cert && key)) {
    throw new Error(`${subject} printed no ExecCredential with a token or a certificate and key.`);
  }
  const expiresAt = Date.parse(expiry ?? '') || Infinity;
  return { authorization: token && bearer(token), cert, key, expiresAt };
}

async function run(plugin: Plugin, command: string, subject: string, closed: AbortSignal) {
  const { exec, folder, timeoutMs } = plugin;
  // As in kubectl, a bare name is looked up on PATH and a path is relative to the kubeconfig.
  const file = basename(command) === command ? command : resolve(folder, command);
  const child = spawn(file, stringsAt(exec, 'args'), {
    env: environment(plugin),
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let said = '';
  child.stderr.setEncoding('utf8').on('data', (part: string) => (said += part));
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), timeoutMs);
  const failure = (what: string, detail = excerpt(said)) =>
    new Error(`${subject} ${what}${detail ? `: ${detail}` : '.'}`);
  try {
    const finished = Promise.all([text(child.stdout), once(child, 'close')]);
    const [output] = await unlessAborted(unlessAborted(finished, closed), stop.signal);
    if (child.exitCode === 0) return output;
  } catch (error) {
    child.kill('SIGKILL');
    child.stdout.destroy();
    child.stderr.destroy();
    if (stop.signal.aborted) throw failure(`did not finish within ${timeoutMs / 1000} s`);
    const { code = 'stopped' } = error as NodeJS.ErrnoException;
    const what = code === 'ENOENT' ? 'is not installed' : `could not be run (${code})`;
    throw failure(what, excerpt(stringAt(exec, 'installHint') ?? ''));
  } finally {
    clearTimeout(timer);
  }
  throw failure(`failed (${child.signalCode ?? `exit code ${child.exitCode}`})`);
}

function environment({ exec, cluster, env }: Plugin): NodeJS.ProcessEnv {
  const own = listAt(exec, 'env').map((entry): [string, string] => [
    stringAt(entry, 'name') ?? '',
    stringAt(entry, 'value') ?? '',
  ]);
  const info = {
    kind: 'ExecCredential',
    apiVersion: stringAt(exec, 'apiVersion') ?? 'client.authentication.k8s.io/v1',
    spec: { interactive: false, cluster: exec.provideClusterInfo === true ? cluster : undefined },
  };
  return { ...env, ...Object.fromEntries(own), KUBERNETES_EXEC_INFO: stringifyJson(info) };
}
