/**
 * The engine masks diffs and the server's errors. This masks the rest of an event, and the request,
 * before they are stored or shown.
 */
import type { ProposedChange, RunManifest, StreamEvent } from '@fieldwork/api';
import { manifestOfObjects } from '@fieldwork/engine';
import { formatPath, maskPath, maskProse, scrubberOf, type FieldPath } from '@fieldwork/fields';
import { groupBy, isObject, mapValues, type Json, type JsonObject } from '@fieldwork/json';
import { WITHHELD, type Manifest, type ManifestObject } from '@fieldwork/manifest';
import { readManifestAsync, withholdSecretsAsync } from '@fieldwork/manifest/thread';

export type Objects = readonly (Json | undefined)[];

/** `objects` are states of the event's object, whose values its messages may quote. */
export function maskEvent<Event extends StreamEvent>(event: Event, objects: Objects = []): Event {
  const holdsText = ['object', 'consequence', 'readiness', 'diagnostic'].includes(event.type);
  return holdsText ? maskTexts(event, scrubberOf(objects)) : event;
}

const MESSAGES = new Set(['message', 'reason']);
const VALUES = new Set(['before', 'after', 'mine', 'live', 'value', 'location', 'owners']);

/** Scrubs each message, and each field path, since a path can name a list's item by its value. */
export function maskTexts<Part>(part: Part, scrub: (text: string) => string): Part {
  if (typeof part !== 'object' || part === null) return part;
  if (Array.isArray(part)) return part.map((item: unknown) => maskTexts(item, scrub)) as Part;
  const masked = { ...part } as Record<string, unknown>;
  for (const key in masked) {
    const member = masked[key];
    if (typeof member === 'string' && MESSAGES.has(key)) masked[key] = scrub(member);
    else if (typeof member === 'object' && !VALUES.has(key) && key !== 'path')
      masked[key] = maskTexts(member, scrub);
  }
  const { path } = masked as { path?: FieldPath };
  const shown = path && maskPath(path);
  if (shown?.some((segment, index) => segment !== path?.[index]))
    Object.assign(masked, { path: shown, field: formatPath(shown) });
  return masked as Part;
}

/** A request's options can hold a field path, which can name a list's item by a value such as a URL. */
export function maskStrings(value: Json): Json {
  if (typeof value === 'string') return maskProse(value);
  if (Array.isArray(value)) return value.map(maskStrings);
  return isObject(value) ? mapValues(value, maskStrings) : value;
}

const maskOptions = (options: object) => mapValues(options as JsonObject, maskStrings);

/**
 * The texts that a manifest's edits began from, without their Secret values. Those of other objects
 * are left out, since whoever may see the run may not be allowed to read them.
 */
async function storableBase(base: string, edited: ManifestObject[], namespace: string | undefined) {
  const keyOf = ({ apiVersion, kind, name }: ManifestObject) => `${apiVersion} ${kind} ${name}`;
  const byKey = groupBy(edited, keyOf);
  const isEdited = (opened: ManifestObject) =>
    byKey
      .get(keyOf(opened))
      ?.some((each) => !opened.namespace || (each.namespace || namespace) === opened.namespace);
  const { objects } = await readManifestAsync([{ text: (await withholdSecretsAsync(base)) ?? '' }]);
  return manifestOfObjects(objects.filter(isEdited).map(({ value }) => value));
}

/**
 * What history shows of a request, given its manifest as read with `withhold`.
 * Text in which Secrets cannot be found for sure is left out.
 */
export async function storableRequest(
  change: ProposedChange,
  { withheld, objects }: Manifest,
): Promise<{ request: object } & Partial<RunManifest>> {
  // Whoever has a render can apply it, and it is as large as its chart.
  if (change.kind === 'release')
    return { request: maskOptions({ ...change.request, rendered: WITHHELD }) };
  if (change.kind !== 'apply') return { request: maskOptions(change.request) };
  const { manifest: text, files: given, base, set, template, ...rest } = change.request;
  const hasText = (text ?? given) !== undefined;
  const source = template && { name: template.name, digest: template.digest };
  // Any value may be a credential. The steps show those that are not.
  const assigned = set?.map((each) =>
    each.value === undefined ? each : { ...each, value: WITHHELD },
  );
  const options = {
    ...rest,
    ...(source && { template: source }),
    ...(assigned && { set: assigned }),
  };
  const files = withheld?.filter((file) => file.name !== undefined || file.text !== '');
  const opened = base && { base: await storableBase(base, objects, rest.namespace) };
  return { request: { ...maskOptions(options), ...opened }, files: hasText ? files : undefined };
}
