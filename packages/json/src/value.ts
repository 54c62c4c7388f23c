/** JSON, where an integer that a double cannot hold exactly is a bigint, and no other is. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

/** A place in a value: map keys and list indexes, from the root. */
export type JsonPath = readonly (string | number)[];

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads own keys only: `constructor` and `__proto__` are valid ConfigMap keys. */
export function child(value: Json | undefined, step: string | number): Json | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  if (Array.isArray(value)) return typeof step === 'number' ? value[step] : undefined;
  return typeof step === 'string' && Object.hasOwn(value, step) ? value[step] : undefined;
}

export function valueAt(value: Json | undefined, path: JsonPath): Json | undefined {
  // A plan calls this some hundred times for each object, and most paths end early.
  for (let depth = 0; depth < path.length && value !== undefined; depth++)
    value = child(value, path[depth] as string | number);
  return value;
}

export function stringAt(value: Json | undefined, ...path: JsonPath): string | undefined {
  const found = valueAt(value, path);
  return typeof found === 'string' ? found : undefined;
}

export function numberAt(value: Json | undefined, ...path: JsonPath): number | undefined {
  const found = valueAt(value, path);
  return typeof found === 'number' ? found : undefined;
}

export function objectAt(value: Json | undefined, ...path: JsonPath): JsonObject | undefined {
  const found = valueAt(value, path);
  return isObject(found) ? found : undefined;
}

/** The list at a path, or an empty one: Kubernetes omits empty lists. */
export function listAt(value: Json | undefined, ...path: JsonPath): Json[] {
  const found = valueAt(value, path);
  return Array.isArray(found) ? found : [];
}

export function isEqual(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && hasEqualItems(a, b);
  return isObject(a) && isObject(b) && hasEqualMembers(a, b);
}

// Every object of a plan is compared whole, so these two loops allocate nothing.

function hasEqualItems(a: Json[], b: Json[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (!isEqual(a[index], b[index])) return false;
  return true;
}

function hasEqualMembers(a: JsonObject, b: JsonObject): boolean {
  let surplus = 0;
  for (const key in a) {
    if (!Object.hasOwn(b, key) || !isEqual(a[key], b[key])) return false;
    surplus++;
  }
  for (const _ in b) surplus--;
  return surplus === 0;
}

export function omit(object: JsonObject, keys: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}

export function mapValues(
  object: JsonObject,
  change: (value: Json, key: string) => Json,
): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, v]) => [key, change(v, key)]));
}

/** Adds an item to the list that a map holds under `key`. */
export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Key, Item>(items: Iterable<Item>, keyOf: (item: Item) => Key) {
  const groups = new Map<Key, Item[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

/** Every string in a value, at any depth. Keys are not included. */
export function stringsIn(value: Json | undefined): string[] {
  const found: string[] = [];
  const search = (each: Json | undefined) => {
    if (typeof each === 'string') found.push(each);
    else if (Array.isArray(each)) each.forEach(search);
    // On a map with thousands of keys, `Object.values` takes several times as long.
    else if (isObject(each)) for (const key of Object.keys(each)) search(each[key]);
  };
  search(value);
  return found;
}
