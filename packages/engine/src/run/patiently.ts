import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError, ConnectionError } from '@fieldwork/kube';

const PATIENCE_MS = 5000;
const PAUSE_MS = 500;

const mayPass = (error: unknown) =>
  error instanceof ConnectionError || (error instanceof ApiError && error.status >= 500);

/**
 * A read that follows a write. Giving up on it leaves a write unknown, or an object deleted and not
 * yet replaced, so it outlasts more of a fault than other reads do.
 */
export async function patiently<T>(read: () => Promise<T>): Promise<T> {
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await read();
    } catch (error) {
      if (!mayPass(error) || performance.now() > deadline) throw error;
    }
    await sleep(PAUSE_MS);
  }
}
