import { HELM_MANAGER } from '@fieldwork/fields';
import { listAt, stringAt, stringifyJson, type JsonObject } from '@fieldwork/json';
import type { Diagnostic } from '@fieldwork/manifest';
import {
  driftedFields,
  groupKind,
  hasFinished,
  isTerminating,
  managingTool,
  type ManagingTool,
} from '@fieldwork/relations';
import { NOTICE } from '../events.ts';
import type { Evaluation } from '../step.ts';
import { notice, type Subject } from './subjects.ts';

const ETCD_REQUEST_BYTES = 1.5 * 1024 * 1024;

/** Notices of what a dry run does not check or report. */
export function noticesBeyondDryRun(subject: Subject, { effect }: Evaluation): Diagnostic[] {
  if (!effect) return [];
  const { body, ref } = subject;
  const { live, expected, writes } = effect;
  const notices: Diagnostic[] = [];
  if (isTerminating(live)) {
    const finalizers = listAt(live, 'metadata', 'finalizers').map(String).join(', ');
    const message = `This object is being deleted${finalizers && ` (waiting for ${finalizers})`}. Applying will not keep it.`;
    notices.push(notice(subject, 'warning', 'terminating', message));
  }
  if (live && writes.length === 0 && groupKind(ref) === 'Job.batch' && hasFinished(live)) {
    const message = `It has finished, and applying does not run it again. Recreating it does: --recreate job/${ref.name}`;
    notices.push(notice(subject, 'info', NOTICE.jobFinished, message));
  }
  const address = body['kind'] === 'Service' && stringAt(body, 'spec', 'clusterIP');
  if (!live && address && address !== 'None') {
    const message =
      'A dry run cannot tell whether this cluster IP is free. None of the Services that you may list has it.';
    notices.push(notice(subject, 'info', 'address-unchecked', message, ['spec', 'clusterIP']));
  }
  const bytes = writes.length > 0 && expected ? Buffer.byteLength(stringifyJson(expected)) : 0;
  if (bytes > ETCD_REQUEST_BYTES) {
    const message =
      "This object is over 1.5 MiB, etcd's default limit, which a dry run does not check.";
    notices.push(notice(subject, 'warning', 'very-large', message));
  }
  return notices;
}

/** Helm 4 uses server-side apply, and so gets conflicts. Helm 3 uses updates, and gets none. */
const NEXT_HELM_UPGRADE = [
  [
    'Apply',
    'fails with a conflict, until the chart has your value or you transfer ownership back to helm',
  ],
  ['Update', "overwrites your value with the chart's"],
] as const;

/** A preview after an edit meets most live objects again. */
const toolByObject = new WeakMap<JsonObject, ManagingTool | undefined>();

function toolOf(live: JsonObject): ManagingTool | undefined {
  if (!toolByObject.has(live)) toolByObject.set(live, managingTool(live));
  return toolByObject.get(live);
}

/** What the deploy tool that manages an object will do about a step. */
export function managingToolNotices(
  subject: Subject,
  { outcome, effect }: Evaluation,
): Diagnostic[] {
  const managing = effect?.live && toolOf(effect.live);
  // A consequence says what the tool will do about each field of a hotfix.
  if (effect?.hotfix) return [];
  if (!managing || (managing.tool === 'Helm' && effect.fieldManager === HELM_MANAGER)) return [];
  const { tool, name } = managing;
  const manages = `${tool}${name ? ` (${tool === 'Helm' ? 'release ' : ''}${name})` : ''} manages this object`;
  const upgrades = NEXT_HELM_UPGRADE.flatMap(([operation, result]) => {
    const [first, ...more] = outcome.conflicts.filter(
      ({ owners, resolution = 'take' }) =>
        resolution === 'take' &&
        owners.some((owner) => owner.manager === 'helm' && owner.operation === operation),
    );
    if (!first) return [];
    const fields = more.length > 0 ? `${first.field} and ${more.length} more` : first.field;
    return `Once you take ${fields}, the next helm upgrade ${result}.`;
  });
  // A consequence says just what a GitOps controller will do about the fields that it states.
  const isForetold =
    effect?.live &&
    effect.expected &&
    driftedFields(effect.live, effect.expected, effect.changes).length > 0;
  if (upgrades.length === 0 && (outcome.subresource || isForetold)) return [];
  const risk =
    tool === 'Helm' ? 'change or delete it at its next upgrade' : 'revert your change or delete it';
  const message =
    upgrades.length > 0 ? [`${manages}.`, ...upgrades].join(' ') : `${manages}, and may ${risk}.`;
  return [notice(subject, 'warning', 'managed-elsewhere', message)];
}
