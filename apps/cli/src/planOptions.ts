import {
  DEFAULT_FIELD_MANAGER,
  managerNameSchema,
  resolutionSchema,
  type Choice,
  type PlanRequest,
} from '@fieldwork/api';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { UsageError } from './errors.ts';
import {
  allowGroupOption,
  nonEmpty,
  outputOption,
  repeatable,
  type GlobalOptions,
} from './options.ts';
import { readSources } from './sources.ts';

const PROPAGATION = {
  background: 'Background',
  foreground: 'Foreground',
  orphan: 'Orphan',
} as const;

export interface PlanOptions extends GlobalOptions {
  filename: string[];
  recursive?: boolean;
  namespace?: string;
  fieldManager?: string;
  subresource?: string;
  allowGroup?: string[];
  forceConflicts?: boolean;
  take?: string[];
  leave?: string[];
  share?: string[];
  replaceImmutable?: boolean;
  cascade?: keyof typeof PROPAGATION;
  confirmDelete?: string[];
  output?: 'json';
}

function managerName(value: string): string {
  if (managerNameSchema.safeParse(value).success) return value;
  throw new InvalidArgumentError('Expected 1 to 128 bytes of printable characters.');
}

const fields = (value: string, earlier?: string[]) => repeatable(nonEmpty(value), earlier);

/** The flags that `apply` and `diff` share. */
export function addPlanOptions(command: Command): Command {
  const sources = (more: string, earlier?: string[]) => repeatable(nonEmpty(more), earlier);
  return command
    .requiredOption('-f, --filename <source...>', 'a file, folder, URL or - (repeatable)', sources)
    .option('-R, --recursive', 'read subfolders too')
    .option('-n, --namespace <name>', 'for objects without one; any other is refused', nonEmpty)
    .option('--field-manager <name>', `default: ${DEFAULT_FIELD_MANAGER}`, managerName)
    .option('--subresource <name>', 'apply to "status" or "scale"', nonEmpty)
    .addOption(allowGroupOption())
    .option('--take <path>', 'take a contested field, such as .spec.replicas (repeatable)', fields)
    .option('--leave <path>', 'leave a contested field to its owner (repeatable)', fields)
    .option('--share <path>', 'own a contested field too, at its live value (repeatable)', fields)
    .option('--force-conflicts', 'take every contested field that is not left or shared')
    .option('--replace-immutable', 'delete and recreate objects whose immutable fields change')
    .addOption(
      new Option('--cascade <policy>', "what happens to a deleted object's dependents").choices(
        Object.keys(PROPAGATION),
      ),
    )
    .option('--confirm-delete <kind/name>', 'allow a delete that takes contents along', fields)
    .addOption(outputOption());
}

function choicesOf(options: PlanOptions): Choice[] {
  const choices = resolutionSchema.options.flatMap((resolution) =>
    [...new Set(options[resolution])].map((path) => ({ path, resolution })),
  );
  const repeated = choices.find(({ path }, at) => choices.findIndex((c) => c.path === path) < at);
  if (repeated) {
    throw new UsageError(`${repeated.path} is given to more than one of --take, --leave, --share.`);
  }
  return choices;
}

export async function planRequestOf(options: PlanOptions): Promise<PlanRequest> {
  const choices = choicesOf(options);
  return {
    files: await readSources(options.filename, options),
    namespace: options.namespace,
    enforceNamespace: options.namespace === undefined ? undefined : true,
    fieldManager: options.fieldManager,
    subresource: options.subresource,
    allowGroups: options.allowGroup,
    forceConflicts: options.forceConflicts,
    choices: choices.length > 0 ? choices : undefined,
    replaceImmutable: options.replaceImmutable,
    propagation: options.cascade && PROPAGATION[options.cascade],
    confirmDelete: options.confirmDelete,
  };
}
