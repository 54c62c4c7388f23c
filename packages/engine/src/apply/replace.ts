import {
  allFields,
  contentOf,
  fieldPath,
  FieldSet,
  fieldsOf,
  fieldValue,
  mapFields,
  mergeEntries,
  othersThan,
  ownerId,
  ownersOf,
  readManagedFields,
  resolvePath,
  type Owner,
  type OwnerEntry,
} from '@fieldwork/fields';
import { isEqual, objectAt, valueAt, withValue, type JsonObject } from '@fieldwork/json';
import { ApiError } from '@fieldwork/kube';
import { DEPENDENTS, keptByMark } from '../deletion/evaluate.ts';
import { checkReplacement, dryRunReplacement } from '../deletion/replacement.ts';
import { changesBetween, describeChanges } from '../describe/changes.ts';
import {
  describeWarnings,
  immutableFields,
  saysImmutable,
  StepFailure,
} from '../describe/failure.ts';
import { describeDeletion } from '../describe/ownership.ts';
import { markServerAssigned } from '../describe/serverAssigned.ts';
import { NOTICE } from '../events.ts';
import { giveWay } from '../giveWay.ts';
import { dryRun, hasDuplicateItems } from '../send.ts';
import { notReplaced, outcome, type Evaluation, type Write } from '../step.ts';
import { namesOf } from './choices.ts';
import { withResolutions, type FieldConflict } from './conflicts.ts';
import { effectOn, errorSubject, ourEntry, type ApplyContext } from './context.ts';
import { dryRunCopy, dryRunUpdate, orRefusal, unusedName } from './dryRuns.ts';
import { describeRefusal } from './schemaCheck.ts';
import { notice, type Subject } from './subjects.ts';

/** The manifest's object, and the choices made for its contested fields. */
interface Wanted {
  stated: JsonObject;
  conflicts: FieldConflict[];
}

/** Whether the request asks for this object to be created anew, whatever changes. */
export function mustRecreate({ request }: ApplyContext, { id }: Subject): boolean {
  const { subresource, recreate } = request;
  return !subresource && !!recreate && namesOf(id).some((name) => recreate.includes(name));
}

/** An update that the server refused. If only its immutable fields are in the way, it can be a replacement. */
export async function evaluateRefusal(
  context: ApplyContext,
  subject: Subject,
  wanted: Wanted,
  live: JsonObject | undefined,
  refusal: ApiError,
): Promise<Evaluation> {
  const { replaceImmutable = false, subresource } = context.request;
  if (!live || subresource) return describeRefusal(context, subject, refusal, live);
  const immutable = await findImmutableFields(context, subject, wanted.stated, live, refusal);
  const mayReplace = Array.isArray(replaceImmutable)
    ? replaceImmutable.includes(subject.id)
    : replaceImmutable;
  // Whoever asked for a replacement that would be invalid is told why it would be.
  const reasons = immutable[0] ? immutable : immutableFields(refusal);
  if (mayReplace && reasons[0]) return evaluateReplacement(context, subject, wanted, live, reasons);
  const { outcome: failure } = await describeRefusal(context, subject, refusal, live);
  if (!failure.error || !immutable[0]) return { outcome: failure };
  return { outcome: { ...failure, error: { ...failure.error, immutableFields: immutable } } };
}

