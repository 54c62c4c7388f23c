import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, chmod, rm } from 'node:fs/promises';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { lacksPostgres } from '../src/index.ts';

async function isListening(url) {
  const socket = connect(Number(new URL(url).port), '127.0.0.1');
  const connected = await once(socket, 'connect').then(Boolean, () => false);
  socket.destroy();
  return connected;
}

test('PostgreSQL ends with a process that is killed', { timeout: 300_000 }, async ({ skip }) => {
  skip(await lacksPostgres());
  const folder = await mkdtemp(join(tmpdir(), 'fieldwork-test-'));
  await chmod(folder, 0o755);
  onTestFinished(() => rm(folder, { recursive: true, force: true, maxRetries: 10 }));
  const script = `import { startPostgres } from '${new URL('../src/postgres.ts', import.meta.url).href}';
    console.log(await (await startPostgres()).database());`;
  const owner = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], {
    env: { ...process.env, TMPDIR: folder },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void owner.kill());
  const url = String(await once(owner.stdout, 'data'));
  expect(await isListening(url)).toBe(true);
  owner.kill('SIGKILL');
  await expect.poll(() => isListening(url), { timeout: 30_000 }).toBe(false);
});
