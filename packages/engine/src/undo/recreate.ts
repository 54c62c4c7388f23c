import {
  allFields,
  contentOf,
  mapFields,
  mergeEntries,
  othersThan,
  readManagedFields,
  resolvePath,
  wasRemoved,
  type OwnerEntry,
} from '@fieldwork/fields';
import {
  listAt,
  objectAt,
  valueAt,
  withoutValue,
  withValue,
  type JsonObject,
  type JsonPath,
} from '@fieldwork/json';
import { groupKind, ownerReferencesOf, presenceOf, uidOf } from '@fieldwork/relations';
import { heldIn, withoutDropped } from '../apply/predict.ts';
import { checkReplacement } from '../deletion/replacement.ts';
import { changesBetween, describeChanges } from '../describe/changes.ts';
import { describeWarnings } from '../describe/failure.ts';
import { allocations, markServerAssigned } from '../describe/serverAssigned.ts';
import { giveWay } from '../giveWay.ts';
import { contentsOf } from '../losses/confirmation.ts';
import { inServedVersions } from '../ownership/removedVersions.ts';
import { dryRun } from '../send.ts';
import { outcome, type Evaluation, type Write } from '../step.ts';
import { deferred, notRestored, type UndoContext } from './context.ts';

/**
 * What these managers write, such as a claim's binding, does not carry over to a recreated object.
 * What is written through `scale` does.
 */
const isTransient = ({ owner }: OwnerEntry) =>
  owner.subresource === 'status' ||
  (owner.manager === 'kube-controller-manager' && !owner.subresource);

/** The addresses and ports of a Service that the cluster chose, and that nobody stated. */
export function chosenAllocations(old: JsonObject): JsonPath[] {
  const all = allocations(old);
  if (all.length === 0) return [];
  const stated = new Set(
    allFields(readManagedFields(old).filter((entry) => !isTransient(entry)))
      .paths()
      .map((path) => resolvePath(old, path)?.join()),
  );
  // The list of cluster IPs is owned as a whole.
  return all.filter(
    (path) => !stated.has((path[1] === 'clusterIPs' ? path.slice(0, 2) : path).join()),
  );
}

/** A deleted object as it can be created again, and what of it is lost. */
async function rebuild(context: UndoContext, old: JsonObject) {
  const { target, past } = context;
  const entries = await inServedVersions(context, readManagedFields(old));
  const lasting = entries.filter((entry) => !isTransient(entry));
  const losses = ['It comes back with a new uid, and without its status.'];
  const contents = contentsOf(past.ref);
  if (contents)
    losses.push(
      `Deleting it also deleted ${contents}: only what the run itself deleted comes back.`,
    );

  const pruned = withoutDropped(
    old,
    allFields(entries.filter(isTransient)),
    heldIn(allFields(lasting)),
  );
  let body = contentOf(pruned, { status: !target.resource.subresources.includes('status') });
  for (const field of ['deletionTimestamp', 'deletionGracePeriodSeconds'])
    body = withoutValue(body, ['metadata', field]);

  const assigned = chosenAllocations(old);
  body = assigned.toReversed().reduce(withoutValue, body);
  if (assigned.length > 0)
    losses.push('The addresses and ports that the cluster chose for it are chosen anew.');

  if (groupKind(past.ref) === 'Job.batch') {
    losses.push('The Job runs again.');
    if (valueAt(body, ['spec', 'manualSelector']) !== true) body = withoutOldUid(body, uidOf(old));
  }

  const references = listAt(body, 'metadata', 'ownerReferences');
  const alive = await Promise.all(
    ownerReferencesOf(body).map(
      async (owner) =>
        (await presenceOf(context, { ...owner, namespace: target.namespace })) === 'present',
    ),
  );
  if (alive.includes(false)) {
    losses.push(
      'Its references to owners that are gone are dropped, or it would be collected at once.',
    );
    body = withValue(
      body,
      ['metadata', 'ownerReferences'],
      references.filter((_, i) => alive[i]),
    );
  }

  const owners = mapFields(lasting, (fields) =>
    fields.filter((path) => !wasRemoved(old, body, path)),
  );
  const { apiVersion } = target.resource;
  const us = { manager: context.fieldManager, operation: 'Apply', apiVersion } as const;
  const creation: Write = { verb: 'apply', body, force: false, isCopy: true };
  const writes: Write[] = [creation];
  if (!allFields(owners).isEmpty) {
    const restore = (current: JsonObject) =>
      mergeEntries([
        ...owners,
        ...othersThan(readManagedFields(current), us, { ...us, operation: 'Update' }),
      ]);
    writes.push({ verb: 'set-owners', entries: restore });
  }
  return { body, creation, writes, notice: notRestored(losses.join(' ')) };
}

/** The server gives a Job a selector and labels made of its uid. */
function withoutOldUid(job: JsonObject, uid: string | undefined): JsonObject {
  let result = withoutValue(job, ['spec', 'selector']);
  for (const template of [[], ['spec', 'template']]) {
    const path = [...template, 'metadata', 'labels'];
    const labels = Object.entries(objectAt(result, ...path) ?? {});
    result = withValue(result, path, Object.fromEntries(labels.filter(([, v]) => v !== uid)));
  }
  return result;
}

/** Creating a deleted object again. `needs` are steps that must bring back its namespace or kind first. */
export async function evaluateRecreation(
  context: UndoContext,
  old: JsonObject,
  needs: string[],
): Promise<Evaluation> {
  const { target, fieldManager } = context;
  const { body, creation, writes, notice } = await rebuild(context, old);
  const answer =
    needs.length > 0 ? undefined : await dryRun(context, { target }, creation, undefined);
  await giveWay(context.signal);
  const expected = answer ? markServerAssigned(answer.object, body, undefined) : body;
  const withStatus = !target.resource.subresources.includes('status');
  const notices = answer
    ? describeWarnings(answer.warnings, { objects: [old] })
    : [deferred(needs)];
  return {
    outcome: outcome('created', answer ? 'server' : 'none', {
      ...describeChanges(undefined, expected, withStatus),
      notices: [notice, ...notices],
    }),
    effect: {
      target,
      fieldManager,
      request: body,
      live: undefined,
      expected,
      changes: [],
      withStatus,
      writes,
    },
    needs,
  };
}

/** Turns the deletion of a replacement into its exchange for the object that it replaced. */
export async function withOldObjectBack(
  context: UndoContext,
  deletion: Evaluation,
  old: JsonObject,
): Promise<Evaluation> {
  const { target, propagation = 'Background' } = context;
  const { effect } = deletion;
  if (!effect?.live) return deletion;
  const { live, withStatus } = effect;
  const { body, writes, notice } = await rebuild(context, old);
  const { toConfirm } = await checkReplacement(context, target, live, body);
  const changes = changesBetween(live, body, withStatus);
  return {
    outcome: {
      ...deletion.outcome,
      ...describeChanges(live, body, withStatus, changes),
      action: deletion.outcome.action === 'conflict' ? 'conflict' : 'replaced',
      verification: 'predicted',
      notices: [notice, ...deletion.outcome.notices],
    },
    effect: {
      ...effect,
      request: [body, propagation],
      expected: body,
      changes,
      writes: [{ verb: 'delete', propagation, wait: true }, ...writes],
    },
    toConfirm,
  };
}
