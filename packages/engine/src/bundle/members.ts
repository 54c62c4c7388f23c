import { objectId, type BundleDetail, type BundleRef, type ObjectRef } from '@fieldwork/api';
import { ownersOf, readManagedFields } from '@fieldwork/fields';
import { listAt, stringAt, valueAt, type JsonObject } from '@fieldwork/json';
import { ApiError, UnknownKindError, type Reader, type Resource } from '@fieldwork/kube';
import pLimit from 'p-limit';
import { uidOf } from '../preconditions.ts';
import { groupKind, isCustom } from '../stages.ts';
import { idOf, PART_OF, PART_OF_LABEL, type Scope } from './applySet.ts';

const PAGE_SIZE = 1000;
const CONCURRENT_LISTS = 8;

export interface Member {
  id: string;
  ref: ObjectRef;
  uid: string | undefined;
}

export interface Membership {
  members: Member[];
  incomplete: BundleDetail['incomplete'];
}

/**
 * Labels get copied: by controllers, as from a Service to its Endpoints, and by people who create
 * one object from another. Only an object that was applied with the label is a member.
 * A custom resource stays one until it is gone, so that no prune takes its controller away first.
 */
export function isMember(object: JsonObject, type: { apiVersion: string }): boolean {
  const owners = ownersOf(readManagedFields(object), PART_OF);
  const isControlled = listAt(object, 'metadata', 'ownerReferences').some(
    (owner) => valueAt(owner, ['controller']) === true,
  );
  const isApplied =
    owners.length === 0 ? !isControlled : owners.some(({ operation }) => operation === 'Apply');
  return isApplied && (isCustom(type) || !stringAt(object, 'metadata', 'deletionTimestamp'));
}

/** The bundle's members within a scope. A kind that cannot be listed spoils no other. */
export async function listMembers(
  client: Reader,
  bundle: BundleRef,
  { kinds, namespaces }: Scope,
  signal: AbortSignal | undefined,
): Promise<Membership> {
  const labelSelector = `${PART_OF_LABEL}=${idOf(bundle)}`;
  const served = await client.resources({ signal, fresh: true });
  const incomplete = new Map<string, string>();

  async function listIn(resource: Resource, namespace: string | undefined): Promise<Member[]> {
    const { apiVersion, kind } = resource;
    const objects: JsonObject[] = [];
    try {
      let next: string | undefined;
      do {
        const options = { labelSelector, metadataOnly: true, limit: PAGE_SIZE, signal };
        const page = await client.list({ resource, namespace }, { ...options, continue: next });
        objects.push(...page.items);
        next = page.continue;
      } while (next);
    } catch (error) {
      if (!(error instanceof ApiError) || error.status === 401) throw error;
      incomplete.set(groupKind(resource), error.message);
    }
    return objects
      .filter((object) => isMember(object, resource))
      .map((object) => {
        const name = stringAt(object, 'metadata', 'name') ?? '';
        const ref = { apiVersion, kind, ...(namespace && { namespace }), name };
        return { id: objectId(ref), ref, uid: uidOf(object) };
      });
  }

  const lists: (() => Promise<Member[]>)[] = [];
  for (const kind of kinds) {
    const resource = served.find((each) => each.preferred && groupKind(each) === kind);
    if (resource) {
      const places = resource.namespaced ? namespaces : [undefined];
      lists.push(...places.map((namespace) => () => listIn(resource, namespace)));
      continue;
    }
    const outage = await outageOf(client, kind, signal);
    if (outage) incomplete.set(kind, outage);
  }
  const members = (await pLimit(CONCURRENT_LISTS).map(lists, (list) => list())).flat();
  return { members, incomplete: [...incomplete].map(([kind, reason]) => ({ kind, reason })) };
}

/** A kind that discovery lacks has no objects, unless only the server behind it is down. */
async function outageOf(client: Reader, name: string, signal: AbortSignal | undefined) {
  const [kind = '', ...group] = name.split('.');
  const verdict = await client
    .resolve(`${group.join('.')}/v1`, kind, { signal })
    .catch((error: unknown) => (error instanceof UnknownKindError ? error : Promise.reject(error)));
  // Where the group is there in another version, an outage cannot be told from a removal.
  const mayBeDown =
    verdict instanceof UnknownKindError && ['unavailable', 'version'].includes(verdict.missing);
  return mayBeDown ? verdict.message : undefined;
}
