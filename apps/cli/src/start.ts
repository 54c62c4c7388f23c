// Node's own modules come compiled for V8's default flags, so ours are loaded before those change.
import 'node:child_process';
import 'node:fs/promises';
import 'node:http2';
import 'node:https';
import 'node:os';
import 'node:perf_hooks';
import 'node:readline/promises';
import 'node:tty';
import { setFlagsFromString } from 'node:v8';
import { userCache } from './cacheFolder.ts';
import { cacheCodeIn } from './codeCache.ts';

/** Our work comes in short bursts, which do not repay V8's costliest optimisation, or a heap that grows in small steps. */
function tuneRuntime(): void {
  setFlagsFromString('--no-turbo-inlining');
  setFlagsFromString('--semi-space-growth-factor=16');
  // On a busy machine, the threads of a parallel collection spend most of it waiting for each other.
  setFlagsFromString('--no-parallel-scavenge');
  // Node 20 optimises so early that compiling takes a quarter of a large preview's processor time.
  // Later versions have a cheaper compiler for such code, and lack this flag.
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=300000');
  // V8 would drop the code that ran only at the start, and the cache would then lack it.
  setFlagsFromString('--no-flush-bytecode');
}

/** Sets up the process, and only then loads the program. `name` is what the person typed to start it. */
export function start(typed: string[], name?: string): void {
  tuneRuntime();
  const cache = process.env['NODE_DISABLE_COMPILE_CACHE'] ? undefined : userCache('compiled');
  if (cache) cacheCodeIn(import.meta.dirname, cache);
  void import('./program.ts').then(({ runProgram }) => runProgram(typed, name));
}
