import { findSecretValues, objectId, type ObjectRef } from '@fieldwork/fields';
import {
  isObject,
  objectAt,
  omit,
  runInSlices,
  withoutValue,
  withValue,
  type JsonObject,
  type Work,
} from '@fieldwork/json';
import { KEEP_LIVE, printYamlInSteps } from '@fieldwork/manifest';
import { refOf } from '@fieldwork/relations';
import { toStoredForm } from '../apply/secrets.ts';
import type { Subject, Unknown } from '../apply/subjects.ts';
import type { ProposalContext } from '../environment.ts';
import { giveWay } from '../giveWay.ts';
import { PART_OF_LABEL } from './applySet.ts';
import type { RevisionContent } from './revisions.ts';

export const idOfObject = (object: JsonObject): string => objectId(refOf(object));

/** `stated`, and each of `carried` as an earlier revision has it. */
export function composeContent(
  stated: JsonObject[],
  carried: ObjectRef[],
  earlier: RevisionContent | undefined,
): RevisionContent {
  const known = new Map(earlier?.objects.map((object) => [idOfObject(object), object]));
  const rest = new Map(carried.map((ref) => [objectId(ref), ref]));
  for (const object of stated) rest.delete(idOfObject(object));
  return {
    objects: [...stated, ...[...rest.keys()].map((id) => known.get(id)).filter(isObject)],
    unknown: [...rest].flatMap(([id, ref]) => (known.has(id) ? [] : ref)),
  };
}

export const refsIn = ({ objects, unknown }: RevisionContent): ObjectRef[] => [
  ...objects.map(refOf),
  ...unknown,
];

/** An object as a revision keeps it: as it is sent, but without the bundle's label. */
export function asContent(body: JsonObject, live?: JsonObject): JsonObject {
  const path = ['metadata', 'labels'];
  const labels = omit(objectAt(body, ...path) ?? {}, [PART_OF_LABEL]);
  const plain =
    Object.keys(labels).length > 0 ? withValue(body, path, labels) : withoutValue(body, path);
  try {
    return toStoredForm(plain, live);
  } catch {
    // Its own step fails for the same reason, and says why.
    return plain;
  }
}

export const keepsLiveValue = (body: JsonObject): boolean =>
  findSecretValues(body).some(({ value }) => value === KEEP_LIVE);

/** Where a manifest asks to keep the cluster's value, that value is what a rollback must restore. */
export async function contentOfSubject(
  subject: Subject | Unknown,
  { client, signal }: ProposalContext,
): Promise<JsonObject> {
  await giveWay(signal);
  const keeps = keepsLiveValue(subject.body);
  const reading = keeps && 'target' in subject ? client.get(subject.target, { signal }) : undefined;
  const live = await reading?.catch(() => undefined);
  await giveWay(signal);
  return asContent(subject.body, live);
}

function* printAll(objects: JsonObject[]): Work<string> {
  const documents: string[] = [];
  for (const object of objects) documents.push(yield* printYamlInSteps(object));
  return documents.join('---\n');
}

export const manifestOfObjects = (objects: JsonObject[]): Promise<string> =>
  runInSlices(printAll(objects));
