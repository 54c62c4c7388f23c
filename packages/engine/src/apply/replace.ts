import { valueAt, withoutValue, withValue, type JsonObject } from '@fieldwork/json';
import { ApiError } from '@fieldwork/kube';
import type { Diagnostic } from '@fieldwork/manifest';
import { DEPENDENTS, guardDeletion } from '../deletion.ts';
import { changesBetween, describeChanges } from '../describe/changes.ts';
import { describeWarnings } from '../describe/failure.ts';
import { allocations, withoutInvented } from '../describe/invented.ts';
import { describeDeletion } from '../describe/ownership.ts';
import { outcome, type Evaluation, type Write } from '../step.ts';
import { dryRun, effectOn, errorSubject, type ApplyContext } from './context.ts';
import { aliasFor, dryRunElsewhere } from './elsewhere.ts';
import { refused } from './refused.ts';
import type { Subject } from './subjects.ts';

export function mayReplace({ request }: ApplyContext, { id }: Subject): boolean {
  const { replaceImmutable = false, subresource } = request;
  return (
    !subresource &&
    (Array.isArray(replaceImmutable) ? replaceImmutable.includes(id) : replaceImmutable)
  );
}

/** Deleting the object and creating it anew. The new one is validated while the old one stands. */
export async function evaluateReplacement(
  context: ApplyContext,
  subject: Subject,
  body: JsonObject,
  live: JsonObject,
  immutable: string[],
): Promise<Evaluation> {
  const { client, fieldManager, signal, request } = context;
  const { target, source } = subject;
  const { propagation = 'Background' } = request;

  // The old object still holds these addresses and ports, and gives them up when it goes.
  const held = new Set(allocations(live).map((path) => valueAt(live, path)));
  const reused = allocations(body).filter((path) => held.has(valueAt(body, path)));
  const probe = reused.toReversed().reduce(withoutValue, body);

  const warnings: string[] = [];
  const verdict = await client.dryRun
    .create(target, probe, { fieldManager, signal })
    .catch((error: unknown) => error);
  if (verdict instanceof ApiError && /exceeded quota/.test(verdict.message)) {
    warnings.push(`While the old object counts: ${verdict.message}`);
  } else if (verdict instanceof ApiError && verdict.reason === 'AlreadyExists') {
    warnings.push(...verdict.warnings);
  } else if (verdict instanceof Error) {
    return refused(context, subject, verdict, undefined);
  }
  const remove: Write = { verb: 'delete', propagation, wait: true };
  await dryRun(context, subject, remove, live);

  // The verdict carries no object, so the defaults come from a dry run under another name.
  const created = await dryRunElsewhere(
    context,
    target,
    { ...target, name: aliasFor(target.name) },
    probe,
  ).then(
    ({ object }) => withoutInvented(object, probe, undefined),
    () => body,
  );
  const after = reused.reduce(
    (object, path) => withValue(object, path, valueAt(body, path) ?? null),
    created,
  );
  const common = effectOn(context, subject);
  const changes = changesBetween(live, after, common.withStatus);
  const loss: Diagnostic = {
    severity: 'warning',
    code: 'replacement',
    message: `${immutable.join(', ')} cannot be changed, so the object is deleted and created anew. It is missing in between, and loses its uid, its status and all that the manifest does not state. ${DEPENDENTS[propagation]}`,
    location: source.locate(['kind']),
  };
  const evaluation: Evaluation = {
    outcome: outcome('replaced', 'predicted', {
      ...describeChanges(live, after, common.withStatus, changes),
      ownership: describeDeletion(live, fieldManager),
      notices: [loss, ...describeWarnings(warnings, errorSubject(subject, live))],
    }),
    effect: {
      ...common,
      request: [body, propagation],
      live,
      expected: after,
      changes,
      writes: [remove, { verb: 'apply', body, force: false }],
    },
  };
  return guardDeletion(evaluation, subject.ref, request.confirmDelete);
}
