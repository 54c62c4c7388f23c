import { scrubberOf, type ObjectRef } from '@fieldwork/fields';
import { stringifyJson, type JsonObject } from '@fieldwork/json';
import type { ReadinessChange } from '../types.ts';
import { assess, type AssessContext } from './assess.ts';
import type { Evidence, EvidenceReader } from './evidence.ts';
import { failed, progressing, type Verdict } from './verdict.ts';

const STUCK_MS = 3000;
const LONGEST_PAUSE_MS = 30_000;
const LONGEST_MESSAGE = 1000;
/** Shared, since making an error for each of thousands of objects takes long. */
const FINISHED = new DOMException('There is no more to learn about it.', 'AbortError');

export interface AwaitedStep {
  id: string;
  ref: ObjectRef;
  /** When an undo wrote it. An undo restores the old times in managedFields, which hide its own. */
  revertedAt?: number;
}

export interface TrackerOptions {
  emit: (event: ReadinessChange) => void;
  onSeen?: (step: AwaitedStep, object: JsonObject) => void;
  evidenceReader: EvidenceReader;
}

/** One object's readiness over time. It ends at ready; a failed object may still recover. */
export class Tracker {
  readonly step: AwaitedStep;
  private readonly options: TrackerOptions;
  private readonly finished = new AbortController();
  private seen: { object: JsonObject; context: AssessContext } | undefined;
  private verdict: Verdict | undefined;
  /** The last verdict passed in, as JSON. `verdict` may since have been replaced by its `after`. */
  private lastVerdict = '';
  private lastEvent = '';
  private timers: NodeJS.Timeout[] = [];

  constructor(step: AwaitedStep, options: TrackerOptions) {
    this.step = step;
    this.options = options;
  }

  /** Aborted when there is no more to learn about the object. */
  get signal(): AbortSignal {
    return this.finished.signal;
  }

  update(object: JsonObject | undefined, context: AssessContext): void {
    if (object) this.options.onSeen?.(this.step, object);
    this.seen = object && { object, context };
    this.consider(object ? assess(object, context) : failed('NotFound', 'It no longer exists'));
  }

  /** For a verdict that does not come from the object's own state. */
  declare(verdict: Verdict): void {
    this.seen = undefined;
    this.consider(verdict);
  }

  /** On a timeout, reports the object's last state, with fresh Events. */
  async reportFinal(): Promise<void> {
    if (this.signal.aborted) return;
    this.stop();
    const verdict = this.verdict ?? progressing('NotRead', 'It could not be read in time');
    const evidence = this.seen && (await this.options.evidenceReader.readNow(this.seen.object));
    if (evidence || !this.lastEvent || verdict.status === 'failed') this.send(verdict, evidence);
  }

  stop(): void {
    this.finished.abort(FINISHED);
    this.timers.forEach(clearTimeout);
  }

  private consider(verdict: Verdict): void {
    const lastVerdict = stringifyJson(verdict);
    if (this.signal.aborted || lastVerdict === this.lastVerdict) return;
    this.lastVerdict = lastVerdict;
    this.setVerdict(verdict);
  }

  private setVerdict(verdict: Verdict): void {
    this.verdict = verdict;
    this.timers.splice(0).forEach(clearTimeout);
    const { status, after } = verdict;
    if (status === 'ready') this.stop();
    // The stream may end with a failure, so that is sent only together with its Events.
    if (status === 'failed' && this.seen) return void this.sendWithEvidence(verdict, 0);
    this.send(verdict);
    if (status !== 'progressing') return;
    if (after) this.later(after.seconds * 1000, () => this.setVerdict(after.verdict));
    this.later(STUCK_MS, () => this.sendWithEvidence(verdict, STUCK_MS));
  }

  private async sendWithEvidence(verdict: Verdict, pause: number): Promise<void> {
    const { seen } = this;
    if (!seen) return;
    const isFailed = verdict.status === 'failed';
    const { evidenceReader } = this.options;
    const isCurrent = () => this.verdict === verdict && !this.signal.aborted;
    const evidence = await (isFailed
      ? evidenceReader.readNow(seen.object)
      : evidenceReader.readWhenFree(seen.object, isCurrent));
    if (!isCurrent()) return;
    if (evidence?.events.some(({ reason }) => reason === 'WaitForFirstConsumer') && this.seen) {
      this.update(this.seen.object, { ...seen.context, bindsOnUse: true });
      if (this.verdict !== verdict) return;
    }
    if (evidence || isFailed) this.send(verdict, evidence);
    const next = Math.min(pause * 1.5, LONGEST_PAUSE_MS);
    if (!isFailed) this.later(next, () => this.sendWithEvidence(verdict, next));
  }

  private later(ms: number, action: () => unknown): void {
    if (!this.signal.aborted) this.timers.push(setTimeout(action, ms));
  }

  private send({ status, reason, message }: Verdict, evidence?: Evidence): void {
    const podProblem = evidence?.podProblem;
    const sentences = [message?.replace(/\.$/, ''), podProblem?.message].filter(Boolean);
    const text = podProblem ? sentences.join('. ') : message;
    // A controller may quote the object's credentials. They are removed before the text is
    // shortened, because half of one would not be recognised.
    const scrub = scrubberOf(text || evidence ? [this.seen?.object] : []);
    const show = (words: string) => shorten(scrub(words));
    const event: ReadinessChange = {
      type: 'readiness',
      id: this.step.id,
      ref: this.step.ref,
      status,
      reason: (status === 'progressing' && podProblem?.reason) || reason,
      message: text && show(text),
      events: evidence?.events.map((each) => ({ ...each, message: show(each.message) })),
    };
    const lastEvent = stringifyJson(event);
    if (lastEvent === this.lastEvent) return;
    this.lastEvent = lastEvent;
    this.options.emit(event);
  }
}

function shorten(text: string): string {
  return text.length > LONGEST_MESSAGE ? `${text.slice(0, LONGEST_MESSAGE)}…` : text;
}
