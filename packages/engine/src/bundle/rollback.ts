import { objectId } from '@fieldwork/fields';
import { filterInSlices } from '@fieldwork/json';
import type { Diagnostic } from '@fieldwork/manifest';
import { proposeManifest } from '../apply/propose.ts';
import type { BundleRef, RollbackRequest } from '../change.ts';
import type { ProposalContext } from '../environment.ts';
import { NOTICE } from '../events.ts';
import { Refusal } from '../refusal.ts';
import type { Proposal } from '../step.ts';
import { idOfObject, keepsLiveValue, manifestOfObjects } from './content.ts';
import { readBundle } from './open.ts';
import { previousRevision, type BundleRevision } from './revisions.ts';

const refuse = (message: string) => new Refusal('invalid-request', message);

function chooseRevision({ name }: BundleRef, revisions: BundleRevision[], to: number | undefined) {
  const chosen =
    to === undefined
      ? previousRevision(revisions)
      : revisions.find(({ revision }) => revision === to);
  if (chosen) return chosen;
  if (to === undefined) throw refuse(`The bundle ${name} has no earlier revision to go back to.`);
  const [first, last] = [revisions[0]?.revision, revisions.at(-1)?.revision];
  const known = first === last ? `only revision ${last}` : `revisions ${first} to ${last}`;
  throw refuse(`The bundle ${name} has no revision ${to}. It has ${known}.`);
}

/** Applies all that a revision held, and prunes the members that it did not have. */
export async function proposeBundleRollback(
  { bundle: ref, to, type: _type, historyMax: _historyMax, ...decisions }: RollbackRequest,
  context: ProposalContext,
): Promise<Proposal> {
  const bundle = await readBundle(context, ref);
  if (!bundle) throw refuse(`There is no bundle ${ref.name} in ${ref.namespace}.`);
  const target = chooseRevision(ref, bundle.revisions, to);
  const { revision } = target;
  const content = await context.revisions?.contentToRestore(ref, target);
  if (!content || content.objects.length === 0)
    throw refuse(`Revision ${revision} has no object that could be restored.`);

  const request = {
    ...decisions,
    files: [{ name: `revision ${revision}`, text: await manifestOfObjects(content.objects) }],
    namespace: ref.namespace,
    bundle: ref.name,
    prune: true,
    // Only the manager that owns the later fields can take them away again.
    fieldManager: bundle.revisions.findLast((each) => each.fieldManager)?.fieldManager,
    template: content.template,
  };
  const spared = new Set(content.unknown.map(objectId));
  const proposal = await proposeManifest(
    request,
    { ...context, manifest: undefined },
    { revision, spared },
  );
  const warn = (message: string): Diagnostic => ({
    severity: 'warning',
    code: NOTICE.notRestored,
    message,
  });
  const keeping = await filterInSlices(content.objects, keepsLiveValue);
  const warnings = [
    ...[...spared].map((id) =>
      warn(`${id} stays as it is: revision ${revision} had it, but has no record of its content.`),
    ),
    ...keeping
      .map(idOfObject)
      .map((id) =>
        warn(`${id} keeps its present secret values: revision ${revision} did not record them.`),
      ),
  ];
  return { ...proposal, diagnostics: () => [...warnings, ...(proposal.diagnostics?.() ?? [])] };
}
