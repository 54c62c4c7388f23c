import { createHmac } from 'node:crypto';
import {
  allFields,
  contentOf,
  FieldSet,
  findSecretValues,
  isSecret,
  ownerId,
  pathId,
  readManagedFields,
} from '@fieldwork/fields';
import {
  canonicalJson,
  isEqual,
  isObject,
  omit,
  type Json,
  type JsonObject,
} from '@fieldwork/json';
import { uidOf, writerOf } from '@fieldwork/relations';
import type { Environment } from './environment.ts';
import { evaluateOrFail } from './evaluation.ts';
import type { OwnedField } from './events.ts';
import { versionOf } from './send.ts';
import type { Effect, Evaluation, Outcome, Step } from './step.ts';

const KEYED = 'keyed:';

/** Whether a portable plan's step can be checked only with the key that it was made with. */
export const isKeyed = ({ fingerprint }: Pick<Outcome, 'fingerprint'>): boolean =>
  fingerprint?.startsWith(KEYED) ?? false;

/** A preview after an edit meets most effects again. */
const signed = new WeakMap<Effect, { inputs: unknown[]; fingerprint: string }>();

/**
 * `INTENT.VALUES`. The first part binds the request, the live object's identity, every value that
 * would be overwritten or removed, and the changes of ownership. The second binds the resulting
 * values, and is empty where no dry run gave them. They are apart because an admission webhook may
 * set a different value at each request, in which case only the first part can match.
 */
export function fingerprintOf(
  step: Step,
  { outcome, effect, needs }: Evaluation,
  { cluster, fingerprintKey, portable }: Environment,
): string | undefined {
  if (!effect || outcome.proposalOnly) return undefined;
  const { action, subresource, conflicts, ownership } = outcome;
  const facts: Facts = {
    id: step.id,
    action,
    subresource,
    conflicts,
    ownership,
    isDeferred: Boolean(needs?.length),
    cluster,
    fingerprintKey,
    portable,
  };
  const inputs = Object.values(facts);
  const known = signed.get(effect);
  if (known?.inputs.every((input, index) => input === inputs[index])) return known.fingerprint;
  const fingerprint = fingerprintFrom(effect, facts);
  signed.set(effect, { inputs, fingerprint });
  return fingerprint;
}

/** All that a fingerprint binds besides the effect. */
interface Facts
  extends
    Pick<Outcome, 'action' | 'subresource' | 'conflicts' | 'ownership'>,
    Pick<Environment, 'cluster' | 'fingerprintKey' | 'portable'> {
  id: string;
  isDeferred: boolean;
}

function fingerprintFrom(
  effect: Effect,
  { id, isDeferred, cluster, fingerprintKey, portable, ...outcome }: Facts,
): string {
  const needsKey = !portable || bindsSecretValues(effect);
  const key = needsKey ? fingerprintKey : NO_KEY;
  const sign = (value: Json) => signature(key, value);
  const { ownership } = outcome;
  const controllers =
    outcome.action === 'replaced' ? controllersFields(effect.live) : FieldSet.empty;
  const mark = portable && needsKey ? KEYED : '';
  const intent =
    mark +
    sign({
      cluster: portable ? null : cluster,
      step: id,
      action: outcome.action,
      subresource: outcome.subresource ?? null,
      fieldManager: effect.fieldManager,
      uid: uidOf(effect.live) ?? null,
      request: portable && isDelete(effect) ? portableDelete(effect) : effect.request,
      ...credentialsLost(outcome.action === 'deleted' ? effect.live : undefined),
      overwritten: effect.changes
        .filter(({ type, path }) => type !== 'added' && !controllers.has(path))
        .map(({ type, path, before }) => [type, pathId(path), before ?? null]),
      conflicts: outcome.conflicts.map((c) => `${ownedFieldKey(c)} ${c.resolution}`).sort(),
      gained: ownership?.gained.map(({ path }) => pathId(path)).sort() ?? [],
      others: (['shared', 'taken', 'released', 'destroyed'] as const).map(
        (list) => ownership?.[list].map(ownedFieldKey).sort() ?? [],
      ),
      moved: (ownership?.moved ?? [])
        .map(
          ({ path, from, to }) =>
            ownedFieldKey({ path, owners: from }) + ownedFieldKey({ path, owners: to }),
        )
        .sort(),
    });
  if (isDeferred) return `${intent}.`;
  const values =
    effect.live || !effect.expected
      ? effect.changes.map(({ path, after }) => [pathId(path), after ?? null])
      : contentOf(effect.expected, { status: effect.withStatus });
  return `${intent}.${isEqual(values, []) ? signatureOfNoValues(key) : sign(values)}`;
}

