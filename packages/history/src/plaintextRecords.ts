import type { ObjectEvent, ObjectRef, RunManifest, StreamEvent } from '@fieldwork/api';
import { fieldValue, HIDDEN, maskPair, maskSecret, parseSegment } from '@fieldwork/fields';
import { scrubberOf, type FieldPath } from '@fieldwork/fields';
import { isEqual, isObject, objectAt, parseJson, stringAt, stringifyJson } from '@fieldwork/json';
import type { Json, JsonObject } from '@fieldwork/json';
import { readManifestAsync, withholdSecretsAsync } from '@fieldwork/manifest/thread';
import * as store from '@fieldwork/store';
import { historyError, type Log } from './errors.ts';
import { sealIfNeeded } from './journal.ts';
import { fitsHistory } from './keys.ts';
import { maskEvent, maskStrings, maskTexts, type Objects } from './masking.ts';
import { sealLabels } from './seal.ts';

export interface HistoryOptions {
  log?: Log;
  /** Rewrites one change request, whose format only the teams package knows. */
  protectRequest?: (id: string) => Promise<void>;
  onUpgrade?: () => void;
}

/**
 * Earlier releases stored credentials outside Secrets in the clear. This masks or encrypts them
 * before history is read. A migration cannot: it has no key, and a replica of the earlier release
 * may go on writing for a while.
 */
export class PlaintextRecords {
  private readonly db: store.Database;
  private readonly key: Uint8Array;
  private readonly options: HistoryOptions;
  /** Runs that are masked, but wait for the right key before their journals are encrypted. */
  private readonly masked = new Set<string>();
  private working: Promise<void> | undefined;

  constructor(db: store.Database, key: Uint8Array, options: HistoryOptions) {
    this.db = db;
    this.key = key;
    this.options = options;
  }

  protect(): Promise<void> {
    return (this.working ??= this.protectAll()
      .catch((error: unknown) => {
        throw historyError('Cannot hide the credentials in earlier runs', error);
      })
      .finally(() => (this.working = undefined)));
  }

  private async protectAll(): Promise<void> {
    const { db, key } = this;
    const { log, protectRequest } = this.options;
    const runs = (await store.listClearRuns(db)).filter(({ id }) => !this.masked.has(id));
    const requests = await store.listClearChangeRequests(db);
    if (runs.length + requests.length === 0) return;
    this.options.onUpgrade?.();
    const canSeal = await fitsHistory(db, key);
    let hasChanged = requests.length > 0;
    for (const { id, status } of runs) {
      const hasEnded = status !== 'running';
      const isDone = canSeal && hasEnded;
      const texts = await protectedTexts(id, await store.readRunTexts(db, id), isDone && key);
      hasChanged ||= texts.request !== undefined || texts.events.length + texts.writes.length > 0;
      await store.rewriteRun(db, id, texts, isDone);
      if (hasEnded && !canSeal) this.masked.add(id);
    }
    for (const id of requests) await protectRequest?.(id);
    if (!hasChanged) return;
    log?.info({ runs: runs.length, requests: requests.length }, 'earlier credentials hidden');
    await store
      .eraseOverwritten(db)
      .catch((error: unknown) => log?.warn({ error }, 'the database could not be compacted'));
  }
}

/** The texts that have to change. Without a key, the journal is left as it is. */
async function protectedTexts(
  run: string,
  { request, events, writes }: store.RunTexts,
  key: Uint8Array | false,
): Promise<store.RunTexts> {
  const files = JSON.parse(request?.files ?? '[]') as RunManifest['files'];
  const withheld: RunManifest['files'] = [];
  for (const { name, text } of files) {
    const safe = (await withholdSecretsAsync(text)) ?? stringAt(maskSecret({ text }), 'text');
    withheld.push({ name, text: safe ?? '' });
  }
  const isSame = withheld.every(({ text }, index) => text === files[index]?.text);
  const objectsOf = isSame ? () => [] : await objectsIn(files);
  const options = request && stringifyJson(maskStrings(parseJson(request.request)));

  return {
    request:
      options === undefined || (isSame && options === request?.request)
        ? undefined
        : { request: options, files: files.length > 0 ? stringifyJson(withheld) : null },
    events: events.flatMap(({ position, body }) => {
      const event = parseJson(body) as StreamEvent;
      const objects = 'ref' in event ? objectsOf(event.ref) : [];
      const masked = stringifyJson(
        event.type === 'object' ? maskPlaintextStep(event, objects) : maskEvent(event, objects),
      );
      return isEqual(parseJson(masked), event as Json) ? [] : { position, body: masked };
    }),
    writes: writes.flatMap(({ position, state_before: before, state_after: after }) => {
      if (!key) return [];
      const sealed = {
        position,
        state_before: sealIfNeeded(key, sealLabels.write({ run, position }, 'intent'), before),
        state_after:
          after && sealIfNeeded(key, sealLabels.write({ run, position }, 'outcome'), after),
      };
      return sealed.state_before === before && sealed.state_after === after ? [] : sealed;
    }),
  };
}

