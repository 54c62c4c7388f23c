import {
  allFields,
  fieldPath,
  fieldsOf,
  mergeEntries,
  readManagedFields,
  resolvePath,
  writeManagedFields,
  type Owner,
  type OwnerEntry,
} from '@fieldwork/fields';
import { withValue, type JsonObject } from '@fieldwork/json';
import type { WriteResult } from '@fieldwork/kube';
import type { Diagnostic } from '@fieldwork/manifest';
import { othersThan } from '../describe/ownership.ts';
import { patchTowards } from '../send.ts';
import { dryRun, ourEntry, type ApplyContext } from './context.ts';
import { heldIn, withoutDropped } from './predict.ts';
import type { Subject } from './subjects.ts';

const LAST_APPLIED = fieldPath(
  'metadata',
  'annotations',
  'kubectl.kubernetes.io/last-applied-configuration',
);

/** As kubectl finds them: the updaters that wrote the last-applied annotation, in every version. */
export function clientSideOwners(live: JsonObject | undefined): Owner[] {
  const updates = readManagedFields(live).filter(
    ({ owner }) => owner.operation === 'Update' && !owner.subresource,
  );
  const names = updates
    .filter(({ fields }) => fields.has(LAST_APPLIED))
    .map(({ owner }) => owner.manager);
  return updates.map(({ owner }) => owner).filter(({ manager }) => names.includes(manager));
}

/** kubectl's fields pass without a conflict. A controller that applies client-side is still there. */
export function isSucceeded({ manager }: Owner): boolean {
  return manager.startsWith('kubectl') || manager === 'before-first-apply';
}

/** The entries with the client-side ones turned into ours. Like kubectl, it drops other versions. */
export function adopt(live: JsonObject, us: Owner): OwnerEntry[] {
  const entries = readManagedFields(live);
  const adopted = clientSideOwners(live);
  const inherited = adopted
    .filter(({ apiVersion }) => apiVersion === us.apiVersion)
    .map((owner) => ({ owner: { ...us, time: owner.time }, fields: fieldsOf(entries, owner) }));
  const rest = othersThan(entries, ...adopted);
  // An empty list would not clear a custom resource's entries.
  if (inherited.length === 0 && rest.length === 0) return entries;
  return mergeEntries([...rest, ...inherited]);
}

/**
 * What the apply will give once the old entry is ours. Dry runs do not chain, so this takes the
 * forced dry run, removes what only the old entry held, and has the server default the result.
 */
export async function predictAdoption(
  context: ApplyContext,
  subject: Subject,
  live: JsonObject,
  forced: JsonObject,
): Promise<WriteResult> {
  const us = ourEntry(context, subject);
  const remaining = othersThan(readManagedFields(forced), ...clientSideOwners(live));
  const pruned = withoutDropped(
    forced,
    fieldsOf(adopt(live, us), us),
    heldIn(allFields(remaining)),
  );
  const write = { verb: 'patch', patch: patchTowards(live, pruned) } as const;
  const result = await dryRun(context, subject, write, live);

  const entries = remaining.map(({ owner, fields }) => ({
    owner,
    fields: fields.filter(
      (path) => Boolean(resolvePath(pruned, path)) || !resolvePath(forced, path),
    ),
  }));
  const object = withValue(
    result.object,
    ['metadata', 'managedFields'],
    writeManagedFields(entries),
  );
  return { ...result, object };
}

export function adoptionNotice(adopted: Owner[], { source }: Subject): Diagnostic {
  const names = [...new Set(adopted.map(({ manager }) => manager))].join(', ');
  return {
    severity: 'info',
    code: 'adoption',
    message: `Last written by client-side apply (${names}). Its fields become ours, as with kubectl, and those that the manifest leaves out are deleted or reset.`,
    location: source.locate(['kind']),
  };
}
