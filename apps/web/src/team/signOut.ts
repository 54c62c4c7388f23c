import { postJson } from '../api/client.ts';
import { forgetPersonal } from './storage.ts';

/** Every tab holds the person's work in memory, so all of them leave together. */
const tabs = new BroadcastChannel('fieldwork.sign-out');

function leave(next: string): void {
  forgetPersonal();
  // A draft may be on its way to storage, and Back may revive this page as it is now.
  addEventListener('pagehide', forgetPersonal);
  addEventListener('pageshow', () => location.reload());
  location.replace(next);
}

tabs.addEventListener('message', ({ data }: MessageEvent<string>) => leave(data));

/** Enough by itself when the session has already ended. */
export function leaveEverywhere(next = '/auth/signed-out'): void {
  // oxlint-disable-next-line unicorn/require-post-message-target-origin -- A channel has none.
  tabs.postMessage(next);
  leave(next);
}

export async function signOut(): Promise<void> {
  leaveEverywhere((await postJson<{ next: string }>('/session/sign-out', {})).next);
}
