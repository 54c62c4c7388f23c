import { setImmediate as nextTurn } from 'node:timers/promises';
import { groupOf, type ObjectEvent, type ObjectRef } from '@fieldwork/api';
import { UnknownKindError, type Cluster, type Resource } from '@fieldwork/kube';
import { clientOf, type Caller } from './caller.ts';

/** A right that is limited to names takes one question for each object, so only up to this many. */
const MAX_NAMED = 100;
const MANY_OBJECTS = 500;

type Listed = Pick<ObjectEvent, 'id' | 'ref' | 'role' | 'predecessor'>;

/** The API server takes a Namespace to be in itself, so a binding there can let one read it. */
const isNamespace = ({ apiVersion, kind }: Pick<ObjectRef, 'apiVersion' | 'kind'>) =>
  apiVersion === 'v1' && kind === 'Namespace';

function objectToAskAbout({ ref, role }: Listed): ObjectRef {
  // A Lease's step shows none of its content, and the `view` role lacks Leases. Whoever may read
  // the bundle's parent ConfigMap may see the step.
  if (role === 'lease') return { ...ref, apiVersion: 'v1', kind: 'ConfigMap' };
  return isNamespace(ref) ? { ...ref, namespace: ref.name } : ref;
}

/** What one person may read in the clusters. It caches answers, so make a new one for each call. */
export class ReadAccess {
  private readonly caller: Caller;
  private readonly answers = new Map<string, Promise<boolean>>();

  constructor(caller: Caller) {
    this.caller = caller;
  }

  /** The ids of those that the person may read. Without a cluster to ask, none. */
  async readable(cluster: Cluster | undefined, objects: Listed[]): Promise<Set<string>> {
    if (!cluster) return new Set();
    const mayRead = async ({ name, ...kind }: ObjectRef) =>
      (await this.ask(cluster, kind)) ||
      (objects.length <= MAX_NAMED && this.ask(cluster, { ...kind, name }));
    // A step that has a predecessor shows that object's content too.
    const maySee = async (object: Listed) =>
      (await mayRead(objectToAskAbout(object))) &&
      (!object.predecessor || mayRead(object.predecessor.ref));
    const verdicts = await Promise.all(objects.map(maySee));
    // Known answers come without a pause, and a request can have thousands of steps.
    if (objects.length > MANY_OBJECTS) await nextTurn();
    return new Set(objects.filter((_, i) => verdicts[i]).map(({ id }) => id));
  }

  private ask(
    cluster: Cluster,
    { apiVersion, kind, namespace, name }: Omit<ObjectRef, 'name'> & { name?: string },
  ) {
    const key = JSON.stringify([cluster.name, apiVersion, kind, namespace, name]);
    const review = async () => {
      const client = clientOf({ cluster, caller: this.caller });
      const resource = await client.resolve(apiVersion, kind).catch((error: unknown) => {
        if (error instanceof UnknownKindError) return wholeGroup(apiVersion, namespace);
        throw error;
      });
      const namespaced = resource.namespaced || isNamespace(resource);
      return client.can({ verb: 'get', resource: { ...resource, namespaced }, namespace, name });
    };
    // If the cluster does not answer, nothing is shown.
    const answer = this.answers.get(key) ?? review().catch(() => false);
    this.answers.set(key, answer);
    return answer;
  }
}

/**
 * RBAC names a kind by its plural, which is unknown once the kind has been removed. The objects of
 * such a kind are shown to whoever may read its whole API group.
 */
function wholeGroup(apiVersion: string, namespace: string | undefined): Resource {
  const names = { apiVersion, group: groupOf(apiVersion), version: '*', kind: '*', plural: '*' };
  return {
    ...names,
    namespaced: namespace !== undefined,
    verbs: [],
    shortNames: [],
    subresources: [],
    preferred: false,
  };
}

/** A step for someone who may not read its object: its outcome, and none of its content. */
export function withoutContent(event: ObjectEvent): ObjectEvent {
  const { type, id, index, ref, role, location } = event;
  const { action, verification, written, proposalOnly, error } = event;
  const message = 'You may not read this object, so its details are not shown.';
  // These say only what the person may not do. Any other message can quote the object.
  const isRefusal = error && ['policy', 'forbidden'].includes(error.code);
  const identity = { type, id, index, ref, role, location };
  const outcome = { action, verification, written, proposalOnly };
  return {
    ...identity,
    ...outcome,
    error: error && {
      code: error.code,
      rule: error.rule,
      message: isRefusal ? error.message : message,
      causes: [],
    },
    notices: error ? [] : [{ severity: 'info', code: 'unreadable', message }],
    changes: [],
    conflicts: [],
  };
}
