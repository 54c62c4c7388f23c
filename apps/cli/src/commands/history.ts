import { ProblemError, RUN_STATUSES, runListQuerySchema } from '@fieldwork/api';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { withConnection, type Connection } from '../connection.ts';
import { UsageError } from '../errors.ts';
import { integerBetween, outputOption, type GlobalOptions } from '../options.ts';
import { bundleName } from '../planOptions.ts';
import { consequencesFirst } from '../report/consequences.ts';
import { diffReporter } from '../report/diff.ts';
import { printRunHeader, printRuns } from '../report/runs.ts';
import { note, printJson } from '../terminal.ts';

interface HistoryOptions extends GlobalOptions {
  output?: 'json';
  search?: string;
}

const HELP = `
--context keeps to one cluster's runs. With -o json, one run is printed as its full export.

Examples:
  fieldwork history
  fieldwork history --object deploy/web -n shop --since 2026-01-31
  fieldwork history last
  fieldwork history 3fa9c1d07b42 -o json > run.json`;

function time(value: string): string {
  if (runListQuerySchema.shape.since.safeParse(value).success) return value;
  throw new InvalidArgumentError('Expected a time such as 2026-01-31 or 2026-01-31T09:00:00Z.');
}

function cursor(value: string): string {
  if (runListQuerySchema.shape.cursor.safeParse(value).success) return value;
  throw new InvalidArgumentError('Expected the cursor that an earlier page printed.');
}

const queryOf = (options: HistoryOptions) =>
  runListQuerySchema.parse({ ...options, cluster: options.context, text: options.search });

async function findRun({ fieldwork, place }: Connection, given: string, options: HistoryOptions) {
  const id =
    given === 'last'
      ? (await fieldwork.listRuns({ ...queryOf(options), limit: 1 })).runs[0]?.id
      : given;
  if (id === undefined) throw new UsageError(`There is no run in ${place}.`);
  return fieldwork.getRun({ id }).catch((error: unknown) => {
    const isUnknown = error instanceof ProblemError && error.problem.code === 'unknown-run';
    throw isUnknown ? new UsageError(`There is no run "${id}" in ${place}.`) : error;
  });
}

async function showRun(connection: Connection, given: string, options: HistoryOptions) {
  const { fieldwork } = connection;
  const run = await findRun(connection, given, options);
  if (options.output === 'json') return printJson(await fieldwork.exportRun({ id: run.id }), 2);
  printRunHeader(run);
  const report = consequencesFirst(diffReporter());
  try {
    for await (const event of fieldwork.followRun({ id: run.id })) report(event);
  } finally {
    report.flush();
  }
}

async function listRuns({ fieldwork }: Connection, options: HistoryOptions): Promise<void> {
  const page = await fieldwork.listRuns(queryOf(options));
  if (options.output === 'json') return printJson(page, 2);
  if (page.runs.length === 0) return note('No runs found.');
  printRuns(page.runs);
  if (page.next) note(`For older runs, add --cursor ${page.next}`, 'dim');
}

export function addHistoryCommand(program: Command): void {
  const command = program.command('history');
  command
    .description('list past runs, or show what one of them did')
    .argument('[run]', 'the id of a run, or "last"')
    .option('-n, --namespace <name>', 'runs that touched this namespace')
    .option('--object <kind/name>', 'runs that included this object')
    .addOption(new Option('--status <status>', 'runs that stand so').choices(RUN_STATUSES))
    .option('--kind <kind>', 'runs of this kind: apply, ownership, undo, delete or delete-bundle')
    .option('--bundle <name>', 'runs of this bundle', bundleName)
    .option('--user <name>', 'runs by this user')
    .option('--search <text>', "text in a run's id, user, message, commit, objects or manifest")
    .option('--since <time>', 'runs that started at or after this time', time)
    .option('--until <time>', 'runs that started before this time', time)
    .option('--limit <number>', 'how many runs to list', integerBetween(1, 200), 20)
    .option('--cursor <cursor>', 'go on from an earlier page', cursor)
    .addOption(outputOption())
    .addHelpText('after', HELP)
    .action(async (id: string | undefined) => {
      const options = command.optsWithGlobals<HistoryOptions>();
      await withConnection(options, { history: 'read', cluster: false }, (connection) =>
        id === undefined ? listRuns(connection, options) : showRun(connection, id, options),
      );
    });
}
