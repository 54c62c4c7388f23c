import type { BundleDetail, BundleMember, BundleSummary } from '@fieldwork/api';
import { note, print, type Style } from '../terminal.ts';
import { printTable } from './table.ts';
import { managersOf, valueOf } from './words.ts';

const DRIFTS: Record<BundleMember['drift'], [string, Style | undefined]> = {
  none: ['in step', undefined],
  changed: ['drifted', 'yellow'],
  missing: ['missing', 'red'],
  extra: ['not in the manifest', 'magenta'],
  unknown: ['unknown', 'dim'],
};

export function printBundles(bundles: BundleSummary[]): void {
  const rows = bundles.map(({ namespace, name, kinds }) => ({
    cells: [namespace, name, kinds.join(', ')],
  }));
  printTable(['NAMESPACE', 'NAME', 'KINDS'], rows);
}

export function printBundle({
  name,
  namespace,
  lastApplied,
  holder,
  members,
  incomplete,
}: BundleDetail): void {
  print(`# Bundle ${name} in ${namespace}`, 'bold');
  if (lastApplied)
    print(
      `# Last applied by ${lastApplied.user} at ${lastApplied.startedAt} (run ${lastApplied.run})`,
    );
  if (holder) print(`# ${holder} is running it now`, 'cyan');
  for (const { id, drift, reason, fields } of members) {
    const [words, style] = DRIFTS[drift];
    print(`${id} ${words}${reason ? `: ${reason}` : ''}`, style);
    for (const { field, wanted, live, owners } of fields) {
      const by = owners.length > 0 ? `, set by ${managersOf(owners)}` : '';
      print(`  ${field}: manifest ${valueOf(wanted)}, live ${valueOf(live)}${by}`);
    }
  }
  for (const { kind, reason } of incomplete)
    note(`Members of kind ${kind} are not shown: ${reason}`, 'yellow');
}
