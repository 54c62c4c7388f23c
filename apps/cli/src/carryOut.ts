import type { StreamEvent, SummaryEvent } from '@fieldwork/api';
import type { Cluster } from '@fieldwork/kube';
import {
  createRunner,
  loadInstallation,
  localUser,
  openHistory,
  preview,
  type Change,
} from '@fieldwork/runs';
import { EXIT } from './errors.ts';
import { dataDirOf, type GlobalOptions } from './options.ts';
import { onInterrupts } from './signals.ts';
import { note, printJson, showProgress } from './terminal.ts';

export type Reporter = (event: StreamEvent) => void;

const PHASES = { checking: 'Checking', writing: 'Applying', waiting: 'Waiting' };

async function follow(events: AsyncIterable<StreamEvent>, report: Reporter) {
  let summary: SummaryEvent | undefined;
  showProgress('Reading the cluster');
  try {
    for await (const event of events) {
      if (event.type === 'progress') {
        showProgress(`${PHASES[event.phase]} ${event.done} of ${event.total}`);
      } else if (event.type === 'summary') {
        showProgress('');
        summary = event;
      }
      report(event);
    }
  } finally {
    showProgress('');
  }
  if (!summary) throw new Error('The events ended without a summary.');
  return summary;
}

/** Previews a change, or runs and records it. `-o json` prints the events instead of the report. */
export async function carryOut(
  change: Change,
  cluster: Cluster,
  options: GlobalOptions & { dryRun?: boolean; output?: 'json' },
  reporter: Reporter,
): Promise<SummaryEvent> {
  const report: Reporter = options.output === 'json' ? (event) => printJson(event) : reporter;
  const installation = await loadInstallation({ dataDir: dataDirOf(options) });
  const target = { cluster, caller: { user: localUser(), source: 'command' as const } };
  if (options.dryRun) return follow(preview(installation, change, target), report);

  const history = await openHistory(installation);
  const runner = createRunner(installation, history);
  let started = false;
  let cancelled = false;
  onInterrupts(
    () => {
      note('Cancelling: writes in flight will finish. Press Ctrl-C again to quit now.', 'yellow');
      cancelled = true;
      runner.cancelAll();
    },
    () => {
      showProgress('');
      note('Quit. "fieldwork history last" shows what was written, and what to check.', 'yellow');
      process.exit(EXIT.cancelled);
    },
  );
  try {
    return await follow(runner.run(change, target), (event) => {
      started = true;
      report(event);
    });
  } catch (error) {
    // Once a run has started, cancelling ends it with a summary instead.
    if (!cancelled || started) throw error;
    note('Cancelled. Nothing was written.');
    return process.exit(EXIT.cancelled);
  } finally {
    await runner.finish();
    await history.close();
  }
}

export function exitCodeOf({ ok, stopped }: SummaryEvent): number {
  if (ok) return EXIT.ok;
  return stopped === 'cancelled' ? EXIT.cancelled : EXIT.notOk;
}
