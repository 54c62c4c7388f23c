import { kubectlName, type ObjectEvent, type SummaryEvent } from '@fieldwork/api';
import type { Reporter } from '../carryOut.ts';
import { note, print } from '../terminal.ts';
import { noteDiagnostic } from './diagnostics.ts';
import { problemsOf, reasonOf, surprisesOf, verificationOf } from './findings.ts';
import { ACTION_STYLES, countsOf } from './words.ts';

const STOPS = {
  preflight: 'Nothing was written. --continue-on-error applies the objects that can be.',
  failure: 'The run stopped early. Objects that are "skipped" were not written.',
  cancelled: 'Cancelled. Objects that are "skipped" were not written.',
};

/** Holds each result until those before it have come, so that a preview always reads the same. */
export function inPlanOrder(report: Reporter): Reporter {
  const waiting = new Map<number, ObjectEvent>();
  let next = 0;
  return (event) => {
    if (event.type !== 'object') return report(event);
    waiting.set(event.index, event);
    for (let due = waiting.get(next); due; due = waiting.get(next)) {
      waiting.delete(next++);
      report(due);
    }
  };
}

export function noteSummary(summary: SummaryEvent) {
  const { counts, run, dryRun, stopped, unknown, namespaces, readiness } = summary;
  const where = namespaces.length > 1 ? ` in ${namespaces.join(', ')}` : '';
  const totals = `${countsOf(counts) || 'No objects'}${where}`;
  note(run ? `${totals} (run ${run})` : totals, 'bold');
  const wasOnlyWaiting = stopped === 'cancelled' && readiness && !counts.skipped;
  if (stopped && !dryRun) note(wasOnlyWaiting ? 'Stopped waiting.' : STOPS[stopped], 'yellow');
  if (unknown.length > 0) note(`Check whether these were written: ${unknown.join(', ')}`, 'red');
}

/** A line for each object as kubectl writes it, and everything else on standard error. */
export function resultsReporter({ dryRun = false }): Reporter {
  const report: Reporter = (event) => {
    if (event.type === 'diagnostic') noteDiagnostic(event);
    if (event.type === 'summary') noteSummary(event);
    if (event.type !== 'object') return;
    const line = `${kubectlName(event.ref)} ${event.action}${dryRun ? ' (dry run)' : ''}`;
    print(line, ACTION_STYLES[event.action]);
    const details = [
      ...(event.ownershipOnly ? ['ownership only: no value changes'] : []),
      ...reasonOf(event),
      ...(dryRun ? verificationOf(event) : []),
      ...(event.written === 'no' ? [] : surprisesOf(event)),
    ];
    for (const detail of details) note(`  ${detail}`, 'dim');
    problemsOf(event).forEach(noteDiagnostic);
  };
  return dryRun ? inPlanOrder(report) : report;
}
