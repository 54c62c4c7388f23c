import { managerOfTeam, teamOfManager, type ApprovalNeed, type ObjectRef } from '@fieldwork/api';
import {
  allFields,
  formatPath,
  readManagedFields,
  type FieldPath,
  type FieldSet,
} from '@fieldwork/fields';
import { stringAt, type JsonObject } from '@fieldwork/json';
import { CRD, groupKind, NAMESPACE } from '../stages.ts';
import type { Effect, Evaluation, Outcome, Step } from '../step.ts';
import { movers } from './limits.ts';
import { matches, matchesKind, namespaceOf, type Policy } from './policy.ts';

/** Whose approval a step needs, and why. */
export function approvalsFor(
  policy: Policy,
  cluster: string,
  step: Step,
  { outcome, effect }: Evaluation,
): ApprovalNeed[] {
  const changesNothing = outcome.action === 'unchanged' || outcome.action === 'skipped';
  if (!effect || changesNothing || step.role === 'lease') return [];
  const { ref } = step;
  const namespace = namespaceOf(ref);
  const ruled = policy.rules
    .filter(
      (rule) =>
        step.role !== 'parent' &&
        matches(rule.clusters, cluster) &&
        matches(rule.teams, policy.team.name) &&
        matchesKind(rule.kinds, ref) &&
        (namespace === undefined ? !rule.namespaces : matches(rule.namespaces, namespace)),
    )
    .map(({ name, approvers }) => ({
      from: approvers,
      reason: `The rule approvals.${name} covers it.`,
    }));

  // A team that is no longer configured has nobody to ask.
  const affected = policy.teams
    .filter(({ name }) => name !== policy.team.name)
    .flatMap((team) => {
      const reason =
        effect.live &&
        (trespass(policy, team.name, step, outcome, effect, effect.live) ??
          (matches(team.clusters, cluster) && contents(team, ref, effect)));
      return reason ? [{ from: [team.name], reason }] : [];
    });
  return [...affected, ...ruled];
}

const deletes = ({ writes }: Effect) => writes.some(({ verb }) => verb === 'delete');

/** A Namespace or CRD takes along objects that no step lists, so it goes by where a team may be. */
function contents(team: Policy['team'], ref: ObjectRef, effect: Effect): string | undefined {
  const mayHold =
    groupKind(ref) === NAMESPACE
      ? matches(team.namespaces, ref.name)
      : groupKind(ref) === CRD &&
        matches(team.apiGroups, stringAt(effect.live, 'spec', 'group') ?? '');
  return mayHold && deletes(effect)
    ? `It deletes whatever ${team.name} has in ${ref.kind} ${ref.name}.`
    : undefined;
}

/** What the step does to another team's fields, or to an object that is mainly theirs. */
function trespass(
  policy: Policy,
  other: string,
  { role }: Step,
  outcome: Outcome,
  effect: Effect,
  live: JsonObject,
): string | undefined {
  const entries = readManagedFields(live);
  const fieldsOf = (team: string): FieldSet =>
    allFields(entries.filter(({ owner }) => teamOfManager(owner.manager) === team));
  const [ours, theirs] = [fieldsOf(policy.team.name), fieldsOf(other)];
  const manager = managerOfTeam(other);
  const {
    taken = [],
    destroyed = [],
    gained = [],
    shared = [],
    moved = [],
  } = outcome.ownership ?? {};

  const given =
    outcome.ownershipOnly && moved.find((move) => movers([move]).gaining.includes(manager));
  if (given) return `It gives ${given.field} to ${other}.`;
  if (theirs.isEmpty) return undefined;
  if (role === 'parent') return `It changes a bundle of ${other}.`;
  if (deletes(effect)) return `It deletes an object in which ${other} owns fields.`;

  const isTheirs = ({ owners }: { owners: { manager: string }[] }) =>
    owners.some((owner) => owner.manager === manager);
  const lost =
    [
      ...taken,
      ...outcome.conflicts.filter(({ resolution = 'take' }) => resolution === 'take'),
    ].find(isTheirs) ?? moved.find((move) => movers([move]).losing.includes(manager));
  if (lost) return `It takes ${lost.field} from ${other}.`;
  const changed =
    destroyed.find(isTheirs) ??
    effect.changes.find(({ type, path }) => type !== 'reordered' && touches(theirs, path));
  if (changed) return `It changes or deletes ${formatPath(changed.path)}, which ${other} owns.`;

  // The server raises no conflict for a new field, though it may be a sidecar in their Pods.
  const added = [
    ...gained,
    ...shared,
    ...taken,
    ...effect.changes.filter(({ path }) => !touches(ours, path)),
  ][0];
  const isMainlyTheirs = theirs.paths().length >= ours.paths().length;
  return added && isMainlyTheirs
    ? `It sets ${formatPath(added.path)} in an object that is mainly ${other}'s.`
    : undefined;
}

/** Whether a set has this field, part of it, or an atomic value that it is part of. */
function touches(fields: FieldSet, path: FieldPath): boolean {
  if (!fields.at(path).isEmpty) return true;
  return path.some((_, i) => {
    const above = fields.at(path.slice(0, i));
    return above.isMember && above.children.size === 0;
  });
}
