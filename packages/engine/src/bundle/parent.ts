import { objectId } from '@fieldwork/api';
import { isEqual, objectAt, withValue, type JsonObject } from '@fieldwork/json';
import { describeChanges } from '../describe/changes.ts';
import { failed, StepFailure } from '../describe/failure.ts';
import { untilSteady } from '../preconditions.ts';
import { Stage } from '../stages.ts';
import { outcome, type Evaluation, type Step } from '../step.ts';
import { isOurParent, parentBody, scopeOfParent, unite, type Scope } from './applySet.ts';
import { check, effectOf, REMOVE, store, type Outlook } from './bookkeeping.ts';
import { heldLease } from './lease.ts';
import type { OpenBundle } from './open.ts';

const isSameScope = (a: Scope, b: Scope) => isEqual({ ...a }, { ...b });

/**
 * Widens the parent before any member is written, and narrows it only once all has succeeded. So
 * wherever a run breaks off, every member is still within what the parent lists.
 */
export function parentStep(
  bundle: OpenBundle,
  fieldManager: string,
  outlook: () => Promise<Outlook & { scope: Scope }>,
): Step {
  const { client, ref, parent } = bundle;
  const writesFor = (live: JsonObject | undefined, scope: Scope) =>
    live && isSameScope(scopeOfParent(ref, live), scope) ? [] : [store(parentBody(ref, scope))];

  async function read(): Promise<JsonObject | undefined> {
    const live = await client.get(parent.target);
    if (!live || isOurParent(live, ref)) return live;
    throw new StepFailure('foreign-set', `Another tool has taken over ${parent.ref.name}.`);
  }

  async function evaluate(
    live: JsonObject | undefined,
    isHomeWritten: boolean,
  ): Promise<Evaluation> {
    const { scope, isEnding, isNewHome } = await outlook();
    if (isEnding && !live) return { outcome: outcome('unchanged', 'server') };
    const widening = writesFor(live, unite(scopeOfParent(ref, live), scope));
    const closing = isEnding ? [REMOVE] : writesFor(live, scope);
    if (closing.length === 0) return { outcome: outcome('unchanged', 'server') };

    const effect = effectOf(parent, fieldManager, live, widening);
    const { verification, needs } = await check(
      bundle,
      effect,
      closing,
      isNewHome && !isHomeWritten,
    );
    const after = isEnding ? undefined : laidOver(live, parentBody(ref, scope));
    const action = isEnding ? 'deleted' : live ? 'configured' : 'created';
    return {
      outcome: outcome(action, verification, describeChanges(live, after, false)),
      effect,
      needs,
    };
  }

  const look = (isHomeWritten: boolean) => () =>
    untilSteady(async (attempt) => {
      if (parent.fault) throw parent.fault;
      return evaluate(isHomeWritten || attempt > 0 ? await read() : parent.live, isHomeWritten);
    }).catch((error: unknown) => failed(error, { objects: [] }));
  return {
    id: objectId(parent.ref),
    ref: parent.ref,
    role: 'parent',
    stage: Stage.parent,
    preview: look(false),
    recheck: look(true),
    keeper: {
      async close(succeeded) {
        const live = succeeded ? await read() : undefined;
        if (!live) return undefined;
        const { scope, isEnding } = await outlook();
        const writes = isEnding ? [REMOVE] : writesFor(live, scope);
        if (writes.length === 0) return undefined;
        // Whoever took the Lease may have added members that this would put out of sight.
        await heldLease(bundle, fieldManager);
        return effectOf(parent, fieldManager, live, writes);
      },
    },
  };
}

function laidOver(live: JsonObject | undefined, body: JsonObject): JsonObject {
  const path = ['metadata', 'annotations'];
  return live
    ? withValue(live, path, { ...objectAt(live, ...path), ...objectAt(body, ...path) })
    : body;
}
