import { othersThan, ownersOf, pathId, readManagedFields } from '@fieldwork/fields';
import { objectAt, omit, withoutValue, withValue, type JsonObject } from '@fieldwork/json';
import { asPartOf, PART_OF, PART_OF_LABEL, partOf } from '../bundle/applySet.ts';
import { named } from '../describe/changes.ts';
import type { Conflict } from '../events.ts';
import { withNotices, type Evaluation } from '../step.ts';
import { clientSideOwners } from './adoption.ts';
import { ourEntry, withAddedLabels, type ApplyContext } from './context.ts';
import type { Subject } from './subjects.ts';

/** Evaluates an apply with the labels that are not the manifest's to choose: the environment's and its bundle's. */
export function withOurLabels(
  context: ApplyContext,
  subject: Subject,
  live: JsonObject | undefined,
  evaluate: (subject: Subject) => Promise<Evaluation>,
): Promise<Evaluation> {
  const labelled = withAddedLabels(context, subject, live);
  return partOf(labelled.body) === partOf(live)
    ? evaluate(labelled)
    : keepingMembership(context, labelled, live, evaluate);
}

/**
 * Evaluates an apply so that an object stays in its bundle. Two bundles usually share a field
 * manager, so the server reports no conflict when one takes the other's object. This adds such a
 * conflict, which only a choice that names the label resolves.
 */
async function keepingMembership(
  context: ApplyContext,
  subject: Subject,
  live: JsonObject | undefined,
  evaluate: (subject: Subject) => Promise<Evaluation>,
): Promise<Evaluation> {
  const [wanted, current] = [partOf(subject.body), partOf(live)];
  if (current === undefined && context.bundleId) return evaluate(subject);
  const location = subject.source.locate(['metadata', 'name']);
  const warn = (evaluation: Evaluation, code: string, message: string) =>
    withNotices(evaluation, [{ severity: 'warning', code, message, location }]);
  if (current === undefined) {
    // The label came with a copy of a bundle's member, and would let that bundle's prune delete the copy.
    const message = `The label ${PART_OF_LABEL} is left out: an object joins a bundle only by being applied into it.`;
    const unlabelled = await evaluate({ ...subject, body: withoutMembership(subject.body) });
    return withNotices(unlabelled, [
      { severity: 'info', code: 'bundle-label-left-out', message, location },
    ]);
  }

  const entries = readManagedFields(live);
  const owners = ownersOf(entries, PART_OF);
  const others = othersThan(
    entries,
    ourEntry(context, subject),
    ...clientSideOwners(live, context.fieldManager),
  );
  const isHeldByOthers = owners.length > 0 && ownersOf(others, PART_OF).length === owners.length;
  async function stayingIn(id: string): Promise<Evaluation> {
    const unlabelled =
      isHeldByOthers && (await evaluate({ ...subject, body: withoutMembership(subject.body) }));
    // A replacement has nothing that others held, so it must bring the label itself.
    if (unlabelled && unlabelled.outcome.action !== 'replaced') return unlabelled;
    return evaluate({ ...subject, body: asPartOf(subject.body, id) });
  }
  if (wanted === undefined) return stayingIn(current);

  const choice = context.choices.stated(subject.id, PART_OF, [PART_OF]);
  const resolution = choice === 'share' ? 'leave' : choice;
  const evaluation = await (resolution === 'leave' ? stayingIn(current) : evaluate(subject));
  const { outcome } = evaluation;
  if (outcome.action === 'failed') return evaluation;
  const conflict: Conflict = {
    ...named(PART_OF),
    owners,
    mine: wanted,
    live: current,
    atomic: false,
    options: ['leave', 'take'],
    resolution,
    location,
  };
  const rest = outcome.conflicts.filter(({ path }) => pathId(path) !== pathId(PART_OF));
  const action = resolution ? outcome.action : 'conflict';
  return warn(
    { ...evaluation, outcome: { ...outcome, action, conflicts: [conflict, ...rest] } },
    'other-bundle',
    resolution === 'take'
      ? 'It is moved from another bundle. Remove it from that manifest too.'
      : 'It belongs to another bundle. Leave its label and it stays there, or take the label to move it.',
  );
}

function withoutMembership(body: JsonObject): JsonObject {
  const path = ['metadata', 'labels'];
  const labels = omit(objectAt(body, ...path) ?? {}, [PART_OF_LABEL]);
  if (partOf(body) === undefined) return body;
  return Object.keys(labels).length > 0 ? withValue(body, path, labels) : withoutValue(body, path);
}
