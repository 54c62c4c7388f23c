import { DNS_LABEL, objectId, type ObjectRef } from '@fieldwork/fields';
import { asPatch, type Diagnostic, type Manifest, type ManifestObject } from '@fieldwork/manifest';
import { readManifestAsync } from '@fieldwork/manifest/thread';
import { asPartOf, idOf, leaseRef, parentRef } from '../bundle/applySet.ts';
import type { Member } from '../bundle/members.ts';
import { revisionAfterApply } from '../bundle/nextRevision.ts';
import { openBundle } from '../bundle/open.ts';
import { leftoverSteps, membersNotAmong } from '../bundle/prune.ts';
import { bundleScope, unlistedKinds } from '../bundle/scope.ts';
import type { BundleRef, Change, PlanRequest } from '../change.ts';
import { failed } from '../describe/failure.ts';
import { fieldManagerOf, type Environment, type ProposalContext } from '../environment.ts';
import { settledAs } from '../evaluation.ts';
import { giveWay } from '../giveWay.ts';
import { arrange } from '../order/arrange.ts';
import { stageOf } from '../order/stages.ts';
import { withEditsOf } from '../patch/edits.ts';
import { askingIfPartial } from '../patch/partial.ts';
import { manifestWithoutText, refuseUnfitOptions, withoutText } from '../patch/request.ts';
import { Refusal, refuseOtherGroups, selectionOf } from '../refusal.ts';
import { skipped, type Proposal, type Step } from '../step.ts';
import { Choices, namesOf } from './choices.ts';
import { errorSubject } from './context.ts';
import { Planner } from './planner.ts';
import { withRestarts } from './restart.ts';
import { restartTargetsOf } from './restartTargets.ts';
import { labelsOf, matchesSelector } from './selector.ts';
import { exclusionOf, identify, locateField, type Subject, type Unknown } from './subjects.ts';
import { SUBRESOURCES } from './subresources.ts';

/** The revision that a manifest restores. Its `spared` members stay, although the manifest lacks them. */
interface Restoring {
  revision: number;
  spared: Set<string>;
}

/** One step for each object of a manifest and, in a bundle, for each that has left it. */
export async function proposeManifest(
  request: PlanRequest,
  context: ProposalContext,
  restoring?: Restoring,
): Promise<Proposal> {
  const ref = bundleOf(request, context.namespace);
  const { subjects, steps, restarts, diagnostics, fieldManager, choices } = await manifestSteps(
    request,
    context,
  );
  await giveWay(context.signal);
  const planned = new Set(steps.map(({ id }) => id));
  const passedOver = subjects.filter(({ id }) => !planned.has(id)).map((each) => each.ref);
  if (!ref) {
    const all = await withRestarts(steps, restarts, fieldManager, context);
    return { steps: arrange(all, { ...context, request, staying: passedOver }), diagnostics };
  }

  const bundle = await openBundle(
    context,
    ref,
    subjects.filter((s) => 'target' in s).map((s) => s.ref),
  );
  const left = await membersNotAmong(bundle, subjects);
  await giveWay(context.signal);
  const isListed = selectionOf(request.only);
  const isWanted = (member: Member) =>
    isListed(member) &&
    matchesSelector(request, member.labels) &&
    !restoring?.spared.has(member.id);
  const leftovers = left.filter(isWanted);
  if (request.prune) {
    refuseOtherGroups(
      leftovers.map((member) => member.ref),
      context.allowedGroups,
      request.allowGroups,
    );
  }
  const { client, signal } = context;
  const deleter = request.prune ? { ...request, client, signal, fieldManager, choices } : undefined;
  const pruning = await leftoverSteps(bundle, leftovers, deleter);
  const staying = [...left.filter((member) => !isWanted(member)), bundle.parent];
  const pruned = new Set(request.prune ? pruning.map(({ id }) => id) : []);
  const kept = restarts.filter((workload) => !pruned.has(objectId(workload)));
  const all = await withRestarts([...steps, ...pruning], kept, fieldManager, context);
  const arranged = arrange(all, {
    ...context,
    request,
    staying: [...passedOver, ...staying.map((each) => each.ref)],
  });
  await giveWay(signal);
  const keepsNone = !restoring && left.length > 1 && left.length === bundle.members.length;
  const memberIds = new Set(bundle.members.map(({ id }) => id));
  const revision = revisionAfterApply(bundle, request, {
    applied: subjects.filter(({ id, exclusion }) => planned.has(id) && !exclusion),
    staying: [
      ...left.filter(({ id }) => !pruned.has(id)),
      ...subjects.filter(({ id }) => !planned.has(id) && memberIds.has(id)),
    ].map((each) => each.ref),
    pruned,
    restores: restoring?.revision,
  });
  return {
    steps: arranged,
    bundle: bundleScope(bundle, arranged, {
      fieldManager,
      revision,
      mustSeeAll: request.prune,
      confirmations: keepsNone ? (request.confirmDelete ?? []) : undefined,
    }),
    diagnostics: () => [
      ...diagnostics(),
      ...unlistedKinds(bundle),
      ...restarts.filter((workload) => !kept.includes(workload)).map(notRestarted),
    ],
  };
}

