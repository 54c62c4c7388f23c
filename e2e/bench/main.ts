import { mkdtemp, rm } from 'node:fs/promises';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { startTestCluster } from '@fieldwork/testbed';
import { chart } from './chart.ts';
import { consequences } from './consequences.ts';
import { growth } from './growth.ts';
import { history } from './history.ts';
import { inventory } from './inventory.ts';
import { oneObject } from './oneObject.ts';
import { page } from './page.ts';
import { scale } from './scale.ts';
import { stalls } from './stalls/index.ts';
import { versusKubectl } from './versusKubectl.ts';

const PARTS = {
  one: (setting) => oneObject({ rounds: 21, ...setting }),
  loopback: (setting) => versusKubectl({ rounds: 5, ...setting }, 0),
  distant: (setting) => versusKubectl({ rounds: 3, ...setting }, 30),
  async chart(setting) {
    await chart({ rounds: 5, ...setting }, 0);
    await chart({ rounds: 3, ...setting }, 30);
  },
  scale: (setting) => scale({ rounds: 3, ...setting }),
  consequences: (setting) => consequences({ rounds: 9, ...setting }),
  growth: (setting) => growth({ rounds: 3, ...setting }),
  inventory: (setting) => inventory({ rounds: 3, ...setting }),
  history: (setting) => history({ rounds: 5, ...setting }),
  page,
  stalls,
};

const { values, positionals } = parseArgs({
  options: { rounds: { type: 'string' } },
  allowPositionals: true,
});
const names = positionals.length > 0 ? positionals : Object.keys(PARTS);
if (!names.every((name) => name in PARTS) || !/^[1-9]\d*$/.test(values.rounds ?? '1')) {
  console.error(`Usage: npm run bench -- [${Object.keys(PARTS).join('|')} …] [--rounds N]`);
  process.exit(2);
}

console.log(`${cpus().length} cores (${cpus()[0].model}), Node ${process.version}`);
for (const name of names) {
  // No controllers, whose work would fall on whichever contender came next.
  const cluster = await startTestCluster();
  const folder = await mkdtemp(join(tmpdir(), 'fieldwork-bench-'));
  try {
    await PARTS[name]({ cluster, folder, ...(values.rounds && { rounds: Number(values.rounds) }) });
  } finally {
    await cluster.stop();
    await rm(folder, { recursive: true, force: true });
  }
}
