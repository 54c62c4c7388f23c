import * as api from '@fieldwork/api';
import type { Change } from '@fieldwork/runs';
import { z } from 'zod';
import { streamRoute, type Route } from '../route.ts';

/** Every kind of change has one route that previews it and one that runs it. */
function planAndApply<Request>(kind: {
  name: string;
  path: string;
  what: string;
  plan: z.ZodType<Request>;
  apply: z.ZodType<Request>;
  change: (request: Request) => Change;
}): Route[] {
  const common = { method: 'post', response: api.streamEventSchema } as const;
  return [
    streamRoute({
      ...common,
      id: `plan${kind.name}`,
      path: `/clusters/{cluster}${kind.path}/plan`,
      summary: `Previews ${kind.what}. Nothing is written or recorded.`,
      query: z.object({
        fresh: z.stringbool().optional().describe('Reuse no dry run of the last 30 s.'),
      }),
      body: kind.plan,
      handle: ({ services, query, body, target, signal }) =>
        services.runner.preview(kind.change(body), target(), { ...query, signal }),
    }),
    streamRoute({
      ...common,
      id: `apply${kind.name}`,
      path: `/clusters/{cluster}${kind.path}/apply`,
      summary: `Carries out ${kind.what}, as a run that goes on if the client disconnects.`,
      body: kind.apply,
      handle: ({ services, body, target }) => services.runner.run(kind.change(body), target()),
    }),
  ];
}

export const changeRoutes = [
  ...planAndApply({
    name: '',
    path: '',
    what: 'an apply of manifests',
    plan: api.planRequestSchema,
    apply: api.applyRequestSchema,
    change: (request) => ({ kind: 'apply', request }),
  }),
  ...planAndApply({
    name: 'OwnershipEdit',
    path: '/ownership',
    what: 'a change to who owns fields',
    plan: api.ownershipPlanRequestSchema,
    apply: api.ownershipApplyRequestSchema,
    change: (request) => ({ kind: 'ownership', request }),
  }),
  ...planAndApply({
    name: 'Undo',
    path: '/undo',
    what: 'the reversal of a run',
    plan: api.undoPlanRequestSchema,
    apply: api.undoApplyRequestSchema,
    change: (request) => ({ kind: 'undo', request }),
  }),
  ...planAndApply({
    name: 'BundleDeletion',
    path: '/bundles/delete',
    what: 'the deletion of a whole bundle',
    plan: api.bundleDeletePlanRequestSchema,
    apply: api.bundleDeleteApplyRequestSchema,
    change: (request) => ({ kind: 'delete-bundle', request }),
  }),
];
