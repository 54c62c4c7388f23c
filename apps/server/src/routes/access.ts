import { accessSchema, signedOutSchema } from '@fieldwork/api';
import { z } from 'zod';
import { jsonRoute } from '../route.ts';

export const accessRoutes = [
  jsonRoute({
    id: 'signOut',
    method: 'post',
    path: '/session/sign-out',
    summary: "Ends the browser's session, in team mode.",
    response: signedOutSchema,
    handle: async ({ signOut }) => ({ next: await signOut() }),
  }),

  jsonRoute({
    id: 'getAccess',
    method: 'get',
    path: '/clusters/{cluster}/access',
    summary: 'Who the cluster takes the caller to be, and what they may do in a namespace.',
    query: z.object({ namespace: z.string().optional().describe("By default, the context's.") }),
    response: accessSchema,
    async handle({ client, query, target, signal }) {
      const namespace = query.namespace || target().cluster.namespace;
      const [identity, rights] = await Promise.all([
        client().whoAmI({ signal }),
        client().rights(namespace, { signal }),
      ]);
      return { ...identity, namespace, ...rights };
    },
  }),
];
