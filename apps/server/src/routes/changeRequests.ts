import * as api from '@fieldwork/api';
import { ChangeRequests, teamsOf } from '@fieldwork/runs';
import { jsonRoute, streamRoute, type Call } from '../route.ts';

const requestsOf = ({ services, caller }: Call) => new ChangeRequests(services, caller);

const answersWithRequest = { method: 'post', response: api.changeRequestDetailSchema } as const;

export const changeRequestRoutes = [
  jsonRoute({
    id: 'listTeams',
    method: 'get',
    path: '/teams',
    summary: "The caller's teams, with their guard rails.",
    response: api.teamListSchema,
    handle: ({ services: { installation }, caller }) => ({
      enabled: installation.guardRails !== undefined,
      teams: teamsOf(installation.guardRails, caller),
    }),
  }),

  jsonRoute({
    ...answersWithRequest,
    id: 'openChangeRequest',
    path: '/clusters/{cluster}/change-requests',
    summary: 'Asks for approval of a change.',
    status: 201,
    body: api.newChangeRequestSchema,
    handle: (call) => requestsOf(call).open(call.target().cluster, call.body),
  }),

  jsonRoute({
    id: 'listChangeRequests',
    method: 'get',
    path: '/change-requests',
    summary: "The change requests that concern the caller's teams.",
    query: api.changeRequestQuerySchema,
    response: api.changeRequestListSchema,
    handle: (call) => requestsOf(call).list(call.query),
  }),

  jsonRoute({
    ...answersWithRequest,
    id: 'getChangeRequest',
    method: 'get',
    path: '/change-requests/{id}',
    summary: 'A change request. A pending one is dry-run afresh, as the caller.',
    handle: (call) => requestsOf(call).show(call.param('id')),
  }),

  jsonRoute({
    id: 'getChangeRequestManifest',
    method: 'get',
    path: '/change-requests/{id}/manifest',
    summary: "A change request's manifests, with Secret values withheld, and its options.",
    response: api.changeRequestManifestSchema,
    handle: (call) => requestsOf(call).manifest(call.param('id')),
  }),

  jsonRoute({
    ...answersWithRequest,
    id: 'editChangeRequest',
    path: '/change-requests/{id}/edit',
    summary: "Changes the caller's own request. Its approvals lapse.",
    body: api.changeRequestEditSchema,
    handle: (call) => requestsOf(call).edit(call.param('id'), call.body),
  }),

  jsonRoute({
    ...answersWithRequest,
    id: 'commentOnChangeRequest',
    path: '/change-requests/{id}/comments',
    summary: 'Adds a comment.',
    body: api.commentSchema,
    handle: (call) => requestsOf(call).comment(call.param('id'), call.body.text),
  }),

  jsonRoute({
    ...answersWithRequest,
    id: 'approveChangeRequest',
    path: '/change-requests/{id}/approve',
    summary: "Approves one revision of a request, for those of the caller's teams that are asked.",
    body: api.approvalSchema,
    handle: (call) => requestsOf(call).approve(call.param('id'), call.body),
  }),

  ...(['reject', 'withdraw'] as const).map((how) =>
    jsonRoute({
      ...answersWithRequest,
      id: `${how}ChangeRequest`,
      path: `/change-requests/{id}/${how}`,
      summary:
        how === 'reject'
          ? 'Closes a request, for a team that is asked.'
          : "Closes the caller's own request.",
      body: api.verdictSchema,
      handle: (call) => requestsOf(call).close(call.param('id'), how, call.body.text),
    }),
  ),

  streamRoute({
    id: 'applyChangeRequest',
    method: 'post',
    path: '/change-requests/{id}/apply',
    summary: "Runs an approved request, once, with the caller's rights.",
    query: api.requestRunQuerySchema,
    response: api.streamEventSchema,
    handle: (call) => requestsOf(call).apply(call.param('id'), call.query.revision),
  }),
];