const NO_KEY = new Uint8Array();

const signature = (key: Uint8Array, value: Json) =>
  createHmac('sha256', key).update(canonicalJson(value)).digest('base64url');

const emptySignatures = new WeakMap<Uint8Array, string>();

/** Most steps of a large plan change nothing, and so share this. */
function signatureOfNoValues(key: Uint8Array): string {
  const known = emptySignatures.get(key) ?? signature(key, []);
  emptySignatures.set(key, known);
  return known;
}

const isDelete = ({ live, expected }: Effect) => live !== undefined && expected === undefined;

/**
 * A saved plan can be old, so its delete also binds the content that was shown. A Secret's version
 * stands in for its values, which keeps them out of the digest and spares the plan a key.
 */
function portableDelete({ request, live = {} }: Effect): Json {
  // The policy, and the uids of what goes along.
  const words = [request].flat(3).filter((part) => typeof part === 'string');
  if (isSecret(live)) return [words, versionOf(live) ?? null];
  return [words, omit(contentOf(live, { status: false }), ['metadata'])];
}

/** Anyone could test guesses at such a value against a digest that has no key. */
function bindsSecretValues(effect: Effect): boolean {
  const { live = {}, expected, request, unreadable } = effect;
  if (isDelete(effect)) return !isSecret(live) && findSecretValues(live).length > 0;
  const objects = [live, expected, ...(Array.isArray(request) ? request : [request])].filter(
    isObject,
  );
  return (
    unreadable === true ||
    objects.some((object) => isSecret(object) || findSecretValues(object).length > 0)
  );
}

/** A replacement does not carry over what controllers keep in an object's metadata, whose values can change by the second. */
function controllersFields(live: JsonObject | undefined): FieldSet {
  const entries = readManagedFields(live);
  const controllers = entries.filter((entry) => writerOf(entry, entries) === 'controller');
  return allFields(controllers).filter((path) => path[0] === 'f:metadata');
}

/** No diff shows a credential, so only this can tell that one has changed since a delete was seen. */
function credentialsLost(live: JsonObject | undefined): JsonObject {
  const found = live && !isSecret(live) ? findSecretValues(contentOf(live, { status: false })) : [];
  return found.length > 0 ? { credentials: found.map(({ value }) => value) } : {};
}

function ownedFieldKey({ path, owners }: Pick<OwnedField, 'path' | 'owners'>): string {
  return pathId(path) + owners.map(ownerId).sort().join('');
}

/**
 * Whether a step is still the one that was seen. `again` evaluates it once more: if that too has
 * other values, the server generates them at each request, and only the intent is compared.
 */
export async function isSameStep(
  seen: string | undefined,
  current: string | undefined,
  again: () => Promise<string | undefined>,
): Promise<boolean> {
  if (seen === undefined || current === undefined) return false;
  if (seen === current) return true;
  const [intent, values] = current.split('.');
  if (!seen.startsWith(`${intent}.`)) return false;
  if (seen === `${intent}.` || values === '') return true;
  const next = await again();
  return next !== undefined && next !== current && next.startsWith(`${intent}.`);
}

/** Whether an evaluation still has the fingerprint that was seen. */
export function isAsSeen(
  step: Step,
  seen: string | undefined,
  current: Evaluation,
  environment: Environment & { signal: AbortSignal },
): Promise<boolean> {
  const sign = (evaluation: Evaluation) => fingerprintOf(step, evaluation, environment);
  return isSameStep(seen, sign(current), async () =>
    sign(await evaluateOrFail(() => step.recheck(), environment.signal)),
  );
}

/** It shows what would happen now, but has no fingerprint: that takes a new preview. */
export function staleOutcome(
  { outcome }: Evaluation,
  seen: Pick<Outcome, 'fingerprint' | 'proposalOnly'> | undefined,
): Outcome {
  const reason = seen?.proposalOnly
    ? 'The plan was made without the right to write, so this step was never dry-run. Preview again as someone who has that right.'
    : seen?.fingerprint === undefined
      ? 'This step was not in the preview, or could not be applied then. Preview again.'
      : outcome.action === 'skipped'
        ? `The plan has this step, but it would now be left out. ${outcome.reason} Preview again.`
        : 'The object or the request has changed since the preview. Preview again.';
  return { ...outcome, action: 'stale', reason, fingerprint: undefined };
}
