import { lacksPostgres, startPostgres } from '@fieldwork/testbed';
import { expect, onTestFinished, test, vi } from 'vitest';
import { map, startCompany } from './company.ts';

test('racing applies of one request, on two replicas, run it once', async ({ skip }) => {
  skip(await lacksPostgres());
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  vi.stubEnv('FIELDWORK_SECRET_KEY', 'a key that every replica in these tests shares');
  const c = await startCompany({
    replicas: 2,
    config: { database: { url: await postgres.database() } },
  });
  const [shop, lead] = await Promise.all(['shop-dev', 'shop-lead'].map(c.as));

  for (const name of ['a', 'b', 'c']) {
    const { id } = await shop.ask(map(c.ns.shop, name));
    await lead.approve(id);
    const presses = [0, 1, 0, 1, 0, 1].map(async (replica, i) => {
      const response = await (i < 3 ? shop : lead)
        .on(replica)
        .request(`/change-requests/${id}/apply`, { method: 'POST' });
      await response.text();
      return response.status;
    });
    expect((await Promise.all(presses)).toSorted((a, b) => a - b)).toEqual([
      200, 409, 409, 409, 409, 409,
    ]);
    const { runs } = await shop.on(1).get(`/runs?object=configmap/${name}`);
    expect(runs).toMatchObject([{ status: 'succeeded', changeRequest: { id } }]);
    expect(await lead.on(1).get(`/change-requests/${id}`)).toMatchObject({
      status: 'applied',
      run: runs[0].id,
    });
  }
  expect((await shop.on(1).get('/change-requests?show=closed')).requests).toHaveLength(3);
});