const notRestarted = (workload: ObjectRef): Diagnostic => ({
  severity: 'warning',
  code: 'not-restarted',
  message: `${objectId(workload)} is not restarted, because it is being pruned.`,
});

/** A bundle is kept in the namespace that objects without one would go to. */
function bundleOf({ bundle, namespace }: PlanRequest, fallback: string): BundleRef | undefined {
  return bundle === undefined ? undefined : { namespace: namespace || fallback, name: bundle };
}

/** The steps for the manifest's own objects. `subjects` has them all, whatever is selected. */
export async function manifestSteps(request: PlanRequest, context: ProposalContext) {
  const fieldManager = fieldManagerOf(context, request.fieldManager);
  const bundle = bundleOf(request, context.namespace);
  const bookkeeping = bundle ? [parentRef(bundle), leaseRef(bundle)] : [];
  refuseOddOptions(request);
  refuseUnfitOptions(request);
  const standIn = manifestWithoutText(request);
  const read =
    standIn ?? context.manifest ?? (await readManifestOf({ kind: 'apply', request }, context));
  const manifest = request.patch ? asPatch(read) : read;
  if (!standIn) refuseUnreadable(manifest);
  const isSelected = ({ value }: ManifestObject) => matchesSelector(request, labelsOf(value));
  if (!standIn && !manifest.objects.some(isSelected)) {
    const message = `No object of the manifest matches the selector "${request.selector}".`;
    throw new Refusal('invalid-request', message);
  }
  const applied = manifest.objects.filter((object) => !exclusionOf(object, request));
  if (request.prune && applied.length === 0) {
    const message =
      'Every object of the manifest is skipped, so a prune would delete the whole bundle.';
    throw new Refusal('invalid-manifest', message);
  }
  refuseOtherGroups([...applied, ...bookkeeping], context.allowedGroups, request.allowGroups);
  const identified = await identify(manifest.objects, request, context.client, context);

  const reserved = identified.subjects.find(({ id }) =>
    bookkeeping.some((ref) => objectId(ref) === id),
  );
  if (reserved) {
    const message = `${reserved.id} is the bundle's own record, so it cannot be a member. Remove it from the manifest.`;
    const { location } = reserved.source;
    throw Refusal.of('invalid-manifest', [
      { severity: 'error', code: 'reserved-name', message, location },
    ]);
  }
  await refusePruningUnread(request, bundle, identified.subjects, context);
  const bundleId = bundle && idOf(bundle);
  const home = request.namespace || context.namespace;
  const edited = await withEditsOf(identified.subjects, request, { ...context, namespace: home });
  const subjects = edited.map((subject) =>
    bundleId ? { ...subject, body: asPartOf(subject.body, bundleId) } : subject,
  );
  const selected = subjects.filter(({ source }) => isSelected(source));
  const stated = subjects.map(({ ref }) => ref);
  const targets = restartTargetsOf(request, stated, context).map((ref) => ({
    id: objectId(ref),
    ref,
  }));
  const isListed = selectionOf(request.only, bundle ? undefined : [...selected, ...targets]);
  const wanted = selected.filter(isListed);

  const names = new Set(request.recreate && selected.flatMap(({ id }) => namesOf(id)));
  const stray = request.recreate?.find((name) => !names.has(name));
  if (stray) throw new Refusal('invalid-request', `The manifest has no ${stray} to recreate.`);

  await giveWay(context.signal);
  const choices = new Choices(request);
  const shared = { ...context, request, fieldManager, choices, bundleId };
  const standIns = new Set([home, context.namespace, 'default']);
  const planner = new Planner(
    shared,
    wanted.filter((subject) => 'target' in subject).filter(({ exclusion }) => !exclusion),
    [...standIns],
  );
  return {
    subjects,
    fieldManager,
    choices,
    restarts: targets.filter(isListed).map(({ ref }) => ref),
    steps: wanted.map((subject) => {
      const step = stepOf(planner, subject);
      if (standIn) return withoutText(step);
      return 'target' in subject && !subject.edit ? askingIfPartial(step, subject, shared) : step;
    }),
    diagnostics: () => [...manifest.diagnostics, ...identified.diagnostics, ...choices.unused()],
  };
}

