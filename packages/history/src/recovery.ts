/** Finds the runs whose process has died, and completes their records from the journal. */
import { existsSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { NOTICE, type ObjectEvent, type StreamEvent } from '@fieldwork/api';
import { contentOf, maskPair } from '@fieldwork/fields';
import { mapInSlices, type JsonObject } from '@fieldwork/json';
import * as store from '@fieldwork/store';
import { openWrite, withoutStates, type JournalEntry } from './journal.ts';
import { eventEntries } from './recorder.ts';
import { RunTotals } from './runTotals.ts';
import { cipherOf } from './seal.ts';

/** Several of the recorder's heartbeats. */
const SILENCE_MS = 30_000;
const PID_NAMESPACE = '/proc/self/ns/pid';

export function thisWorker(): store.Worker {
  // Containers can share a host name and still not see each other's processes.
  const namespace = existsSync(PID_NAMESPACE) ? ` ${readlinkSync(PID_NAMESPACE)}` : '';
  const started = Math.round(performance.timeOrigin);
  return { host: hostname() + namespace, pid: process.pid, started };
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** A false positive is safe: once a run is closed, its worker's writes are refused and it stops. */
export function isAbandoned({ worker, heartbeatAt }: store.OpenRun, self: store.Worker): boolean {
  if (Date.now() - Date.parse(heartbeatAt) > SILENCE_MS) return true;
  if (worker.host !== self.host) return false;
  return worker.pid === self.pid ? worker.started !== self.started : !isRunning(worker.pid);
}

type Result = Pick<ObjectEvent, 'action' | 'written'> & Partial<ObjectEvent>;

const INTERRUPTED_AFTER: Record<JournalEntry['verb'], string> = {
  apply: 'this object was created, but before its owners were restored',
  patch: 'its values were restored, but before its owners were',
  'set-owners': 'its owners were changed',
  delete: 'this object was deleted',
};

function failed(written: 'partly' | 'unknown', message: string): Result {
  return { action: 'failed', written, error: { code: 'interrupted', message, causes: [] } };
}

function diffOf(first: JournalEntry, last: JournalEntry): ObjectEvent['diff'] {
  const content = (object: JsonObject | undefined) =>
    object && contentOf(object, { status: last.subresource === 'status' });
  const [before, after] = maskPair(content(first.before), content(last.after ?? last.expected));
  return (before ?? after) && { before, after };
}

/** What the journal shows of a step whose result was never stored. */
function resultOf(writes: JournalEntry[]): Result {
  const effective = writes.filter(({ landed }) => landed !== 'no');
  const [first, last] = [effective[0], effective.at(-1)];
  if (!first || !last) {
    const reason = 'The run was interrupted before this object was written.';
    return { action: 'skipped', written: 'no', reason };
  }
  const known = { diff: diffOf(first, last), subresource: last.subresource };
  if (last.landed === 'unknown') {
    const message = 'The run was interrupted while this object was being written. Check it.';
    return { ...known, ...failed('unknown', message) };
  }
  if (!last.completes) {
    return {
      ...known,
      ...failed('partly', `The run was interrupted after ${INTERRUPTED_AFTER[last.verb]}.`),
    };
  }
  const ownershipOnly = effective.every(({ verb }) => verb === 'set-owners') || undefined;
  return { ...known, action: last.completes, written: 'yes', ownershipOnly };
}

/** Closes a run whose worker is gone, giving its stream the results and summary that it lacks. */
export async function closeInterrupted(
  db: store.Database,
  secretKey: Uint8Array,
  { id, heartbeatAt }: store.OpenRun,
): Promise<boolean> {
  const info = await store.findRun(db, id);
  const run = info && (await store.readDetail(db, info));
  const first = await store.readEvents(db, id).next();
  const start = first.done ? undefined : first.value;
  if (!run || start?.type !== 'start') return false;
  const totals = new RunTotals(start);
  for (const step of run.steps) totals.add(step);

  const open = totals.openSteps();
  const writes = new Map(open.map((step): [string, JournalEntry[]] => [step.id, []]));
  const stored = await store.readWrites(db, id, cipherOf(secretKey));
  await mapInSlices(stored, (write) =>
    writes.get(write.step)?.push(openWrite(secretKey, write) ?? withoutStates(write)),
  );
  const results = open.map((step): ObjectEvent => ({
    type: 'object',
    ...step,
    verification: 'none',
    notices: [],
    changes: [],
    conflicts: [],
    ...resultOf(writes.get(step.id) ?? []),
  }));
  for (const result of results) totals.add(result);

  const message =
    'Fieldwork stopped during this run. The results that follow are from its journal.';
  const events: StreamEvent[] = [
    { type: 'diagnostic', severity: 'error', code: NOTICE.interrupted, message },
    ...results,
    totals.interruptedSummary(),
  ];
  const count = await store.countEvents(db, id);
  return store.appendToRun(db, id, {
    at: heartbeatAt,
    lastHeartbeat: heartbeatAt,
    status: 'interrupted',
    overview: totals.overview(),
    entries: events.flatMap((event, offset) => eventEntries(event, count + offset)),
  });
}
