import {
  applyRequestSchema,
  ownershipApplyRequestSchema,
  ownershipPlanRequestSchema,
  planRequestSchema,
  streamEventSchema,
} from '@fieldwork/api';
import { preview } from '@fieldwork/runs';
import { streamRoute } from '../route.ts';

export const changeRoutes = [
  streamRoute({
    id: 'plan',
    method: 'post',
    path: '/clusters/{cluster}/plan',
    summary: 'Previews manifests. Nothing is written or recorded.',
    body: planRequestSchema,
    response: streamEventSchema,
    handle: ({ services, body, target, signal }) =>
      preview(services.installation, { kind: 'apply', request: body }, target(), signal),
  }),

  streamRoute({
    id: 'apply',
    method: 'post',
    path: '/clusters/{cluster}/apply',
    summary: 'Applies manifests, as a run that goes on if the client disconnects.',
    body: applyRequestSchema,
    response: streamEventSchema,
    handle: ({ services, body, target }) =>
      services.runner.run({ kind: 'apply', request: body }, target()),
  }),

  streamRoute({
    id: 'planOwnershipEdit',
    method: 'post',
    path: '/clusters/{cluster}/ownership/plan',
    summary: 'Previews a change to who owns fields.',
    body: ownershipPlanRequestSchema,
    response: streamEventSchema,
    handle: ({ services, body, target, signal }) =>
      preview(services.installation, { kind: 'ownership', request: body }, target(), signal),
  }),

  streamRoute({
    id: 'applyOwnershipEdit',
    method: 'post',
    path: '/clusters/{cluster}/ownership/apply',
    summary: 'Changes who owns fields, as a run.',
    body: ownershipApplyRequestSchema,
    response: streamEventSchema,
    handle: ({ services, body, target }) =>
      services.runner.run({ kind: 'ownership', request: body }, target()),
  }),
];
