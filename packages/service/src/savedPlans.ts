import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  NOTICE,
  planOf,
  ProblemError,
  type GivenPlan,
  type ObjectEvent,
  type ObjectRef,
  type Plan,
  type ProposedChange,
  type RunOptions,
  type SavePlanEvent,
} from '@fieldwork/api';
import { isKeyed, readManifestOf } from '@fieldwork/engine';
import { sealInSteps, storableRequest, tryUnsealInSteps } from '@fieldwork/history';
import {
  canonicalJson,
  isEqual,
  parseJsonInSteps,
  runInSlices,
  stringAt,
  stringifyJson,
  type Json,
} from '@fieldwork/json';
import type { Manifest } from '@fieldwork/manifest';
import { clientOf, isOn, type Target } from '@fieldwork/teams';
import { withTemplateRendered } from './revisions/templateSource.ts';
import type { Services } from './services.ts';

/** A value as its JSON would be read back, without the cost of writing a long manifest out. */
function asJson(value: unknown): Json {
  if (Array.isArray(value)) return value.map(asJson);
  if (typeof value !== 'object' || value === null) return (value ?? null) as Json;
  const stated = Object.entries(value).filter(([, member]) => member !== undefined);
  return Object.fromEntries(stated.map(([key, member]) => [key, asJson(member)]));
}

/** The seal holds only beside this cluster and this shown change, so no edit can send a Secret elsewhere. */
async function placeOf({ cluster, change }: Pick<Plan, 'cluster' | 'change'>): Promise<string> {
  await nextTurn();
  // The same text for equal values, whichever program has written or reordered the file.
  const text = canonicalJson(asJson({ cluster, change }));
  await nextTurn();
  return `plan/${createHash('sha256').update(text).digest('base64url')}`;
}

/** kube-system is never deleted, so its uid names the cluster whatever address leads there. */
async function uidOf(target: Target): Promise<string | undefined> {
  const client = clientOf(target);
  const reading = client
    .resolve('v1', 'Namespace')
    .then((resource) => client.get({ resource, name: 'kube-system' }));
  return stringAt(await reading.catch(() => undefined), 'metadata', 'uid');
}

/** Another machine's context has another default namespace, so the plan names the one that it meant. */
function withNamespace(change: ProposedChange, namespace: string): ProposedChange {
  if (change.kind === 'return') {
    const ref = { ...change.request.ref, namespace: change.request.ref.namespace || namespace };
    return { ...change, request: { ...change.request, ref } };
  }
  if (change.kind === 'apply') {
    return {
      ...change,
      request: { ...change.request, namespace: change.request.namespace || namespace },
    };
  }
  if (change.kind === 'delete')
    return {
      ...change,
      request: { ...change.request, namespace: change.request.namespace || namespace },
    };
  if (change.kind !== 'ownership') return change;
  const { ref, objects } = change.request;
  const placed = <Ref extends ObjectRef>(each: Ref) => ({
    ...each,
    namespace: each.namespace || namespace,
  });
  return {
    ...change,
    request: { ...change.request, ref: ref && placed(ref), objects: objects?.map(placed) },
  };
}

/** Whether the step's diff shows every value that was set in its object, none being a credential. */
const showsItsValues = (step: ObjectEvent) =>
  step.fingerprint !== undefined &&
  !isKeyed(step) &&
  step.conflicts.every(({ resolution }) => resolution === 'take');

async function withSecretsWithheld(
  change: ProposedChange,
  read: Manifest,
  steps: ObjectEvent[],
): Promise<ProposedChange> {
  const { request, files } = await storableRequest(change, read);
  if (change.kind !== 'apply') return { ...change, request } as ProposedChange;
  const manifest = change.request.manifest && files?.[0]?.text;
  const named =
    change.request.files &&
    files?.flatMap(({ name, text }) => (name === undefined ? [] : { name, text }));
  // A plan that withholds nothing needs no key to be applied.
  const { set } = change.request;
  const shown = set && steps.every(showsItsValues) && { set };
  return { ...change, request: { ...request, ...shown, manifest, files: named } };
}

/** A preview's events and, before the summary, its plan in a form that is safe to keep in a file. */
export async function* savePlan(
  { runner, keys }: Services,
  { change: asked, failOn }: { change: ProposedChange } & Pick<RunOptions, 'failOn'>,
  target: Target,
  signal: AbortSignal,
): AsyncGenerator<SavePlanEvent> {
  const { cluster } = target;
  const change = withNamespace(asked, cluster.namespace);
  const manifest = await readManifestOf(change, { signal, withhold: true });
  const steps: ObjectEvent[] = [];
  const diagnostics: Plan['diagnostics'] = [];
  const consequences: Plan['consequences'] = [];
  const options = { portable: true, fresh: true, failOn, manifest, signal };
  for await (const event of runner.preview(change, target, options)) {
    if (event.type === 'object') steps.push(event);
    if (event.type === 'diagnostic') diagnostics.push(event);
    if (event.type === 'consequence') consequences.push(event);
    if (
      event.type === 'summary' &&
      !event.stopped &&
      !diagnostics.some(({ code }) => code === NOTICE.failOn)
    ) {
      const { name, server } = cluster;
      const plan: Plan = {
        ...planOf(
          name,
          await withSecretsWithheld(change, manifest, steps),
          steps,
          diagnostics,
          consequences,
        ),
        cluster: { name, server, authority: cluster.authority(), uid: await uidOf(target) },
        portable: true,
      };
      if (steps.some(isKeyed) || !isEqual(asJson(plan.change), asJson(change))) {
        const [text, place] = [stringifyJson(change), await placeOf(plan)];
        await nextTurn();
        plan.sealed = await runInSlices(sealInSteps(keys.secretKey, place, text));
      }
      yield { type: 'plan', plan };
    }
    yield event;
  }
}

async function isPlannedFor(
  target: Target,
  { cluster: planned, portable }: GivenPlan,
): Promise<boolean> {
  const { name } = target.cluster;
  if (!portable) return planned.name === name;
  const uid = planned.uid && (await uidOf(target));
  if (uid) return uid === planned.uid;
  return isOn({ cluster: { ...planned, name, server: planned.server ?? '' } }, target.cluster);
}

/** The plan with its change unsealed, provided that it was made for this cluster. */
export async function openPlan(
  services: Services,
  plan: GivenPlan,
  target: Target,
): Promise<GivenPlan> {
  if (!(await isPlannedFor(target, plan))) {
    const [planned, present] = [plan.cluster, target.cluster].map(({ name, server }) =>
      server ? `${name} (${server})` : name,
    );
    const detail = `This plan was made for the cluster ${planned}, and ${present} is another one.`;
    throw new ProblemError(409, 'wrong-cluster', detail);
  }
  if (plan.sealed === undefined)
    return { ...plan, change: await withTemplateRendered(services, plan.change, target) };
  const place = await placeOf(plan);
  const text = await runInSlices(tryUnsealInSteps(services.keys.secretKey, place, plan.sealed));
  if (text !== undefined)
    return { ...plan, change: (await runInSlices(parseJsonInSteps(text))) as ProposedChange };
  const detail =
    'This plan involves Secret values, which are sealed under another key, or the file has been edited. Use the FIELDWORK_SECRET_KEY, or the server, that it was made with.';
  throw new ProblemError(409, 'wrong-key', detail);
}
