import type { RunInfo } from '@fieldwork/api';
import type { Command } from 'commander';
import { carryOut, exitCodeOf, withHistory } from '../carryOut.ts';
import { UsageError } from '../errors.ts';
import { dataDirOf, outputOption, withCluster, type GlobalOptions } from '../options.ts';
import {
  addChoiceOptions,
  addDeleteOptions,
  choiceRequestOf,
  deleteRequestOf,
  type ChoiceOptions,
  type DeleteOptions,
} from '../planOptions.ts';
import { diffReporter } from '../report/diff.ts';
import { resultsReporter } from '../report/results.ts';
import { note } from '../terminal.ts';
import { addWaitOptions, waitRequestOf, type WaitOptions } from '../waitOptions.ts';

interface UndoOptions extends GlobalOptions, ChoiceOptions, DeleteOptions, WaitOptions {
  dryRun?: boolean;
  continueOnError?: boolean;
  output?: 'json';
}

const HELP = `
"last" is the newest run that wrote anything on the context's cluster. An undo is a run too,
so a second "undo last" puts the change back. A field that someone has edited since is a
conflict: --leave keeps their edit, and --take undoes it as well.

Examples:
  fieldwork undo last --dry-run
  fieldwork undo 3fa9c1d07b42 --leave .spec.replicas
  fieldwork undo last --confirm-delete Namespace/shop`;

function lastWriter(options: GlobalOptions, cluster: string): Promise<RunInfo> {
  return withHistory(options, async ({ history }) => {
    let cursor: string | undefined;
    do {
      const page = await history.list({ cluster, cursor, limit: 200 });
      const run = page.runs.find(({ changed }) => changed > 0);
      if (run) return run;
      cursor = page.next;
    } while (cursor);
    throw new UsageError(`No run in ${dataDirOf(options)} wrote anything on ${cluster}.`);
  });
}

export function addUndoCommand(program: Command): void {
  const command = program
    .command('undo')
    .description('reverse a run: restore values and owners, delete what it created')
    .argument('<run>', 'the id of a run, or "last"');
  addWaitOptions(addDeleteOptions(addChoiceOptions(command)))
    .option('--dry-run', 'show the diff, and write nothing')
    .option('--continue-on-error', 'undo the rest although some objects cannot be')
    .addOption(outputOption())
    .addHelpText('after', HELP)
    .action(async (id: string) => {
      const options = command.optsWithGlobals<UndoOptions>();
      const summary = await withCluster(options, async (cluster) => {
        const last = id === 'last' ? await lastWriter(options, cluster.name) : undefined;
        if (last) note(`Run ${last.id}: ${last.kind} by ${last.user} at ${last.startedAt}`, 'dim');
        const request = {
          run: last?.id ?? id,
          ...choiceRequestOf(options),
          ...deleteRequestOf(options),
          ...waitRequestOf(options),
          continueOnError: options.continueOnError,
        };
        const reporter = options.dryRun ? diffReporter() : resultsReporter(options);
        return carryOut({ kind: 'undo', request }, cluster, options, reporter);
      });
      process.exitCode = exitCodeOf(summary);
    });
}
