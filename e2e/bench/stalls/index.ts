import { startFieldwork } from '../contenders.ts';
import { printTable } from '../timings.ts';
import { toYaml, workload } from '../workload.ts';
import { changeRequestCases } from './changeRequests.ts';
import { meterOn } from './meter.ts';
import { readingCases } from './reading.ts';
import { renderCases } from './renders.ts';
import { runCases } from './runs.ts';

/** The longest that each of the worst requests within the limits holds up all others. */
export async function stalls({ cluster, folder }) {
  const fieldwork = await startFieldwork(cluster.kubeconfig, folder);
  const wanted = new RegExp(process.env.FIELDWORK_BENCH_ROWS ?? '');
  const rows: string[][] = [];
  const setting = { cluster, folder, rows, measure: meterOn(fieldwork, rows) };
  try {
    const warmUp = { namespace: await cluster.namespace('bench'), manifest: toYaml(workload(50)) };
    await fieldwork.call('plan', warmUp, { created: 50 });
    for (const casesIn of [readingCases, runCases, renderCases, changeRequestCases]) {
      for (const name of Object.keys(casesIn(setting)).filter((each) => wanted.test(each))) {
        const cases = casesIn({ ...setting, namespace: await cluster.namespace('bench') });
        await cases[name](name).catch((error) => {
          console.error(error);
          process.exitCode = 1;
        });
      }
    }
  } finally {
    await fieldwork.stop();
    printTable('Stalls', ['Request', 'Body or answer', 'Takes', 'Longest stall'], rows);
  }
}
