export { SandboxError } from './errors.ts';
export { examples, type Example } from './examples.ts';
export { startSandbox, type Sandbox, type SandboxOptions } from './sandbox.ts';
