import type { Adapter, AdapterPayload } from 'oidc-provider';

/** One kind of the provider's records, such as codes. They last as long as the process. */
export function memoryAdapter(): Adapter {
  const records = new Map<string, AdapterPayload>();
  const deleteWhere = (matches: (record: AdapterPayload) => boolean) => {
    for (const [id, record] of records) if (matches(record)) records.delete(id);
  };
  const now = () => Math.floor(Date.now() / 1000);
  return {
    async upsert(id, record) {
      deleteWhere(({ exp = Infinity }) => exp < now());
      records.set(id, record);
    },
    find: async (id) => records.get(id),
    findByUid: async (uid) => [...records.values()].find((record) => record.uid === uid),
    findByUserCode: async (code) => [...records.values()].find(({ userCode }) => userCode === code),
    async consume(id) {
      const record = records.get(id);
      if (record) record.consumed = now();
    },
    destroy: async (id) => void records.delete(id),
    revokeByGrantId: async (grantId) => deleteWhere((record) => record.grantId === grantId),
  };
}
