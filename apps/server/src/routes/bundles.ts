import { bundleDetailSchema, bundleListSchema, bundleRefSchema } from '@fieldwork/api';
import { listBundles } from '@fieldwork/engine';
import { inspectBundle } from '@fieldwork/runs';
import { z } from 'zod';
import { HttpError } from '../problem.ts';
import { jsonRoute } from '../route.ts';

export const bundleRoutes = [
  jsonRoute({
    id: 'listBundles',
    method: 'get',
    path: '/clusters/{cluster}/bundles',
    summary: 'The bundles that the cluster has a record of.',
    query: z.object({ namespace: z.string().optional().describe('Without it, all namespaces.') }),
    response: bundleListSchema,
    handle: ({ client, query, signal }) =>
      listBundles(client(), query.namespace || undefined, signal),
  }),

  jsonRoute({
    id: 'getBundle',
    method: 'get',
    path: '/clusters/{cluster}/bundle',
    summary: "A bundle's members, and their drift from its last applied manifest.",
    query: bundleRefSchema,
    response: bundleDetailSchema,
    async handle({ services, target, query, signal }) {
      const bundle = await inspectBundle(services, target(), query, signal);
      if (bundle) return bundle;
      throw new HttpError(
        404,
        'not-found',
        `There is no bundle ${query.name} in ${query.namespace}.`,
      );
    },
  }),
];
