import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringAt, type JsonObject } from '@fieldwork/json';
import { ApiError, isTemporary, KubeconfigError, onAbort, UnknownKindError } from '@fieldwork/kube';
import type { Collection, Reader } from '@fieldwork/kube';
import pLimit from 'p-limit';
import { nameSelector } from '../objects.ts';
import { mayHaveStatus } from './assess.ts';
import type { Tracker } from './tracker.ts';
import { failed, progressing, ready } from './verdict.ts';

/** Each holds a socket. Objects beyond this are polled until a watch is free. */
const MOST_WATCHES = 48;
/** A quarter of the connection's request slots. */
const CONCURRENT_READS = 8;
const FEWEST_TO_SHARE_A_WATCH = 5;
/** A shared watch may bring this many objects for each one that is wanted. */
const MOST_PER_WANTED = 20;
const POLL_MS = 2000;
/** Keeps polling to about 50 requests a second, however many objects there are. */
const POLL_MS_PER_OBJECT = 20;

interface Group extends Collection {
  watchable: boolean;
}

function verdictOnRefusal(error: unknown, group: Group | undefined) {
  if (error instanceof UnknownKindError) return failed('UnknownKind', error.message);
  if (!(error instanceof ApiError || error instanceof KubeconfigError)) throw error;
  // A deployer may be allowed to write Secrets and not to read them. They have no status to wait for.
  if (
    error instanceof ApiError &&
    error.status === 403 &&
    group &&
    !mayHaveStatus(group.resource)
  ) {
    return ready('Unreadable', 'It was not checked, because you may not read it');
  }
  return failed('Unreadable', `Its status cannot be read: ${error.message}`);
}

const unfinished = (trackers: Tracker[]) => trackers.filter(({ signal }) => !signal.aborted);

/** Reads and watches objects for their trackers, with as few requests as the caller's rights allow. */
export class Observer {
  private readonly client: Reader;
  private readonly signal: AbortSignal;
  private readonly now: () => number;
  private readonly bindsOnUse: ReturnType<typeof bindingModes>;
  private readonly read = pLimit(CONCURRENT_READS);
  private watches = 0;
  private polled = 0;

  constructor(client: Reader, signal: AbortSignal, now: () => number) {
    this.now = now;
    this.client = client;
    this.signal = signal;
    this.bindsOnUse = bindingModes(client, signal);
  }

  /** Follows objects of one kind and namespace, until their trackers have finished. */
  async follow(trackers: Tracker[]): Promise<void> {
    const { client, signal } = this;
    const ref = trackers[0]?.step.ref;
    if (!ref) return;
    await this.retrying(trackers, async () => {
      const resource = await client.resolve(ref.apiVersion, ref.kind, { signal });
      const watchable = resource.verbs.includes('watch');
      const group = { resource, namespace: ref.namespace, watchable };
      if (await this.isWorthSharing(group, trackers.length)) await this.watch(group, trackers);
      await Promise.all(unfinished(trackers).map((each) => this.followOne(group, each)));
    });
  }

  /** Repeats the work after a temporary error. Any other error ends it, with a verdict for each object. */
  private async retrying(
    trackers: Tracker[],
    work: () => Promise<void>,
    group?: Group,
  ): Promise<void> {
    while (unfinished(trackers).length > 0) {
      try {
        return await work();
      } catch (error) {
        if (this.signal.aborted) return;
        const verdict = isTemporary(error)
          ? progressing('Unreachable', error.message)
          : verdictOnRefusal(error, group);
        for (const tracker of trackers) tracker.declare(verdict);
        if (verdict.status !== 'progressing') return;
        await this.pause();
      }
    }
  }

  private async isWorthSharing(group: Group, wanted: number): Promise<boolean> {
    if (wanted < FEWEST_TO_SHARE_A_WATCH || !group.watchable) return false;
    const options = { limit: 1, metadataOnly: true, signal: this.signal };
    try {
      const { remaining = 0 } = await this.read(() => this.client.list(group, options));
      return remaining < wanted * MOST_PER_WANTED;
    } catch (error) {
      if (error instanceof ApiError && !isTemporary(error)) return false;
      throw error;
    }
  }

