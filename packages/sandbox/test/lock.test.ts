import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lockFolder } from '../src/lock.ts';
import { holdPort } from '../src/ports.ts';
import { temporaryFolder } from './temporaryFolder.ts';

test('a folder has one holder at a time', async () => {
  const folder = temporaryFolder();
  const unlock = await lockFolder(folder);
  await expect(lockFolder(folder)).rejects.toThrow(`already in use by process ${process.pid}`);
  await unlock();
  const unlockAgain = await lockFolder(folder);
  await unlockAgain();
  expect(readdirSync(folder)).toEqual([]);
});

test('a claim left behind does not count, though its process id is in use again', async () => {
  const folder = temporaryFolder();
  const { port, release } = await holdPort();
  await release();
  writeFileSync(join(folder, `lock-${process.pid}-${port}-old`), '');
  const unlock = await lockFolder(folder);
  await unlock();
  expect(readdirSync(folder)).toEqual([]);
});
