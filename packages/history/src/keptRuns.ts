import type { PlanRequest } from '@fieldwork/api';
import type { BundleState } from '@fieldwork/engine';
import { mapInSlices, parseJson, stringifyJson, type JsonObject } from '@fieldwork/json';
import { filesFrom, parseLines } from '@fieldwork/store';
import type { Files, Kept, StoredKept } from '@fieldwork/store';
import { markObject } from './marking.ts';
import { markTexts, withoutTexts, withTexts } from './requestTexts.ts';
import { sealLabels, tryUnseal } from './seal.ts';

/** What is stored encrypted of a run in a bundle, with Secret values. */
export interface KeptRun {
  /** Of an apply, to measure drift from. */
  request?: PlanRequest;
  /** Absent in runs from before bundles had revisions. */
  state?: BundleState;
}

/** `shown` are the run's files as history shows them. */
export async function markKept({ request, state }: KeptRun, shown: Files): Promise<Kept> {
  // Only `state` differs between two runs of the same request.
  const kept: Kept = {};
  if (request) {
    // Any option may hold a credential, such as a value to set or a template's parameter.
    kept['options'] = [[{ place: 'options', text: stringifyJson(withoutTexts(request)) }]];
    kept['texts'] = await markTexts(request, shown);
  }
  if (state) {
    kept['state'] = [[stringifyJson({ ...state, content: { ...state.content, objects: [] } })]];
    kept['objects'] = await mapInSlices(state.content.objects, markObject);
  }
  return kept;
}

/** The one encrypted text that a run had before there were parts. Undefined under another key. */
export function openWhole(key: Uint8Array, run: string, sealed: string): KeptRun | undefined {
  const text = tryUnseal(key, sealLabels.runRequest(run), sealed);
  if (text === undefined) return undefined;
  const { state, ...request } = parseJson(text) as PlanRequest & Pick<KeptRun, 'state'>;
  return { state, request: Object.keys(request).length > 0 ? request : undefined };
}

/** Undefined under another key. */
export async function openKept(
  key: Uint8Array,
  run: string,
  stored: StoredKept,
): Promise<KeptRun | undefined> {
  if ('sealed' in stored) return openWhole(key, run, stored.sealed);
  const [options, texts, state, objects] = await Promise.all(
    ['options', 'texts', 'state', 'objects'].map(stored.read),
  );
  if (!options || !texts || !state || !objects) return undefined;
  const [request] = await parseLines<PlanRequest>(options);
  const [bundle] = await parseLines<BundleState>(state);
  if (bundle) bundle.content.objects = await parseLines<JsonObject>(objects);
  return { request: request && withTexts(request, await filesFrom(texts)), state: bundle };
}