export function stepOf(planner: Planner, subject: Subject | Unknown): Step {
  const { id, ref, source, exclusion } = subject;
  const step = { id, ref, location: source.location, stage: stageOf(ref) };
  if (exclusion) return { ...step, role: 'excluded', ...settledAs(skipped(exclusion)) };
  if ('target' in subject) {
    return {
      ...step,
      preview: () => planner.preview(subject),
      recheck: () => planner.recheck(subject),
      locate: (path) => locateField(subject, path),
      // A patch's body is not the object that it asks for.
      ...(!subject.edit && {
        wanted: subject.body,
        previewAfter: (_needs, held) => planner.previewAfter(subject, held),
      }),
    };
  }
  return { ...step, ...settledAs(failed(subject.error, errorSubject(subject))) };
}

function refuseOddOptions({ subresource, bundle, prune }: PlanRequest): void {
  const refuse = (message: string) => new Refusal('invalid-request', message);
  if (subresource !== undefined && !SUBRESOURCES.includes(subresource)) {
    throw refuse(`Cannot apply to the subresource "${subresource}": only to status or scale.`);
  }
  if (bundle === undefined) {
    if (prune) throw refuse('Pruning needs a bundle, which says what the manifest used to hold.');
    return;
  }
  if (subresource) throw refuse('A bundle holds whole objects, so it takes no subresource.');
  if (DNS_LABEL.test(bundle)) return;
  throw refuse(
    `"${bundle}" cannot name a bundle: expected up to 63 lower-case letters, digits and hyphens.`,
  );
}

/** Parses a change's text. Only an apply has any. */
export function readManifestOf(
  { kind, request }: Change,
  {
    signal,
    withhold,
    knownDocuments,
  }: Pick<Environment, 'signal' | 'knownDocuments'> & { withhold?: boolean } = {},
): Promise<Manifest> {
  const { manifest: text, files = [], prune }: PlanRequest = kind === 'apply' ? request : {};
  // A prune deletes whatever the text lacks, so for one the text has to be read whole.
  return readManifestAsync(text === undefined ? files : [{ text }, ...files], signal, {
    forPrune: prune,
    withhold,
    known: knownDocuments,
  });
}

function refuseUnreadable(manifest: Manifest): void {
  const errors = manifest.diagnostics.filter(({ severity }) => severity === 'error');
  if (manifest.objects.length === 0 && errors.every(({ code }) => code === 'empty-file')) {
    throw new Refusal('invalid-manifest', 'The manifest holds no objects.');
  }
  if (errors.length > 0) {
    const isLimit = errors.some(({ code }) => code === 'limit-exceeded');
    throw Refusal.of(isLimit ? 'limit-exceeded' : 'invalid-manifest', manifest.diagnostics);
  }
}

/**
 * A folder may hold manifests that are not meant for this bundle, such as examples in a subfolder.
 * Passing over them is a mistake only if the prune would delete one of their objects.
 */
async function refusePruningUnread(
  { prune, unread = [] }: PlanRequest,
  bundle: BundleRef | undefined,
  stated: { id: string }[],
  context: ProposalContext,
): Promise<void> {
  if (!prune || !bundle || unread.length === 0) return;
  const files = new Map<string, string>();
  for (const { file, ref } of unread) {
    const placed = { ...ref, namespace: ref.namespace || bundle.namespace };
    // Whether the kind has namespaces is not known here, so both ids are noted.
    files.set(objectId(placed), file).set(objectId({ ...ref, namespace: undefined }), file);
  }
  for (const { id } of stated) files.delete(id);
  const { members } = await openBundle(context, bundle);
  const diagnostics = members
    .filter(({ id }) => files.has(id))
    .map(({ id }): Diagnostic => ({
      severity: 'error',
      code: 'unread-file',
      message: `${id} would be pruned, although it is in ${files.get(id)}, which was not read. Read that file too, with -R or -f, or move it out of the folder.`,
    }));
  if (diagnostics.length > 0) throw Refusal.of('invalid-manifest', diagnostics);
}
