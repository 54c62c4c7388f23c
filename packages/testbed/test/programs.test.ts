import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findTool, lacksTool } from '../src/index.ts';

const tool = { program: 'server', beside: 'setup', condaPackage: 'server' };

async function machineWith(programs) {
  const folder = await mkdtemp(join(tmpdir(), 'fieldwork-test-'));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  for (const name of programs) await writeFile(join(folder, name), '', { mode: 0o755 });
  return { PATH: folder, FIELDWORK_CACHE_DIR: folder };
}

test.each([
  [[], undefined, true],
  [['server'], undefined, true],
  [['server', 'setup'], undefined, false],
  [['micromamba'], undefined, false],
  [[], 'true', false],
])('with %j on PATH and CI=%s, skipping is %s', async (programs, CI, skips) => {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  expect(await lacksTool(tool, { ...(await machineWith(programs)), CI })).toBe(skips);
  const reason =
    'Skipping the tests that need server. Install server, or put micromamba on PATH.\n';
  expect(write.mock.calls).toEqual(skips ? [[reason]] : []);
});

test('a test that is not skipped fails without its program', async () => {
  await expect(findTool(tool, await machineWith([]))).rejects.toThrow('This test needs server');
});
