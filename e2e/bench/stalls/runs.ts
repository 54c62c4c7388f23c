import { withoutDiffs } from '../../../packages/api/src/planOf.ts';
import { toYaml } from '../workload.ts';
import { keys, largestObjects, MIB, mostWorkloads, object } from './inputs.ts';

const refOf = ({ apiVersion, kind, metadata: { name } }) => ({ apiVersion, kind, name });

/** Each kind of run, with all that can be asked about it afterwards. */
export function runCases({ measure, namespace }) {
  async function wholeRun(name: string, first: object[], second: object[]) {
    const bundle = { namespace, name: 'bench' };
    const change = (objects) => ({
      kind: 'apply',
      request: { namespace, bundle: bundle.name, manifest: toYaml(objects) },
    });
    const run = async (what: string, kind: string, request: object) =>
      (await measure(`${name}: ${what}`, 'changes/apply', { change: { kind, request } })).at(-1)
        .run;
    const get = (what: string, path: string, query = {}) =>
      measure(`${name}: ${what}`, `${path}?${new URLSearchParams(query)}`);

    await measure(`${name}: creating`, 'changes/apply', { change: change(first) });
    await measure(`${name}: previewing`, 'changes/plan', { change: change(second) });
    await measure(`${name}: as a patch`, 'plan', {
      namespace,
      patch: true,
      manifest: toYaml(second),
    });
    const saved = await measure(`${name}: saving a plan`, 'plans', { change: change(second) });
    const whole = saved.find(({ type }) => type === 'plan').plan;
    // The whole plan is the heavier request, so its diffs go only where it would be over the limit.
    const plan = JSON.stringify(whole).length < 72 * MIB ? whole : withoutDiffs(whole);
    const id = (await measure(`${name}: applying that plan`, 'plans/apply', { plan })).at(-1).run;
    await get('reading the run', `/runs/${id}`);
    await get('replaying the run', `/runs/${id}/events`);
    await get('exporting the run', `/runs/${id}/export`);
    await get("the run's manifest", `/runs/${id}/manifest`);
    await get("the run's rollout", `/runs/${id}/rollout`);

    const ref = { ...refOf(first[0]), namespace };
    await get('opening one', 'object', ref);
    await get('one as a manifest', 'object/manifest', ref);
    await get("one's fields by run", 'object/runs', ref);
    await get('listing', 'objects', { apiVersion: 'v1', kind: ref.kind, namespace, limit: 500 });
    await get('the inventory', 'ownership/inventory', { namespace });
    await get('the matrix', 'ownership/matrix', { namespace });
    await get('the hotfixes', 'hotfixes', { namespace });
    await get('the bundle', 'bundle', bundle);
    await get('its revisions', 'bundle/revisions', bundle);
    await get('comparing them', 'bundle/compare', bundle);

    const rollback = await run('rolling back', 'rollback', { bundle });
    await get('the bundle after that', 'bundle', bundle);
    await run('undoing that', 'undo', { run: rollback });
    const objects = first.map((each) => ({ ...refOf(each), namespace }));
    const edit = { type: 'retire', from: 'fieldwork', to: 'next' };
    await measure(`${name}: retiring a manager`, 'ownership/plan', { objects, edit });
    await run('deleting the bundle', 'delete-bundle', { bundle });
  }

  function oneLargeObject(name: string, kind: string, section: string) {
    const large = (value: string) => [object(kind, 'large', { [section]: keys(10_000, value) })];
    return wholeRun(name, large('a'.repeat(90)), large('b'.repeat(90)));
  }

  return {
    'A ConfigMap of 10,000 keys': (name) => oneLargeObject(name, 'ConfigMap', 'data'),
    'A Secret of 10,000 keys': (name) => oneLargeObject(name, 'Secret', 'stringData'),
    '30 ConfigMaps of 10,000 keys': (name) =>
      wholeRun(name, largestObjects('a'), largestObjects('b')),
    '10,000 objects': (name) => wholeRun(name, mostWorkloads(0), mostWorkloads(1)),
  };
}
