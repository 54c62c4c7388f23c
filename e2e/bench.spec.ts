import { mkdir } from 'node:fs/promises';
import { expect, test } from '@playwright/test';
import { startFieldwork } from './bench/contenders.ts';

test('the benchmark says why its server did not start', async () => {
  const { outputDir } = test.info();
  await mkdir(outputDir, { recursive: true });
  await expect(startFieldwork(`${outputDir}/absent`, outputDir)).rejects.toThrow(
    /^fieldwork serve ended with status 2\.\n.*absent/,
  );
});
