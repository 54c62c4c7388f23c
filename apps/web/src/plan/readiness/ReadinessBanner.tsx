import type { ReadinessStatus } from '@fieldwork/api';
import { Button } from '@mantine/core';
import { Callout, useSession, type Tone } from '../../shell/index.ts';
import { UndoButton } from '../links.tsx';
import { isStuck } from '../rows.ts';
import type { Review } from '../useReview.ts';
import { number, plural, READINESS } from '../words.ts';

const NEEDS_PODS = [
  'Deployment',
  'StatefulSet',
  'ReplicaSet',
  'ReplicationController',
  'Job',
  'Pod',
];

/** How the run's objects are doing after their writes. */
export function ReadinessBanner({ review }: { review: Review }) {
  const { run, rows, watch, cluster } = review;
  const isSandbox = useSession().clusters.some(({ name, sandbox }) => name === cluster && sandbox);
  const having = (status: ReadinessStatus) =>
    rows.filter((row) => row.readiness?.status === status);
  const [failed, progressing] = [having('failed'), having('progressing')];
  const isKnown = rows.some((row) => row.readiness);
  const check = watch.start && !watch.isFollowing && (
    <Button size="compact-sm" fz="xs" variant="default" onClick={watch.start}>
      {watch.isStarted ? 'Check again' : 'Check now'}
    </Button>
  );

  if (!isKnown) {
    if (watch.problem) {
      return (
        <Callout tone="warn" title="Readiness could not be followed" actions={check}>
          {watch.problem.detail}
        </Callout>
      );
    }
    if (watch.isStarted || !check) return null;
    return (
      <Callout tone="quiet" actions={check}>
        Are these objects ready today?
      </Callout>
    );
  }

  const isTroubled = rows.some(isStuck);
  const isDone = failed.length + progressing.length === 0;
  function headline(): [Tone, string] {
    if (failed.length > 0) return ['bad', `${plural(failed.length, 'object')} failed to get ready`];
    // Until its stream has ended well, some objects may not have been heard of.
    if (isDone && watch.problem) return ['warn', 'Readiness could not be followed'];
    if (isDone && (watch.isFollowing || !run?.summary)) return ['info', 'Checking readiness…'];
    if (isDone && review.unfinished.length > 0)
      return ['quiet', 'The objects that finished are ready'];
    if (isDone) return ['good', 'Everything is ready'];
    return ['info', `Waiting for ${plural(progressing.length, 'object')}`];
  }
  const [tone, title] = headline();
  const figures = (Object.keys(READINESS) as ReadinessStatus[])
    .filter((status) => having(status).length > 0)
    .map((status) => `${number(having(status).length)} ${status}`);
  const sentences = [
    !isDone && `${figures.join(', ')}.`,
    !watch.isStarted && run?.summary && 'That is how they stood when the run ended.',
    !watch.isStarted && run?.summary?.readiness?.timedOut && 'Its wait timed out.',
    progressing.length > 0 &&
      watch.isStarted &&
      !watch.isFollowing &&
      'They are no longer being followed.',
    watch.problem?.detail,
    isSandbox &&
      [...failed, ...progressing].some(({ ref }) => NEEDS_PODS.includes(ref.kind)) &&
      'The sandbox runs no Pods, so workloads stay progressing here.',
  ];
  const actions = (!isDone || !watch.isStarted || !!watch.problem) && (
    <>
      {check}
      {isTroubled && <UndoButton review={review} label="Undo this run…" isCompact />}
    </>
  );
  return (
    <section aria-label="Readiness" aria-live="polite">
      <Callout tone={tone} title={title} actions={actions}>
        {sentences.filter(Boolean).join(' ')}
      </Callout>
    </section>
  );
}
