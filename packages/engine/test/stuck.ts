import { readFileSync } from 'node:fs';
import { contentOf, mergeEntries, readManagedFields, sameOwnership } from '@fieldwork/fields';
import { expect } from 'vitest';

/** The text of one file of a case in `fixtures/changes`. */
export const fixture = (path) =>
  readFileSync(new URL(`fixtures/changes/${path}.yaml`, import.meta.url), 'utf8');

/** Without what controllers write as time passes. */
function content(object) {
  const { metadata, ...rest } = contentOf(object, { status: false });
  return { ...rest, labels: metadata.labels };
}

const steadyOwners = (object) =>
  readManagedFields(object).filter(({ owner }) => owner.subresource !== 'status');

/** Who holds what, whichever version it is recorded in. */
const owners = (object) =>
  mergeEntries(
    steadyOwners(object).map(({ owner, fields }) => ({
      owner: { ...owner, apiVersion: '' },
      fields,
    })),
  );

/**
 * Applies a manifest as the page does, and checks all that is promised of a step: it stores what it
 * showed, in one change of values, leaves nothing for the next apply to do, and can be undone.
 * `conflicts` are the managers by field that it must first ask about. Returns the object as applied.
 */
export async function expectCured(t, manifest, conflicts = {}) {
  const asked = (await t.plan(manifest)).step;
  expect(asked.error).toBeUndefined();
  expect(
    Object.fromEntries(
      asked.conflicts.map((c) => [c.field, c.owners.map((o) => o.manager).join()]),
    ),
  ).toEqual(conflicts);
  expect(asked.action).toBe(Object.keys(conflicts).length > 0 ? 'conflict' : 'configured');

  const { apiVersion, kind, name } = asked.ref;
  const read = () => t.get({ apiVersion, kind, metadata: { name } });
  const before = await read();
  const choices = Object.keys(conflicts).map((path) => ({ path, resolution: 'take' }));
  const { planned, applied } = await t.previewAndApply(manifest, { choices });
  expect(applied.step.error).toBeUndefined();
  expect(applied.step.action).toBe('configured');
  const after = await read();
  expect(content(after)).toEqual(content(planned.step.diff?.after ?? before));
  const changing = applied.landed.filter(
    ({ intent, outcome }) =>
      JSON.stringify(content(intent.before)) !== JSON.stringify(content(outcome.after)),
  );
  expect(changing).toHaveLength(planned.step.ownershipOnly ? 0 : 1);
  expect(after.metadata.managedFields).not.toContainEqual(
    expect.objectContaining({ manager: 'fieldwork', operation: 'Update' }),
  );
  expect((await t.plan(manifest)).step.action).toBe('unchanged');

  const undone = await t.undo(applied);
  expect(undone.step.error).toBeUndefined();
  expect(undone.summary.ok).toBe(true);
  const restored = await read();
  expect(content(restored)).toEqual(content(before));
  expect(sameOwnership(owners(restored), owners(before))).toBe(true);
  return { after, step: planned.step };
}
