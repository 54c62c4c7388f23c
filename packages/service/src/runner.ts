import { randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';
import {
  ProblemError,
  type GivenPlan,
  type ProposedChange,
  type RunOptions,
  type StreamEvent,
  type SummaryEvent,
} from '@fieldwork/api';
import {
  changeOf,
  execute,
  preview,
  readManifestOf,
  type Environment,
  type Journal,
} from '@fieldwork/engine';
import { maskEvent, storableRequest, type History, type Log } from '@fieldwork/history';
import { previewOnly } from '@fieldwork/kube';
import { askForUserName, clientOf, maskNoteAsync, objectsOf, type Target } from '@fieldwork/teams';
import { environmentOf, withTeam, type Settings } from './change.ts';
import { RecentDryRuns } from './recentDryRuns.ts';

/** A reviewed plan, or a change that nobody has previewed. */
type Given = ProposedChange | Pick<GivenPlan, 'change' | 'steps' | 'portable'>;

interface StartOptions extends Omit<RunOptions, 'fingerprints'> {
  /** The change's text, if it has already been parsed with `withhold`. */
  manifest?: Environment['manifest'];
  /** Drops the run if it aborts before the `start` event, as the caller has no id to cancel it by. */
  callerGone?: AbortSignal;
}

interface PreviewOptions
  extends Pick<Environment, 'signal' | 'portable' | 'manifest'>, Pick<RunOptions, 'failOn'> {
  /** Reuse no recent dry run. The preview of a change request never does. */
  fresh?: boolean;
}

export interface Runner {
  /** Writes and records nothing. A refusal is thrown before the first event. */
  preview(given: Given, target: Target, options?: PreviewOptions): AsyncGenerator<StreamEvent>;
  /**
   * Executes it as a recorded run. A refusal, or a history that cannot be written, is
   * thrown before the first event. Leaving the loop early does not stop the run.
   */
  run(given: Given, target: Target, options: StartOptions): AsyncGenerator<StreamEvent>;
  /** Works on any process's run: writes in flight finish, and the rest are skipped. */
  cancel(id: string, user: string): Promise<void>;
  cancelAll(): void;
  active(): number;
  /** Refuses new runs, and resolves when this process has none going. */
  finish(): Promise<void>;
}

const isPortable = (given: Given) => 'steps' in given && given.portable;

export function createRunner(settings: Settings, log?: Log): Runner {
  const { history } = settings;
  const running = new Map<string, { cancel: () => void; done: Promise<void> }>();
  const recent = new RecentDryRuns();
  let finishing = false;

  /** Executes a change, and sends each event on once it is stored, so that history has all that anyone was shown. */
  async function record(
    id: string,
    given: Given,
    target: Target,
    { message: note, git, manifest: parsed, ...options }: StartOptions,
    controller: AbortController,
    send: (event: StreamEvent) => void,
  ): Promise<void> {
    const { cluster, caller, actingFor } = target;
    const change = changeOf(given);
    const userName = askForUserName(target);
    const { signal } = controller;
    const manifest = parsed ?? (await readManifestOf(change, { signal, withhold: true }));
    const warn = (code: string, message: string) =>
      send({ type: 'diagnostic', severity: 'warning', code, message });
    const reason = note ? await maskNoteAsync(note, objectsOf(manifest, change)) : undefined;
    const author = async () => ({ user: await userName(), message: reason });
    let recording: Awaited<ReturnType<History['begin']>> | undefined;

    const begin: Journal['begin'] = async ({ start, state, bundle }) => {
      const about = {
        kind: change.kind,
        user: await userName(),
        source: caller.source,
        team: actingFor?.team,
        changeRequest: actingFor?.approval?.request,
      };
      const { request, files } = await storableRequest(change, manifest);
      const header = {
        id,
        ...about,
        bundle,
        undoes: change.kind === 'undo' ? change.request.run : undefined,
        cluster: { name: cluster.name, server: cluster.server, authority: cluster.authority() },
        message: reason,
        git,
        request: { ...request, ...options },
        files,
        whole: change.kind === 'apply' && bundle ? change.request : undefined,
        state: await state?.(),
      };
      recording = await history.begin(header, start, (canceller) => {
        if (signal.aborted) return;
        controller.abort();
        warn('cancel-requested', `${canceller} asked to cancel this run.`);
      });
      log?.info({ run: id, ...about, cluster: cluster.name }, 'run started');
      return recording.recorder;
    };

    function announceEnd({ ok, stopped, counts }: SummaryEvent, isStored: boolean): void {
      const why = recording?.recorder.failure?.message;
      if (!isStored)
        warn(
          'history-incomplete',
          `${why} Its record of this run is incomplete, so keep these results.`,
        );
      recent.forget();
      const nonZero = Object.fromEntries(Object.entries(counts).filter(([, n]) => n > 0));
      log?.info({ run: id, ok, stopped, counts: nonZero }, 'run finished');
    }

    const environment = environmentOf(settings, target, {
      signal,
      manifest,
      portable: isPortable(given),
    });
    const events = execute(
      given,
      clientOf(target),
      { ...environment, author },
      {
        ...options,
        run: id,
        journal: { begin },
      },
    );
    let sent = Promise.resolve();
    try {
      for await (const unmasked of events) {
        // The `start` event was stored when the journal began.
        const recorder = unmasked.type === 'start' ? undefined : recording?.recorder;
        const event = recorder?.masked(unmasked) ?? unmasked;
        sent = Promise.all([recorder?.add(event), sent]).then(([isStored = true]) => {
          if (event.type === 'summary') announceEnd(event, isStored);
          send(event);
        });
      }
    } catch (error) {
      if (recording) log?.error({ run: id, error }, 'run broke off');
      throw error;
    } finally {
      await sent;
      await recording?.release();
      if (recording?.recorder.failure) log?.error({ run: id }, recording.recorder.failure.message);
    }
  }

  return {
    async *preview(given, asked, { fresh = false, failOn, ...options } = {}) {
      const target = withTeam(settings, changeOf(given), asked);
      const environment = environmentOf(settings, target, {
        portable: isPortable(given),
        ...options,
      });
      const direct = previewOnly(clientOf(target));
      // The command's previews are always fresh, so nothing is worth remembering for it.
      const { client, ...reuse } =
        asked.actingFor || target.caller.source === 'command'
          ? { client: direct }
          : recent.forPreview(direct, target, { fresh, signal: options.signal });
      const events = preview(given, client, { ...environment, ...reuse }, { failOn });
      for await (const event of events) yield maskEvent(event);
    },

    async *run(given, asked, { callerGone, ...options }) {
      callerGone?.throwIfAborted();
      const target = withTeam(settings, changeOf(given), asked);
      if (finishing) {
        const detail = 'Fieldwork is shutting down, so it starts no new run.';
        throw new ProblemError(503, 'shutting-down', detail);
      }
      const id = randomBytes(6).toString('hex');
      const controller = new AbortController();
      // The run never waits for its reader, and nothing is kept for a reader that has left.
      const queue = new Readable({ objectMode: true, read() {} });
      const drop = () => controller.abort();
      callerGone?.addEventListener('abort', drop);
      const send = (event: StreamEvent | null) => {
        callerGone?.removeEventListener('abort', drop);
        if (!queue.destroyed) queue.push(event);
      };
      const outcome = record(id, given, target, options, controller, send).finally(() => {
        running.delete(id);
        send(null);
      });
      running.set(id, { cancel: () => controller.abort(), done: outcome.catch(() => {}) });
      yield* queue as AsyncIterable<StreamEvent>;
      await outcome;
    },

    async cancel(id, user) {
      running.get(id)?.cancel();
      await history.requestCancel(id, user);
    },

    cancelAll: () => running.forEach(({ cancel }) => cancel()),
    active: () => running.size,

    async finish() {
      finishing = true;
      await Promise.all([...running.values()].map(({ done }) => done));
    },
  };
}
