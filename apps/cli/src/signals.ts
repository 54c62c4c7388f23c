/** Wrappers such as npm pass on a Ctrl-C that the terminal has already sent to all of us. */
const ECHO_MS = 500;

/** Calls one handler for each Ctrl-C or request to end, in order. The last one repeats. */
export function onInterrupts(...handlers: (() => void)[]): void {
  let last = -Infinity;
  const interrupt = () => {
    if (performance.now() - last < ECHO_MS) return;
    last = performance.now();
    (handlers.length > 1 ? handlers.shift() : handlers[0])?.();
  };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, interrupt);
}
