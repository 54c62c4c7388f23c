import fc from 'fast-check';
import { expect, test } from 'vitest';
import { setUp } from './harness.ts';
import {
  choose,
  histories,
  plainContent,
  play,
  rawOwnership,
  resolutions,
  settings,
} from './histories.ts';

/** A preview's marker stands for any value. */
const withWildcards = (value) =>
  JSON.parse(JSON.stringify(value), (_, member) =>
    member === '(assigned when applied)' ? expect.anything() : member,
  );

test('each previewed action and diff is what the apply then does', async () => {
  const t = await setUp();
  const seen = new Set();
  const property = fc.asyncProperty(
    histories({ clientSide: true }),
    resolutions,
    async (history, stream) => {
      const mine = await play(t, history);
      const choices = choose((await t.plan(mine)).step, stream);
      const before = await t.get(mine);
      const { planned, applied } = await t.previewAndApply(mine, { choices });
      const after = await t.get(mine);
      const { action, verification, diff, ownershipOnly } = planned.step;
      seen.add(action).add(verification);

      expect(applied.step.action, applied.step.error?.message).toBe(action);
      const shown = diff && action !== 'failed' ? diff : undefined;
      expect(plainContent(before)).toEqual(shown ? shown.before : plainContent(after));
      expect(plainContent(after)).toEqual(
        shown ? withWildcards(shown.after) : plainContent(before),
      );
      const ownersChanged = rawOwnership(after).join() !== rawOwnership(before).join();
      expect(!shown && ownersChanged).toBe(Boolean(ownershipOnly));

      if (action !== 'unchanged' || choices.length > 0) return;
      // A preview that wrongly says so would skip the write, so the server is asked to make it.
      const real = await t.applyAs('fieldwork', mine);
      expect([plainContent(real), rawOwnership(real)]).toEqual([
        plainContent(after),
        rawOwnership(after),
      ]);
    },
  );
  await fc.assert(property, settings(120));
  expect([...seen]).toEqual(
    expect.arrayContaining(['created', 'configured', 'predicted', 'server']),
  );
});

test("conflicts are the server's causes, silent losses are listed apart, and only what was chosen is taken", async () => {
  const t = await setUp();
  const totals = { conflicts: 0, destroyed: 0 };
  const property = fc.asyncProperty(histories(), resolutions, async (history, stream) => {
    const mine = await play(t, history);
    const { step } = await t.plan(mine);
    const { status, body } = await t.cluster.request(
      'PATCH',
      `${await t.urlOf(mine)}?fieldManager=fieldwork&dryRun=All`,
      { body: mine },
    );
    const causes =
      status === 409
        ? body.details.causes.map(({ message, field }) => `${message.split('"')[1]} ${field}`)
        : [];
    expect(
      step.conflicts
        .flatMap(({ field, owners }) => owners.map(({ manager }) => `${manager} ${field}`))
        .sort(),
    ).toEqual(causes.sort());

    const before = rawOwnership(await t.get(mine));
    const { planned, applied } = await t.previewAndApply(mine, { choices: choose(step, stream) });
    if (!applied.summary.ok) return;
    const after = new Set(rawOwnership(await t.get(mine)));
    const lost = before
      .filter((entry) => !after.has(entry) && !entry.startsWith('fieldwork/'))
      .map((entry) => entry.split(' ')[1]);
    const taken = planned.step.conflicts
      .filter(({ resolution }) => resolution === 'take')
      .map(({ field }) => field);
    const destroyed = planned.step.ownership?.destroyed.map(({ field }) => field) ?? [];
    const isAmong = (fields, field) =>
      fields.some((f) => field === f || field.startsWith(`${f}.`) || field.startsWith(`${f}[`));

    expect(lost.filter((field) => !isAmong([...taken, ...destroyed], field))).toEqual([]);
    expect([...taken, ...destroyed].filter((field) => !lost.includes(field))).toEqual([]);
    // What is lost without a conflict is deleted, never taken.
    expect(destroyed.filter((field) => after.has(`fieldwork/Apply ${field}`))).toEqual([]);
    totals.conflicts += causes.length;
    totals.destroyed += destroyed.length;
  });
  await fc.assert(property, settings(150));
  expect(totals.conflicts).toBeGreaterThan(30);
  expect(totals.destroyed).toBeGreaterThan(0);
});