/** Deleting the object and creating it anew. The new one is validated while the old one stands. */
export async function evaluateReplacement(
  context: ApplyContext,
  subject: Subject,
  { stated, conflicts }: Wanted,
  live: JsonObject,
  immutable: string[] = [],
): Promise<Evaluation> {
  const kept = keptByMark(live);
  if (kept) return notReplaced(kept);
  const { fieldManager, request } = context;
  const { target } = subject;
  const { propagation = 'Background' } = request;

  // Nothing of the old object outlives it, so a field that is left must be carried over like a shared one.
  const carried = conflicts.filter(
    ({ resolution, path }) => resolution !== 'take' && fieldValue(live, path) !== undefined,
  );
  const scaled = autoscaledFields(live, stated, ourEntry(context, subject));
  const body = withResolutions(
    scaled.reduce(
      (object, { place }) => withValue(object, place, valueAt(live, place) ?? null),
      stated,
    ),
    live,
    conflicts.map((each) => (carried.includes(each) ? { ...each, resolution: 'share' } : each)),
  );
  carried.push(...scaled);
  const check = await checkReplacement(context, target, live, body).catch((error: unknown) => {
    if (error instanceof ApiError || error instanceof StepFailure) return error;
    throw error;
  });
  if (check instanceof Error) return describeRefusal(context, subject, check, undefined);
  const { probe, reused, warnings, toConfirm } = check;
  const remove: Write = { verb: 'delete', propagation, wait: true };
  await dryRun(context, subject, remove, live);

  // That check gives no object, so the defaults come from a dry run under another name.
  const isCopy = subject.edit !== undefined;
  const created = await dryRunCopy(
    context,
    target,
    { ...target, name: unusedName(target.name) },
    probe,
  ).then(
    ({ object }) => markServerAssigned(object, probe, undefined),
    (error: unknown) => (hasDuplicateItems(error) && !isCopy ? error : body),
  );
  if (created instanceof ApiError) return describeRefusal(context, subject, created, undefined);
  const after = reused.reduce(
    (object, path) => withValue(object, path, valueAt(body, path) ?? null),
    created,
  );
  await giveWay(context.signal);
  const common = effectOn(context, subject);
  const changes = changesBetween(live, after, common.withStatus);
  const why = immutable[0] ? `${immutable.join(', ')} cannot be changed, so` : 'As you asked,';
  const lost = subject.edit
    ? 'its uid and its status'
    : 'its uid, its status and all that the manifest does not state';
  const loss = `${why} the object is deleted and created anew. It is missing in between, and loses ${lost}. ${DEPENDENTS[propagation]}`;
  const ownership = describeDeletion(live, fieldManager);
  const surviving = FieldSet.of(carried.map(({ path }) => path));
  const writes: Write[] = [remove, { verb: 'apply', body, force: false, isCopy }];
  if (carried.length > 0) {
    const us = ourEntry(context, subject);
    writes.push({ verb: 'set-owners', entries: (current) => withOldOwners(current, us, carried) });
  }
  return {
    outcome: outcome('replaced', 'predicted', {
      ...describeChanges(live, after, common.withStatus, changes),
      ownership: {
        ...ownership,
        destroyed: ownership.destroyed.filter(({ path }) => !surviving.covers(path)),
      },
      notices: [
        notice(subject, 'warning', NOTICE.replacement, loss),
        ...describeWarnings(warnings, errorSubject(subject, live)),
      ],
    }),
    effect: { ...common, request: [body, propagation], live, expected: after, changes, writes },
    toConfirm,
  };
}

const REPLICAS = fieldPath('spec', 'replicas');

/**
 * A replica count that the manifest leaves to others. A new object would start with the default.
 * The server records no owner for a count that only `scale` has ever written.
 */
function autoscaledFields(live: JsonObject, stated: JsonObject, us: Owner) {
  const entries = readManagedFields(live);
  const scaled = allFields(entries.filter(({ owner }) => owner.subresource === 'scale'));
  const counts = fieldValue(live, REPLICAS) === 1 ? scaled : scaled.union(FieldSet.of([REPLICAS]));
  return counts.paths().flatMap((path) => {
    const [place, owners] = [resolvePath(live, path), ownersOf(othersThan(entries, us), path)];
    const isDropped = owners.length === 0 && fieldsOf(entries, us).has(path);
    if (!place || isDropped || resolvePath(stated, path)) return [];
    return { path, place, owners, resolution: 'leave' as const };
  });
}

/** The new object's entries, with each field that was left or shared given back to its owners. */
function withOldOwners(current: JsonObject, us: Owner, carried: FieldConflict[]): OwnerEntry[] {
  const left = FieldSet.of(
    carried.filter(({ resolution }) => resolution === 'leave').map(({ path }) => path),
  );
  const entries = mapFields(readManagedFields(current), (fields, owner) =>
    ownerId(owner) === ownerId(us) ? fields.difference(left) : fields,
  );
  const restored = carried.flatMap(({ path, owners }) =>
    owners.map((owner) => ({ owner, fields: FieldSet.of([path]) })),
  );
  return mergeEntries([...entries, ...restored]);
}

/** A refusal about status or metadata is no reason to delete the object. */
const NOT_CONTENT = /^(status|metadata)\b/;

const fieldsIn = (error: unknown): string[] =>
  error instanceof ApiError && error.status === 422
    ? [...new Set(error.causes.flatMap(({ field }) => field || []))]
    : [];

/**
 * The fields that keep an update from being made, where creating the object anew would succeed.
 * Every kind words that in its own way, so dry runs decide it wherever they can.
 */
async function findImmutableFields(
  context: ApplyContext,
  subject: Subject,
  body: JsonObject,
  live: JsonObject,
  refusal: ApiError,
): Promise<string[]> {
  const refused = fieldsIn(refusal).filter((field) => !NOT_CONTENT.test(field));
  // A policy that names no field may be guarding the object, and a replace must not get round it.
  if (refused.length === 0 && !saysImmutable(refusal.message)) return [];
  const created = await orRefusal(dryRunReplacement(context, subject.target, live, body));
  if (created instanceof ApiError) return [];

  const named = immutableFields(refusal);
  if (named.length > 0) return named;
  if (refused.length === 0) {
    return Object.keys(contentOf(body, { status: false })).filter(
      (key) => key !== 'metadata' && !isEqual(body[key], live[key]),
    );
  }
  // A field that is refused only beside something left over in the live object can be changed.
  const alone = { ...body, metadata: objectAt(live, 'metadata') ?? {} };
  const stillRefused = fieldsIn(await dryRunUpdate(context, subject, live, alone));
  return refused.filter((field) => stillRefused.includes(field));
}
