import {
  isObject,
  listAt,
  mapValues,
  objectAt,
  valueAt,
  withValue,
  type Json,
  type JsonObject,
  type JsonPath,
} from '@fieldwork/json';
import { uidOf } from '../preconditions.ts';

export const INVENTED = '(assigned when applied)';

const TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d/;
const TOKEN_VOLUME = /^kube-api-access-\w{5}$/;
const RECENT_MS = 60 * 60 * 1000;

/** Marks what a dry run only made up, and the real write will choose afresh. */
export function withoutInvented(
  dryRun: JsonObject,
  body: JsonObject,
  live: JsonObject | undefined,
): JsonObject {
  // A new Job copies its throwaway uid into its selector and labels.
  const uid = live ? undefined : uidOf(dryRun);
  const isStated = (test: (text: string) => boolean) => [body, live].some((o) => hasText(o, test));
  const isInvented = (text: string) => {
    if (TOKEN_VOLUME.test(text)) return !isStated((other) => other === text);
    if (!TIMESTAMP.test(text)) return uid !== undefined && text.includes(uid);
    // The server stores a stated time in UTC and in whole seconds, so it is compared by value.
    const time = Date.parse(text);
    const isSame = (other: string) => Math.abs(Date.parse(other) - time) < 1000;
    return (
      Math.abs(time - Date.now()) < RECENT_MS && !isStated((t) => TIMESTAMP.test(t) && isSame(t))
    );
  };
  const marked = mapContent(dryRun, (text) => (isInvented(text) ? INVENTED : text));
  const known = new Set([body, live].flatMap((o) => allocations(o).map((p) => valueAt(o, p))));
  return allocations(marked)
    .filter((path) => !known.has(valueAt(marked, path)))
    .reduce((object, path) => withValue(object, path, INVENTED), marked);
}

/** Where a Service has addresses and ports from the cluster's pools. */
export function allocations(object: JsonObject | undefined): JsonPath[] {
  if (object?.['kind'] !== 'Service' || object['apiVersion'] !== 'v1') return [];
  return [
    ['spec', 'clusterIP'],
    ['spec', 'healthCheckNodePort'],
    ...listAt(object, 'spec', 'clusterIPs').map((_, i) => ['spec', 'clusterIPs', i]),
    ...listAt(object, 'spec', 'ports').map((_, i) => ['spec', 'ports', i, 'nodePort']),
  ].filter((path) => {
    const value = valueAt(object, path);
    return Boolean(value) && value !== 'None';
  });
}

/** Changes each string of an object, but for the server's own records in its metadata. */
export function mapContent(object: JsonObject, change: (text: string) => string): JsonObject {
  const map = (value: Json): Json => {
    if (typeof value === 'string') return change(value);
    if (Array.isArray(value)) return value.map(map);
    return isObject(value) ? mapValues(value, map) : value;
  };
  const metadata = mapValues(objectAt(object, 'metadata') ?? {}, (value, key) =>
    ['managedFields', 'uid', 'creationTimestamp'].includes(key) ? value : map(value),
  );
  return mapValues(object, (value, key) => (key === 'metadata' ? metadata : map(value)));
}

export function hasText(value: Json | undefined, test: (text: string) => boolean): boolean {
  if (typeof value === 'string') return test(value);
  if (typeof value !== 'object' || value === null) return false;
  return Object.values(value).some((member) => hasText(member, test));
}
