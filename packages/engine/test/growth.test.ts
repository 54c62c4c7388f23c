import { Session } from 'node:inspector/promises';
import { objectId } from '@fieldwork/fields';
import { readManifest } from '@fieldwork/manifest';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { storableRequest } from '../../history/src/masking.ts';
import { withEditsOf } from '../src/patch/edits.ts';
import { range, SHAPES, WORKLOADS } from './largeObjects.ts';

// V8 counts the calls of every function exactly, so this is the same on a busy machine.
const session = new Session();
beforeAll(async () => {
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.startPreciseCoverage', { callCount: true });
});
afterAll(() => session.disconnect());

/** How many calls of Fieldwork's own functions and callbacks the work makes. */
async function callsIn(work: () => unknown): Promise<number> {
  await session.post('Profiler.takePreciseCoverage');
  await work();
  const { result } = await session.post('Profiler.takePreciseCoverage');
  return result
    .filter(({ url }) => /\/packages\/[^/]+\/src\//.test(url))
    .flatMap(({ functions }) => functions)
    .reduce((calls, { ranges }) => calls + ranges[0].count, 0);
}

const cases = WORKLOADS.flatMap(({ shapes, ...workload }) =>
  shapes.map((shape) => ({ ...workload, shape })),
);

test.each(cases)('$shape: $name is linear', async (workload) => {
  const small = await callsIn(workload.prepare(SHAPES[workload.shape], 40));
  const large = await callsIn(workload.prepare(SHAPES[workload.shape], 400));
  expect(large / small).toBeGreaterThan(5);
  expect(large / small).toBeLessThan(11);
});

test('matching edited objects with those that were opened is linear', async () => {
  async function callsFor(count) {
    const base = range(count)
      .map((n) => `{apiVersion: v1, kind: ConfigMap, metadata: {name: c${n}}}`)
      .join('\n---\n');
    const manifest = readManifest([{ text: base }]);
    const subjects = manifest.objects.map(({ apiVersion, kind, name }) => {
      const ref = { apiVersion, kind, name, namespace: 'shop' };
      return { id: objectId(ref), ref };
    });
    return callsIn(async () => {
      const edited = await withEditsOf(subjects, { base }, { namespace: 'shop' });
      expect(edited.filter(({ edit }) => edit?.type === 'text')).toHaveLength(count);
      const { request } = await storableRequest({ kind: 'apply', request: { base } }, manifest);
      expect(request.base.match(/^kind:/gm)).toHaveLength(count);
    });
  }
  expect((await callsFor(400)) / (await callsFor(40))).toBeLessThan(11);
});