  /** Most objects are ready when first read, and never need a watch. */
  private followOne(group: Group, tracker: Tracker): Promise<void> {
    const { client, signal } = this;
    const { name } = tracker.step.ref;
    const fieldSelector = nameSelector(name);
    return this.retrying(
      [tracker],
      async () => {
        while (!tracker.signal.aborted) {
          const object = await this.read(() => client.get({ ...group, name }, { signal }));
          await this.report(group, tracker, object);
          await this.watch(group, [tracker], fieldSelector);
          if (!tracker.signal.aborted) await this.pause();
        }
      },
      group,
    );
  }

  /** Returns when the trackers have finished, or at once if no watch can be had. */
  private async watch(group: Group, trackers: Tracker[], fieldSelector?: string): Promise<void> {
    const open = new Map(unfinished(trackers).map((each) => [each.step.ref.name, each]));
    if (open.size === 0 || !group.watchable || this.watches >= MOST_WATCHES) return;
    const unseen = new Set(open.values());
    const unneeded = new AbortController();
    setMaxListeners(0, unneeded.signal);
    const listening = [...open].map(([name, { signal }]) =>
      onAbort(signal, () => open.delete(name) && !open.size && unneeded.abort()),
    );
    const metadataOnly = !mayHaveStatus(group.resource);
    this.watches++;
    try {
      const options = { fieldSelector, metadataOnly, signal: unneeded.signal };
      for await (const event of this.client.watch(group, options)) {
        if (event.type === 'synced') {
          for (const tracker of unseen) await this.report(group, tracker, undefined);
          unseen.clear();
          continue;
        }
        const tracker = open.get(stringAt(event.object, 'metadata', 'name') ?? '');
        if (!tracker) continue;
        unseen.delete(tracker);
        await this.report(group, tracker, event.type === 'changed' ? event.object : undefined);
      }
    } catch (error) {
      if (unneeded.signal.aborted) return;
      if (!(error instanceof ApiError) || isTemporary(error)) throw error;
      // Someone who may get an object may still be forbidden to watch it, and then it is polled.
      group.watchable = false;
    } finally {
      this.watches--;
      for (const stop of listening) stop();
      unneeded.abort();
    }
  }

  private async report({ resource }: Group, tracker: Tracker, object: JsonObject | undefined) {
    const bindsOnUse = object && (await this.bindsOnUse(object));
    tracker.update(object, {
      resource,
      now: this.now(),
      bindsOnUse,
      revertedAt: tracker.step.revertedAt,
    });
  }

  private async pause(): Promise<void> {
    const ms = Math.max(POLL_MS, ++this.polled * POLL_MS_PER_OBJECT);
    await sleep(ms, undefined, { signal: this.signal }).catch(() => {});
    this.polled--;
  }
}

/** Returns a function that tells whether a pending claim gets its volume only once it is used. */
function bindingModes(client: Reader, signal: AbortSignal) {
  const modes = new Map<string, Promise<string | undefined>>();
  async function modeOf(name: string) {
    const resource = await client.resolve('storage.k8s.io/v1', 'StorageClass', { signal });
    return stringAt(await client.get({ resource, name }, { signal }), 'volumeBindingMode');
  }
  return async (object: JsonObject): Promise<boolean> => {
    const name = stringAt(object, 'spec', 'storageClassName');
    if (object.kind !== 'PersistentVolumeClaim' || !name) return false;
    if (stringAt(object, 'status', 'phase') !== 'Pending') return false;
    // Without the right to read storage classes, the claim's Events show the same a little later.
    const mode = modes.get(name) ?? modeOf(name).catch(() => undefined);
    modes.set(name, mode);
    return (await mode) === 'WaitForFirstConsumer';
  };
}
