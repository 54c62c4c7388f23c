import type { UndoPlanRequest } from '@fieldwork/api';
import type { JsonObject } from '@fieldwork/json';
import type { Target } from '@fieldwork/kube';
import { Choices } from '../apply/choices.ts';
import { unlistedKinds, withBookkeeping } from '../bundle/keep.ts';
import { openBundle } from '../bundle/open.ts';
import { holdBackDeletion, takesAlong } from '../deletion.ts';
import { failed } from '../describe/failure.ts';
import { refuseOtherGroups } from '../groups.ts';
import { liveStep } from '../liveStep.ts';
import { selectionOf } from '../only.ts';
import { hasMoved } from '../preconditions.ts';
import { Refusal } from '../refusal.ts';
import { Stage } from '../stages.ts';
import {
  fieldManagerOf,
  isBlocked,
  previewedOnce,
  skipped,
  type Evaluation,
  type Proposal,
  type Step,
} from '../step.ts';
import { evaluateUndo, keptFor, NOTHING_TO_UNDO, type Peers } from './evaluate.ts';
import { orderOf } from './order.ts';
import { isCreation, tracesOf, type PastRun, type Trace } from './trace.ts';

function whyNotUndoable({ writes }: Trace): string | undefined {
  if (writes.some(({ unreadable }) => unreadable)) {
    return 'It cannot be undone: whoever changed it could not read it, so its earlier state was not recorded.';
  }
  return writes.some(({ isSealed }) => isSealed)
    ? 'It cannot be undone: its record is encrypted under another secret.key or FIELDWORK_SECRET_KEY.'
    : undefined;
}

/** One step for each object that a run wrote, or may have, which puts it back as it was. */
export function proposeUndo(run: PastRun, request: UndoPlanRequest): Proposal {
  return async (client, environment) => {
    const { signal } = environment;
    const traces = tracesOf(run);
    const order = orderOf(traces);
    traces.sort((a, b) => order.stageFor(a) - order.stageFor(b) || a.id.localeCompare(b.id, 'en'));
    const bookkeeping = run.writes.filter(
      ({ role, landed }) => role === 'parent' && landed !== 'no',
    );
    if (run.writes.every(({ landed }) => landed === 'no')) {
      throw new Refusal(
        'invalid-request',
        `Run ${request.run} wrote nothing, so there is nothing to undo.`,
      );
    }
    const refs = traces.map(({ ref }) => ref);
    refuseOtherGroups(refs, environment.allowedGroups);
    const bundle = run.bundle && (await openBundle(client, environment, run.bundle, refs));
    const isWanted = selectionOf(request.only, bundle ? undefined : traces);
    const choices = new Choices(request);
    const steps = new Map<string, Step>();
    const actionOf = async (id: string) => (await steps.get(id)?.preview())?.outcome.action;
    /** What was to be deleted, and turned out at its write to be someone else's. */
    const spared: Trace[] = [];

    async function stays({ id }: { id: string }): Promise<boolean> {
      const action = await actionOf(id);
      if (action === 'unchanged') return false;
      return action === undefined || action === 'skipped' || !isWanted({ id });
    }

    const peersOf = (trace: Trace, isPreview: boolean): Peers => ({
      async needs() {
        const needed = order.prerequisitesOf(trace).filter((id) => isPreview && isWanted({ id }));
        const actions = await Promise.all(needed.map(actionOf));
        return needed.filter((_, i) => actions[i] === 'created' || actions[i] === 'configured');
      },
      async dependant(live) {
        const members = bundle?.members ?? [];
        const isHome = bundle && takesAlong(trace.ref, live, bundle.parent.ref);
        for (const other of [...traces, ...members]) {
          if (other.id === trace.id) continue;
          // A member anywhere needs the bundle's parent, and so the namespace that it is in.
          const isAffected = takesAlong(trace.ref, live, other.ref) || (isHome && 'uid' in other);
          if (isAffected && (await stays(other))) return other.id;
        }
        return undefined;
      },
    });

    async function stepFor(trace: Trace): Promise<Step> {
      const { id, ref, before, after } = trace;
      const stage = order.stageFor(trace);
      const obstacle = whyNotUndoable(trace);
      if (obstacle) {
        const refuse = () => Promise.resolve(skipped(obstacle));
        return { id, ref, stage, preview: refuse, recheck: refuse };
      }
      const fieldManager = fieldManagerOf(environment, trace.fieldManager);
      const evaluate = (target: Target, live: JsonObject | undefined, isPreview: boolean) => {
        const context = { ...request, client, signal, fieldManager, choices, trace, target };
        // The server's message can quote the values that are being restored.
        return evaluateUndo(context, run, live, peersOf(trace, isPreview)).catch((error: unknown) =>
          hasMoved(error)
            ? Promise.reject(error)
            : failed(error, { objects: [live, before, after] }),
        );
      };
      const unserved = order.unservedFor(trace);
      const step = await liveStep(client, environment, ref, stage, evaluate, unserved);
      const holdBack: Step['holdBack'] = (results) => {
        const dependant = spared.find((other) => takesAlong(ref, after ?? {}, other.ref));
        return dependant ? keptFor(dependant.id) : holdBackDeletion(ref)(results);
      };
      if (!isCreation(trace))
        return stage > Stage.interceptors ? { ...step, holdBack: holdBackVersion } : step;
      return {
        ...step,
        preview: async () => orGone(await step.preview()),
        async recheck() {
          const evaluation = await step.recheck();
          if (evaluation.outcome.action === 'skipped') spared.push(trace);
          return evaluation;
        },
        holdBack: stage === Stage.clearing ? undefined : holdBack,
      };
    }

    for (const step of await Promise.all(traces.map(stepFor)))
      steps.set(step.id, previewedOnce(step));
    const wanted = [...steps.values()].filter(isWanted);
    if (!bundle) return { steps: wanted, diagnostics: () => choices.unused() };
    const fieldManager = fieldManagerOf(environment, run.writes[0]?.fieldManager);
    // A bundle goes if the run began it, and stays gone unless the run is what ended it.
    const mayEnd = bundle.parent.live
      ? bookkeeping.length > 0 && !bookkeeping[0]?.before
      : !bookkeeping.some(({ verb }) => verb === 'delete');
    return {
      steps: withBookkeeping(bundle, wanted, { fieldManager, mayEnd }),
      diagnostics: () => [...choices.unused(), ...unlistedKinds(bundle)],
    };
  };
}

const holdBackVersion: Step['holdBack'] = (results) =>
  [...results].some(isBlocked)
    ? 'Not restored, because another step did not succeed and may need the version that would go.'
    : undefined;

/** An object whose kind has gone has gone with it. */
function orGone(evaluation: Evaluation): Evaluation {
  const code = evaluation.outcome.error?.code;
  return code === 'unknown-group' || code === 'unknown-kind' ? NOTHING_TO_UNDO : evaluation;
}
