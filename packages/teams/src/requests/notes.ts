// Keeps secret values out of what people write about a change.
import type { ProposedChange } from '@fieldwork/api';
import { findSecretValues, HIDDEN, looksRandom, maskProse, spellingsOf } from '@fieldwork/fields';
import { runInSlices, runToEnd, type JsonObject, type Work } from '@fieldwork/json';
import type { Manifest } from '@fieldwork/manifest';

/** What a change states: its manifest's objects, and a stand-in for each value that it sets in a Secret. */
export function objectsOf({ objects }: Manifest, change?: ProposedChange): JsonObject[] {
  const assigned = change?.kind === 'apply' ? (change.request.set ?? []) : [];
  const standIns = assigned
    .filter(({ ref }) => ref.kind === 'Secret')
    .map(({ value = '' }) => ({ apiVersion: 'v1', kind: 'Secret', stringData: { value } }));
  return [...objects.map(({ value }) => value), ...standIns];
}

/**
 * A title, description or comment without credentials. Pass `objects` only when their author
 * wrote the text: anyone else could write guesses at their values, and see which get hidden.
 */
export function maskNote(text: string, objects: JsonObject[] = []): string {
  return runToEnd(maskNoteInSteps(text, objects));
}

/** As `maskNote`, for the objects of a manifest that may be large. */
export const maskNoteAsync = (text: string, objects: JsonObject[]): Promise<string> =>
  runInSlices(maskNoteInSteps(text, objects));

function* maskNoteInSteps(text: string, objects: JsonObject[]): Work<string> {
  if (text === '') return text;
  const spellings = new Set<string>();
  for (const object of objects) {
    for (const { value } of findSecretValues(object)) {
      for (const spelling of spellingsOf([value]))
        if (text.includes(spelling) && looksRandom(spelling)) spellings.add(spelling);
      yield;
    }
    yield;
  }
  return maskProse(hideAll(text, spellings));
}

/** Values may overlap, so all are found before any is hidden. */
function hideAll(text: string, values: Set<string>): string {
  const isHidden = new Uint8Array(text.length);
  for (const value of values) {
    for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + 1))
      isHidden.fill(1, at, at + value.length);
  }
  const shown = (unit: string, at: number) =>
    !isHidden[at] ? unit : isHidden[at - 1] ? '' : HIDDEN;
  return text.split('').map(shown).join('');
}
