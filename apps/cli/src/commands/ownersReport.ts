import {
  blameLines,
  describeManager,
  fieldsWithin,
  formatPath,
  isThroughStringData,
  summarizeOwners,
  type Blame,
  type BlameLine,
  type Owner,
} from '@fieldwork/fields';
import { printLines } from '@fieldwork/manifest';
import { print, printable, type Style } from '../terminal.ts';

const WIDEST_GUTTER = 44;
const COLOURS = ['cyan', 'magenta', 'yellow', 'red', 'cyanBright', 'magentaBright'] as const;
const FIXED_COLOURS = new Map<string, Style>([
  ['fieldwork', 'blueBright'],
  ['kube-controller-manager', 'green'],
  ['kubectl', 'cyan'],
  ['kubectl-edit', 'redBright'],
  ['kubectl-client-side-apply', 'yellow'],
  ['helm', 'magentaBright'],
]);

function colourOf(manager: string): Style | undefined {
  const sum = Buffer.from(manager).reduce((total, byte) => total + byte, 0);
  return FIXED_COLOURS.get(manager) ?? COLOURS[sum % COLOURS.length];
}

const nameOf = ({ manager, subresource }: Owner) =>
  printable(`${manager || '(no name)'}${subresource ? `/${subresource}` : ''}`);

function gutterOf({ field }: BlameLine): string {
  if (field.state === 'unowned') return '(no owner)';
  return [...new Set(field.claims.map(({ owner }) => nameOf(owner)))].join(' + ');
}

function remarksOn({ starts, field }: BlameLine): string[] {
  return starts
    .filter((each) => (each.atomic ?? each) === each)
    .flatMap((each) => {
      const isOtherItem =
        each !== field &&
        each.claims.length > 0 &&
        String(each.managers) !== String(field.managers);
      const remarks = [
        each === field && each.state === 'shared' && 'shared',
        each.atomic && 'atomic',
        isOtherItem && `list item: ${each.managers.join(' + ')}`,
        each.claims.some((claim) => isThroughStringData(claim, each)) && 'via stringData',
      ];
      return remarks.filter((remark) => typeof remark === 'string');
    });
}

/** The object's YAML behind a gutter of owners, then who they are. */
export function printBlame(blame: Blame): void {
  const { lines } = blameLines(blame, printLines(blame.object));
  const widest = lines.reduce((most, line) => Math.max(most, gutterOf(line).length), 0);
  for (const line of lines) {
    const remarks = remarksOn(line).join(', ');
    const gutter = gutterOf(line).padEnd(Math.min(widest, WIDEST_GUTTER));
    const [first, second] = line.field.managers;
    const style = first === undefined ? 'dim' : second === undefined ? colourOf(first) : 'bold';
    print(`${gutter} │ ${line.text}${remarks && `  # ${remarks}`}`, style);
  }

  print('');
  print(blame.entries.length > 0 ? 'Managers' : 'No managers are recorded.', 'bold');
  for (const owner of summarizeOwners(blame.entries)) {
    const { operation, apiVersion, time, fields, shared } = owner;
    const size = `${fields} ${fields === 1 ? 'field' : 'fields'}`;
    const facts = [operation, apiVersion, time, size, shared > 0 && `${shared} shared`];
    print(`  ${nameOf(owner)}: ${facts.filter(Boolean).join(', ')}`, colourOf(owner.manager));
    print(`    ${describeManager(owner).explanation}`, 'dim');
  }

  if (blame.unplaced.length === 0) return;
  print('');
  print('Unplaced', 'bold');
  for (const { owner, path, reason } of blame.unplaced) {
    const why = reason === 'absent' ? 'not in the object' : `recorded in ${owner.apiVersion}`;
    print(`  ${formatPath(path)}: ${nameOf(owner)}, ${why}`);
  }
}

/** For programs. An atomic value is one field, and parents that nobody owns are left out. */
export function blameAsJson({ object, entries, root, unplaced }: Blame) {
  const fields = [...fieldsWithin(root)].filter(
    (field) => (field.atomic ?? field) === field && !['parent', 'untracked'].includes(field.state),
  );
  return {
    managers: summarizeOwners(entries),
    fields: fields.map((field) => ({
      field: formatPath(field.path),
      path: field.path,
      state: field.state,
      atomic: field.atomic !== undefined,
      owners: field.claims.map((claim) => ({
        ...claim.owner,
        ...(isThroughStringData(claim, field) && { via: 'stringData' }),
      })),
    })),
    unplaced: unplaced.map((claim) => ({ field: formatPath(claim.path), ...claim })),
    object,
  };
}
