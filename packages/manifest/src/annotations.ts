/** Tells which of a Secret's annotations give its values away. */
import { decodeBase64, encodeBase64 } from '@fieldwork/json';
import { KEEP_LIVE, WITHHELD } from './placeholders.ts';

/** Where kubectl, kapp, Rancher, OpenShift and others keep a copy, which may be compressed. */
const COPY_KEY = /[/-](?:applied|original)\b|token-secret\.value/i;
const EMBEDDED_DATA = /"(?:data|stringData)\\*"\s*:|^ *(?:data|stringData):/m;
/** Shorter values occur in ordinary words. */
const DISTINCTIVE_LENGTH = 6;

/** Each value as it is written, encoded and decoded, since it may be in either form. */
export function spellingsOf(values: string[]): string[] {
  return values
    .filter((value) => value !== WITHHELD && value !== KEEP_LIVE)
    .flatMap((value) => [value, encodeBase64(value), decodeBase64(value)])
    .map((text) => text.trim())
    .filter((text) => text.length >= DISTINCTIVE_LENGTH);
}

export function annotationHoldsValues(key: string, text: string, spellings: string[]): boolean {
  return (
    COPY_KEY.test(key) ||
    EMBEDDED_DATA.test(text) ||
    spellings.some((spelling) => text.includes(spelling))
  );
}