/** A step that failed has no diff, so only the manifest tells which values its error may quote. */
async function objectsIn(files: RunManifest['files']): Promise<(ref: ObjectRef) => Json[]> {
  const byName = new Map<string, Json[]>();
  for (const { kind, name, value } of (await readManifestAsync(files)).objects)
    if (!byName.get(`${kind}/${name}`)?.push(value)) byName.set(`${kind}/${name}`, [value]);
  return ({ kind, name }) => byName.get(`${kind}/${name}`) ?? [];
}

/** For a step that was stored with credentials in its diff. */
export function maskPlaintextStep(step: ObjectEvent, objects: Objects = []): ObjectEvent {
  const { diff, ...rest } = step;
  const [before, after] = maskPair(diff?.before, diff?.after);

  /** A field's two values, from the masked diff where it has them, since that knows their context. */
  const maskValues = (path: FieldPath, old: Json | undefined, next: Json | undefined) => {
    const [from, to] = maskPair(objectWith(path, old), objectWith(path, next));
    const shown = (
      value: Json | undefined,
      raw?: JsonObject,
      masked?: JsonObject,
      alone?: JsonObject,
    ) => {
      if (value === undefined) return undefined;
      const source = isEqual(fieldValue(raw, path), value) ? masked : alone;
      const found = fieldValue(source, path);
      return found === undefined ? HIDDEN : found;
    };
    return [shown(old, diff?.before, before, from), shown(next, diff?.after, after, to)];
  };
  const values: Omit<ObjectEvent, 'diff'> = {
    ...rest,
    changes: step.changes.map((change) => {
      const [old, next] = maskValues(change.path, change.before, change.after);
      return { ...change, before: old, after: next };
    }),
    conflicts: step.conflicts.map((conflict) => {
      const [live, mine] = maskValues(conflict.path, conflict.live, conflict.mine);
      return { ...conflict, live, mine };
    }),
    ownership: step.ownership && {
      ...step.ownership,
      released: step.ownership.released.map((field) => {
        const [, value] = maskValues(field.path, undefined, field.value);
        return { ...field, value };
      }),
    },
  };
  const scrub = scrubberOf([diff?.before, diff?.after, ...objects]);
  return withoutBadKeys({ ...maskTexts(values, scrub), diff: diff && { before, after } });
}

/** The smallest object with this value at this path. Masking judges a value by the names above it. */
function objectWith(path: FieldPath, value: Json | undefined): JsonObject | undefined {
  if (value === undefined) return undefined;
  const object = path.map(parseSegment).reduceRight((inner, segment): Json => {
    if (segment?.type === 'field') return { [segment.name]: inner };
    if (segment?.type === 'index') return [...Array<null>(segment.index).fill(null), inner];
    return [segment?.type === 'key' && isObject(inner) ? { ...segment.key, ...inner } : inner];
  }, value);
  return isObject(object) ? object : undefined;
}

/** The API server quotes a Secret's key that it refuses, and a value may have been typed into it. */
function withoutBadKeys(step: ObjectEvent): ObjectEvent {
  if (step.ref.kind !== 'Secret') return step;
  const keys = [
    ...Object.keys(objectAt(step.diff?.after, 'data') ?? {}),
    ...(step.error?.causes ?? []).flatMap(
      ({ field = '' }) => /^data\[(.+)\]$/s.exec(field)?.[1] ?? [],
    ),
  ];
  if (keys.every((key) => /^[-.\w]+$/.test(key))) return step;
  const message =
    'A key of this Secret is not valid. It is not shown, since it may hold part of a value.';
  const error = step.error && { code: step.error.code, message, causes: [] };
  return { ...step, error, diff: undefined, changes: [], notices: [], ownership: undefined };
}
