import { objectAt, omit, type JsonObject } from '@fieldwork/json';

const BOOKKEEPING = [
  'managedFields',
  'resourceVersion',
  'generation',
  'uid',
  'creationTimestamp',
  'selfLink',
];

/** An object without what the server keeps for itself, which moves even when nothing changed. */
export function contentOf(object: JsonObject, { status }: { status: boolean }): JsonObject {
  const metadata = omit(objectAt(object, 'metadata') ?? {}, BOOKKEEPING);
  return omit({ ...object, metadata }, status ? [] : ['status']);
}
