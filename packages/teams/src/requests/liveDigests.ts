/**
 * A dry run needs the right to write. So that someone who may only read also finds out that an
 * approval has lapsed, a request stores a digest of the live values that each diff was made from.
 */
import { createHmac } from 'node:crypto';
import { isBookkeeping, type ObjectEvent } from '@fieldwork/api';
import {
  allFields,
  contentOf,
  FieldSet,
  HELM_MANAGER,
  managerOfTeam,
  ownerId,
  ownersOf,
  pathId,
  readManagedFields,
  resolvePath,
  type FieldPath,
  type Owner,
} from '@fieldwork/fields';
import {
  canonicalJson,
  isObject,
  stringAt,
  valueAt,
  type Json,
  type JsonObject,
} from '@fieldwork/json';
import type { Reader } from '@fieldwork/kube';
import pLimit from 'p-limit';
import type { Preview } from './preview.ts';
import { withoutApprovals, type RequestState } from './state.ts';

const CONCURRENT_READS = 32;

type About = Pick<RequestState, 'kind' | 'team'>;

/** The live values that a step's diff depends on. Stored digests are of exactly this value. */
function liveValuesOf(
  { kind, team }: About,
  step: ObjectEvent,
  live: JsonObject | undefined,
): Json {
  if (!live) return null;
  const uid = stringAt(live, 'metadata', 'uid') ?? null;
  if (step.action === 'deleted') return [uid, contentOf(live, { status: false })];
  const valueOf = (path: FieldPath) => {
    const found = resolvePath(live, path);
    return (found && valueAt(live, found)) ?? null;
  };
  const entries = readManagedFields(live);
  const { gained = [], shared = [], moved = [] } = step.ownership ?? {};
  // An apply sets or removes each field that its team has or gains, even one that is not in the diff.
  const isOurs = ({ manager, operation, subresource }: Owner) =>
    manager === (kind === 'release' ? HELM_MANAGER : managerOfTeam(team)) &&
    operation === 'Apply' &&
    subresource === step.subresource;
  const held = allFields(entries.filter(({ owner }) => isOurs(owner)));
  const applied = held.union(FieldSet.of([...gained, ...shared].map(({ path }) => path)));
  // Others may add to a map or list without touching the team's own fields in it.
  const ownValueOf = (path: FieldPath) =>
    applied.at(path).children.size > 0 || isObject(valueOf(path)) ? null : valueOf(path);
  const paths = kind === 'apply' || kind === 'release' ? applied.paths() : [];
  return [
    uid,
    step.changes.map(({ path }) => valueOf(path)),
    Object.fromEntries(paths.map((path) => [pathId(path), ownValueOf(path)])),
    moved.map(({ path }) => ownersOf(entries, path).map(ownerId).sort()),
  ];
}

/** Undefined if the caller cannot read the object. It is keyed, since the values may be secret. */
export async function readDigest(
  client: Reader,
  key: Uint8Array,
  request: About,
  step: ObjectEvent,
) {
  const { apiVersion, kind, namespace, name } = step.ref;
  const found = await client
    .resolve(apiVersion, kind)
    .then(async (resource) => ({ live: await client.get({ resource, namespace, name }) }))
    .catch(() => undefined);
  if (!found) return undefined;
  const values = canonicalJson(liveValuesOf(request, step, found.live));
  return createHmac('sha256', key).update(values).digest('base64url');
}

/**
 * Renews the digests of the steps that `preview` has dry-run, and compares the others with the
 * cluster. `earlierSteps` are the request's steps from before that preview.
 */
export async function checkDigests(
  state: RequestState,
  earlierSteps: ObjectEvent[],
  preview: Preview,
  digestOf: (step: ObjectEvent) => Promise<string | undefined>,
): Promise<RequestState> {
  const dryRun = new Set(preview.steps.filter((step) => step.fingerprint).map(({ id }) => id));
  const isChecked = (id: string) => preview.gap === undefined || dryRun.has(id);
  const kept = new Set(earlierSteps);
  const stored = new Map(Object.entries(state.bases ?? {}));
  const digests = new Map<string, string>();
  const changed: string[] = [];
  const steps = state.steps.filter((step) => step.fingerprint && !isBookkeeping(step));
  await pLimit(CONCURRENT_READS).map(steps, async (step) => {
    const { id } = step;
    const was = kept.has(step) ? stored.get(id) : undefined;
    const needsRead = isChecked(id) ? was === undefined : was !== undefined;
    const now = (needsRead ? await digestOf(step) : undefined) ?? was;
    if (was !== undefined && now !== was) changed.push(id);
    else if (now !== undefined) digests.set(id, now);
  });

  const outdated = [...(state.outdated ?? []).filter((id) => !isChecked(id)), ...changed];
  const isSame =
    outdated.length === (state.outdated?.length ?? 0) &&
    digests.size === stored.size &&
    [...digests].every(([id, digest]) => stored.get(id) === digest);
  if (isSame) return state;
  const next = { ...state, bases: Object.fromEntries(digests), outdated };
  if (changed.length === 0) return next;
  return withoutApprovals(next, state.approvals, 'An object has changed in the cluster.');
}
