import type { OwnershipMatrix } from '@fieldwork/api';
import { ApiError, type CallOptions, type Reader, type Resource } from '@fieldwork/kube';
import pLimit from 'p-limit';
import { summarize } from './list.ts';

const OBJECTS_PER_KIND = 500;
const CONCURRENT_LISTS = 8;

/** Events and metrics are records of the moment, which nobody manages. */
function isManageable({ namespaced, preferred, verbs, group, kind }: Resource): boolean {
  const isEvent = kind === 'Event' && ['', 'events.k8s.io'].includes(group);
  return namespaced && preferred && verbs.includes('list') && verbs.includes('patch') && !isEvent;
}

/** The owners of every object in a namespace. A kind that cannot be listed spoils no other. */
export async function ownershipMatrix(
  client: Reader,
  namespace: string,
  { signal }: CallOptions = {},
): Promise<OwnershipMatrix> {
  async function listKind(resource: Resource): Promise<OwnershipMatrix> {
    const kind = resource.group ? `${resource.kind}.${resource.group}` : resource.kind;
    try {
      const options = { limit: OBJECTS_PER_KIND, metadataOnly: true, signal };
      const page = await client.list({ resource, namespace }, options);
      const reason = `Only the first ${OBJECTS_PER_KIND} are shown.`;
      return {
        items: page.items.map((object) => summarize(resource, object)),
        incomplete: page.continue ? [{ kind, reason }] : [],
      };
    } catch (error) {
      if (!(error instanceof ApiError) || error.status === 401) throw error;
      const reason = error.status === 403 ? 'You may not list these.' : error.message;
      return { items: [], incomplete: [{ kind, reason }] };
    }
  }

  const resources = (await client.resources({ signal, fresh: true }))
    .filter(isManageable)
    .sort((a, b) => a.kind.localeCompare(b.kind, 'en'));
  const parts = await pLimit(CONCURRENT_LISTS).map(resources, listKind);
  return {
    items: parts.flatMap(({ items }) => items),
    incomplete: parts.flatMap(({ incomplete }) => incomplete),
  };
}
