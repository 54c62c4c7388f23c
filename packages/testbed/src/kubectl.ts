import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { findBinaries, type Binaries } from '@fieldwork/sandbox/testing';

export interface KubectlOptions {
  input?: string;
  /** Set to false to get a failure as a result. */
  reject?: boolean;
}

export interface KubectlResult {
  stdout: string;
  stderr: string;
  exitCode: number;
}

/** The sandbox's own programs, so that kubectl's version matches the server's. */
export async function binaries(): Promise<Binaries & { kubectl: string }> {
  const found = await findBinaries();
  if (!found.kubectl) throw new Error(`The tests need a kubectl beside ${found.apiServer}`);
  return { ...found, kubectl: found.kubectl };
}

export async function runKubectl(
  kubeconfig: string,
  args: string[],
  { input, reject = true }: KubectlOptions = {},
): Promise<KubectlResult> {
  const child = spawn((await binaries()).kubectl, ['--kubeconfig', kubeconfig, ...args], {
    env: { ...process.env, KUBECACHEDIR: join(dirname(kubeconfig), 'kubectl-cache') },
  });
  // kubectl may exit without reading its input; its exit code tells the story.
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  const exitCode = child.exitCode ?? -1;
  if (reject && exitCode !== 0) {
    throw new Error(`kubectl ${args.join(' ')} exited with ${exitCode}:\n${stderr || stdout}`);
  }
  return { stdout, stderr, exitCode };
}
