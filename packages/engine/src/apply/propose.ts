import { DEFAULT_FIELD_MANAGER, type PlanRequest } from '@fieldwork/api';
import { readManifest } from '@fieldwork/manifest';
import { failed } from '../describe/failure.ts';
import { refuseOtherGroups } from '../groups.ts';
import { Refusal } from '../refusal.ts';
import { stageOf } from '../stages.ts';
import type { Proposal, Step } from '../step.ts';
import { Choices } from './choices.ts';
import { errorSubject } from './context.ts';
import { Planner } from './planner.ts';
import { identify } from './subjects.ts';
import { SUBRESOURCES } from './subresources.ts';

/** One step for each object of a manifest. */
export function proposeManifest(request: PlanRequest): Proposal {
  return async (client, environment) => {
    const { subresource, only, fieldManager = DEFAULT_FIELD_MANAGER } = request;
    if (subresource !== undefined && !SUBRESOURCES.includes(subresource)) {
      throw new Refusal(
        'invalid-request',
        `Cannot apply to the subresource "${subresource}": only to status or scale.`,
      );
    }
    const manifest = read(request);
    refuseOtherGroups(manifest.objects, environment.allowedGroups, request.allowGroups);
    const identified = await identify(manifest.objects, request, client, environment);

    const ids = new Set(identified.subjects.map(({ id }) => id));
    const stray = only?.find((id) => !ids.has(id));
    if (stray !== undefined)
      throw new Refusal('invalid-request', `The manifest has no step ${stray}.`);
    const wanted = new Set(only ?? ids);
    const subjects = identified.subjects.filter(({ id }) => wanted.has(id));

    const choices = new Choices(request);
    const context = { client, request, fieldManager, choices, signal: environment.signal };
    const standIns = new Set([
      request.namespace || environment.namespace,
      environment.namespace,
      'default',
    ]);
    const planner = new Planner(
      context,
      subjects.filter((subject) => 'target' in subject),
      [...standIns],
    );

    const steps = subjects.map((subject): Step => {
      const { id, ref, source } = subject;
      const step = { id, ref, location: source.location, stage: stageOf(ref) };
      if ('target' in subject) {
        return {
          ...step,
          preview: () => planner.preview(subject),
          recheck: () => planner.recheck(subject),
        };
      }
      const refuse = () => Promise.resolve(failed(subject.error, errorSubject(subject)));
      return { ...step, preview: refuse, recheck: refuse };
    });
    return {
      steps,
      diagnostics: () => [...manifest.diagnostics, ...identified.diagnostics, ...choices.unused()],
    };
  };
}

function read({ manifest: text, files = [] }: PlanRequest) {
  const manifest = readManifest(text === undefined ? files : [{ text }, ...files]);
  const errors = manifest.diagnostics.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) {
    const isLimit = errors.some(({ code }) => code === 'limit-exceeded');
    throw Refusal.of(isLimit ? 'limit-exceeded' : 'invalid-manifest', manifest.diagnostics);
  }
  if (manifest.objects.length === 0)
    throw new Refusal('invalid-manifest', 'The manifest holds no objects.');
  return manifest;
}
