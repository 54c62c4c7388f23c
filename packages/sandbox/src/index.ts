export { SandboxError } from './errors.ts';
export { startSandbox, type Sandbox, type SandboxOptions } from './sandbox.ts';
