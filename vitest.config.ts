import { defineConfig } from 'vitest/config';

const clusterTests = '{apps,packages}/*/test/**/*.cluster.test.ts';

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          include: ['{apps,packages}/*/test/**/*.test.ts'],
          exclude: [clusterTests],
          testTimeout: 60_000,
        },
      },
      {
        test: {
          name: 'cluster',
          include: [clusterTests],
          globalSetup: ['packages/testbed/src/globalSetup.ts'],
          testTimeout: 180_000,
          hookTimeout: 180_000,
        },
      },
    ],
  },
});
