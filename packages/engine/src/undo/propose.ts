import { objectId, type UndoPlanRequest } from '@fieldwork/api';
import type { JsonObject } from '@fieldwork/json';
import type { Target } from '@fieldwork/kube';
import { Choices } from '../apply/choices.ts';
import { resourcesOf } from '../apply/definitions.ts';
import { referencesOf } from '../apply/dependencies.ts';
import { unlistedKinds, withBookkeeping } from '../bundle/keep.ts';
import { openBundle } from '../bundle/open.ts';
import { holdBackDeletion, takesAlong } from '../deletion.ts';
import { failed } from '../describe/failure.ts';
import { refuseOtherGroups } from '../groups.ts';
import { liveStep } from '../liveStep.ts';
import { selectionOf } from '../only.ts';
import { hasMoved } from '../preconditions.ts';
import { Refusal } from '../refusal.ts';
import { CRD, deletionStageOf, groupKind, NAMESPACE, Stage, stageOf } from '../stages.ts';
import {
  fieldManagerOf,
  previewedOnce,
  skipped,
  type Evaluation,
  type Proposal,
  type Step,
} from '../step.ts';
import { evaluateUndo, NOTHING_TO_UNDO, type Peers } from './evaluate.ts';
import { tracesOf, type PastRun, type Trace } from './trace.ts';

const isCreation = ({ before, isNew }: Trace) => isNew && !before;

function stageFor(trace: Trace): number {
  const stage = stageOf(trace.ref);
  if (!isCreation(trace)) return stage;
  return stage === Stage.interceptors ? Stage.clearing : deletionStageOf(trace.ref);
}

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
    const traces = tracesOf(run).sort(
      (a, b) => stageFor(a) - stageFor(b) || a.id.localeCompare(b.id, 'en'),
    );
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
    const deleted = traces.filter(({ after }) => !after).map(({ id }) => id);
    const definitions = traces.filter(({ ref }) => groupKind(ref) === CRD);
    const definitionOf = ({ ref }: Trace) =>
      definitions.find((crd) => takesAlong(crd.ref, crd.before ?? crd.after ?? {}, ref));

    async function stays({ id }: { id: string }): Promise<boolean> {
      const action = await actionOf(id);
      return (
        action === undefined || action === 'skipped' || (action === 'deleted' && !isWanted({ id }))
      );
    }

    const peersOf = (trace: Trace, isPreview: boolean): Peers => ({
      async needs() {
        const { ref, before: body = {} } = trace;
        const home =
          ref.namespace && objectId({ apiVersion: 'v1', kind: NAMESPACE, name: ref.namespace });
        const ids = [
          home,
          definitionOf(trace)?.id,
          ...referencesOf({ ref, body }).map(({ id }) => id),
        ];
        const needed = deleted.filter((id) => isPreview && ids.includes(id) && isWanted({ id }));
        const actions = await Promise.all(needed.map(actionOf));
        return needed.filter((_, i) => actions[i] === 'created');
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
      const stage = stageFor(trace);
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
      const crd = definitionOf(trace);
      const unserved = resourcesOf(crd?.before ?? crd?.after ?? {}).find(
        (r) => r.apiVersion === ref.apiVersion,
      );
      const step = await liveStep(client, environment, ref, stage, evaluate, unserved);
      if (!isCreation(trace)) return step;
      const preview = async () => orGone(await step.preview());
      return {
        ...step,
        preview,
        holdBack: stage === Stage.clearing ? undefined : holdBackDeletion(ref),
      };
    }

    for (const step of await Promise.all(traces.map(stepFor)))
      steps.set(step.id, previewedOnce(step));
    const wanted = [...steps.values()].filter(isWanted);
    if (!bundle) return { steps: wanted, diagnostics: () => choices.unused() };
    const fieldManager = fieldManagerOf(environment, run.writes[0]?.fieldManager);
    // The run began the bundle if it created the parent, or broke off before it could.
    const mayEnd = bookkeeping[0] ? !bookkeeping[0].before : !bundle.parent.live;
    return {
      steps: withBookkeeping(bundle, wanted, { fieldManager, mayEnd }),
      diagnostics: () => [...choices.unused(), ...unlistedKinds(bundle)],
    };
  };
}

/** An object whose kind has gone has gone with it. */
function orGone(evaluation: Evaluation): Evaluation {
  const code = evaluation.outcome.error?.code;
  return code === 'unknown-group' || code === 'unknown-kind' ? NOTHING_TO_UNDO : evaluation;
}
