import { stringAt, type JsonObject } from '@fieldwork/json';
import type { Reader } from '@fieldwork/kube';

/** Returns a function that tells whether a pending claim gets its volume only once it is used. */
export function bindingModes(client: Reader, signal: AbortSignal) {
  const modes = new Map<string, Promise<string | undefined>>();
  async function modeOf(name: string) {
    const resource = await client.resolve('storage.k8s.io/v1', 'StorageClass', { signal });
    return stringAt(await client.get({ resource, name }, { signal }), 'volumeBindingMode');
  }
  return async (object: JsonObject): Promise<boolean> => {
    const name = stringAt(object, 'spec', 'storageClassName');
    if (object.kind !== 'PersistentVolumeClaim' || !name) return false;
    if (stringAt(object, 'status', 'phase') !== 'Pending') return false;
    // For someone who may not read storage classes, the claim's Events tell, a little later.
    const mode = modes.get(name) ?? modeOf(name).catch(() => undefined);
    modes.set(name, mode);
    return (await mode) === 'WaitForFirstConsumer';
  };
}
