import { z } from 'zod';
import * as bundles from './bundles.ts';
import * as requests from './changeRequests.ts';
import * as charts from './charts.ts';
import * as clusters from './clusters.ts';
import { objectRefSchema } from './common.ts';
import { streamEventSchema } from './events.ts';
import * as inventory from './inventory.ts';
import * as hotfixes from './hotfixes.ts';
import * as objects from './objects.ts';
import { givenPlanSchema, savePlanEventSchema } from './plan.ts';
import { readinessEventSchema } from './readiness.ts';
import * as changes from './requests.ts';
import * as runs from './runs.ts';
import { teamListSchema } from './teams.ts';
import * as templates from './templates.ts';
import * as watching from './watching.ts';

/** A schema is built when it is first asked for, because a command uses few of them. */
type Schema = () => z.ZodType;

interface Details {
  query?: Schema;
  body?: Schema;
  /** The body of the response, or each line of a stream. */
  response: Schema;
  /** `events` end by themselves. A `watch` may fall silent, and lasts until its reader leaves. */
  stream?: 'events' | 'watch';
  status?: number;
}

export interface Route extends Details {
  method: 'get' | 'post';
  /** Below `/api/v1`, as OpenAPI writes it: `/clusters/{cluster}/plan`. */
  path: string;
  summary: string;
}

const route =
  (method: Route['method']) =>
  <const Path extends string, const Given extends Details>(
    path: Path,
    summary: string,
    details: Given,
  ) => ({ method, path, summary, ...details });
const [get, post] = [route('get'), route('post')];

const events = { response: () => streamEventSchema, stream: 'events' } as const;
const previewing = {
  ...events,
  query: () =>
    z.object({
      fresh: z.stringbool().optional().describe('Reuse no dry run of the last 30 s.'),
    }),
};
const inNamespace = () =>
  z.object({
    namespace: z.string().optional().describe("By default, the context's."),
  });
const running = () => changes.runOptionsSchema.shape;
const runOptions = () => changes.runOptionsSchema.omit({ fingerprints: true });
const previewBody = () =>
  z.strictObject({
    change: changes.proposedChangeSchema,
    ...changes.previewOptions,
  });
const changeRequest = { response: () => requests.changeRequestDetailSchema };

/**
 * Every route, by its operation id. The `Fieldwork` interface, the HTTP client, the server's router
 * and the OpenAPI description are all made from this table.
 */
export const routes = {
  getSession: get('/session', 'The clusters and settings of this server.', {
    response: () => clusters.sessionSchema,
  }),
  signOut: post('/session/sign-out', "Ends the caller's session, in team mode.", {
    response: () => clusters.signedOutSchema,
  }),
  getOpenApi: get('/openapi.json', 'This description.', { response: () => z.looseObject({}) }),

  preview: post(
    '/clusters/{cluster}/changes/plan',
    'Previews any kind of change. Nothing is written or recorded.',
    { ...previewing, body: previewBody },
  ),
  run: post(
    '/clusters/{cluster}/changes/apply',
    'Carries out a change that nobody has previewed, as a run.',
    { ...events, body: () => runOptions().extend({ change: changes.proposedChangeSchema }) },
  ),
  savePlan: post(
    '/clusters/{cluster}/plans',
    'Previews a change, and gives a `plan` event whose plan can be saved and applied anywhere.',
    {
      ...events,
      body: previewBody,
      response: () => savePlanEventSchema,
    },
  ),
  checkPlan: post(
    '/clusters/{cluster}/plans/check',
    'Previews a plan afresh. A step that is no longer as planned is `stale`.',
    { ...events, body: () => z.strictObject({ plan: givenPlanSchema, ...changes.previewOptions }) },
  ),
  applyPlan: post(
    '/clusters/{cluster}/plans/apply',
    'Writes exactly what a plan shows, as a run that outlasts the client once it has started.',
    { ...events, body: () => runOptions().extend({ plan: givenPlanSchema }) },
  ),

  plan: post('/clusters/{cluster}/plan', 'Previews an apply of manifests.', {
    ...previewing,
    body: () => changes.planRequestSchema.extend(changes.previewOptions),
  }),
  apply: post(
    '/clusters/{cluster}/apply',
    'Applies manifests, as a run that goes on if the client disconnects.',
    { ...events, body: () => changes.planRequestSchema.extend(running()) },
  ),
  planOwnershipEdit: post(
    '/clusters/{cluster}/ownership/plan',
    'Previews a change to who owns fields.',
    {
      ...previewing,
      body: () => changes.ownershipPlanRequestSchema.extend(changes.previewOptions),
    },
  ),
  applyOwnershipEdit: post(
    '/clusters/{cluster}/ownership/apply',
    'Changes who owns fields, as a run.',
    { ...events, body: () => changes.ownershipPlanRequestSchema.extend(running()) },
  ),
  planUndo: post('/clusters/{cluster}/undo/plan', 'Previews the reversal of a run.', {
    ...previewing,
    body: () => changes.undoPlanRequestSchema.extend(changes.previewOptions),
  }),
  applyUndo: post('/clusters/{cluster}/undo/apply', 'Reverses a run, as another run.', {
    ...events,
    body: () => changes.undoPlanRequestSchema.extend(running()),
  }),
  planBundleDeletion: post(
    '/clusters/{cluster}/bundles/delete/plan',
    'Previews the deletion of a whole bundle.',
    {
      ...previewing,
      body: () => changes.bundleDeletePlanRequestSchema.extend(changes.previewOptions),
    },
  ),
  applyBundleDeletion: post(
    '/clusters/{cluster}/bundles/delete/apply',
    'Deletes a whole bundle, as a run.',
    { ...events, body: () => changes.bundleDeletePlanRequestSchema.extend(running()) },
  ),

  getIdentity: get('/clusters/{cluster}/identity', 'Who the cluster takes the caller to be.', {
    response: () => clusters.identitySchema,
  }),
  getAccess: get(
    '/clusters/{cluster}/access',
    'Who the cluster takes the caller to be, and what they may do in a namespace.',
    { query: inNamespace, response: () => clusters.accessSchema },
  ),
  followPluginPrompt: get(
    '/clusters/{cluster}/plugin-prompt',
    "What the cluster's credential plugin is asking, and each change. Empty in team mode.",
    { response: () => clusters.pluginPromptEventSchema, stream: 'watch' },
  ),
  listNamespaces: get(
    '/clusters/{cluster}/namespaces',
    "The cluster's namespaces, or the context's own if they may not be listed.",
    { response: () => clusters.namespaceListSchema },
  ),
  listKinds: get(
    '/clusters/{cluster}/kinds',
    'Every kind that the cluster serves, in every version.',
    { response: () => clusters.kindListSchema },
  ),
  findKind: get('/clusters/{cluster}/kind', 'The kind that a name means, as kubectl reads it.', {
    query: () =>
      z.object({ name: z.string().describe('`Deployment`, `deploy` or `deployments.apps`.') }),
    response: () => clusters.kindSchema,
  }),
  getSchemas: get(
    '/clusters/{cluster}/schemas',
    'The OpenAPI schemas of one group version. Its hash is the ETag.',
    {
      query: () => z.object({ apiVersion: z.string().min(1) }),
      response: () => clusters.schemaDocumentSchema,
    },
  ),

  listObjects: get(
    '/clusters/{cluster}/objects',
    "One page of a kind's objects, with their managers.",
    { query: () => objects.objectListQuerySchema, response: () => objects.objectListSchema },
  ),
  readInventory: get(
    '/clusters/{cluster}/ownership/inventory',
    'The managers of a namespace or cluster: pages of objects with their findings, then totals.',
    {
      query: () => inventory.inventoryQuerySchema,
      response: () => inventory.inventoryEventSchema,
      stream: 'events',
    },
  ),
  getOwnershipMatrix: get(
    '/clusters/{cluster}/ownership/matrix',
    'The managers of every object in a namespace.',
    { query: inNamespace, response: () => objects.ownershipMatrixSchema },
  ),
  getObject: get('/clusters/{cluster}/object', 'A live object, with its managedFields.', {
    query: () => objectRefSchema,
    response: () => objects.liveObjectSchema,
  }),
  getObjectManifest: get(
    '/clusters/{cluster}/object/manifest',
    'A live object as a manifest, to edit and apply.',
    { query: () => objectRefSchema, response: () => objects.liveManifestSchema },
  ),
  watchObject: get(
    '/clusters/{cluster}/object/watch',
    "An object's present state, and then each new one.",
    {
      query: () => watching.objectWatchQuerySchema,
      response: () => watching.objectTimelineEventSchema,
      stream: 'watch',
    },
  ),
  watchFights: get(
    '/clusters/{cluster}/ownership/fights',
    'The fields that writers keep changing back, from now on. Each report replaces the last.',
    {
      query: () => watching.fightQuerySchema,
      response: () => watching.fightReportSchema,
      stream: 'watch',
    },
  ),
  getFieldRuns: get(
    '/clusters/{cluster}/object/runs',
    'For each field of a live object, the latest run that set it.',
    { query: () => objectRefSchema, response: () => runs.fieldRunsSchema },
  ),

  listHotfixes: get(
    '/clusters/{cluster}/hotfixes',
    'The hotfixes and edits by hand in objects of Helm, Argo CD and Flux: as they are found, then all.',
    {
      query: () =>
        z.object({
          namespace: z.string().optional().describe('Without it, the whole cluster.'),
        }),
      response: () => hotfixes.hotfixEventSchema,
      stream: 'events',
    },
  ),
  exportHotfix: get(
    '/clusters/{cluster}/hotfix/export',
    "An object's hotfix as a Kustomize patch, with Secret values withheld.",
    { query: () => hotfixes.hotfixQuerySchema, response: () => hotfixes.hotfixExportSchema },
  ),

  listBundles: get('/clusters/{cluster}/bundles', "The bundles and Helm's releases.", {
    query: () =>
      z.object({ namespace: z.string().optional().describe('Without it, all namespaces.') }),
    response: () => bundles.bundleListSchema,
  }),
  getBundle: get(
    '/clusters/{cluster}/bundle',
    "A bundle's or a release's members, their readiness, and their drift from its last manifest.",
    { query: () => bundles.bundleQuerySchema, response: () => bundles.bundleDetailSchema },
  ),
  listRevisions: get(
    '/clusters/{cluster}/bundle/revisions',
    "A bundle's or a release's revisions.",
    {
      query: () => bundles.bundleQuerySchema,
      response: () => bundles.revisionListSchema,
    },
  ),
  compareRevisions: get(
    '/clusters/{cluster}/bundle/compare',
    'How two revisions differ in their objects and values.',
    { query: () => bundles.comparisonQuerySchema, response: () => bundles.comparisonSchema },
  ),
  getBundleValues: get(
    '/clusters/{cluster}/bundle/values',
    'The template or chart that it was made from, and its values, with secret ones withheld.',
    { query: () => bundles.bundleQuerySchema, response: () => bundles.bundleValuesSchema },
  ),

  listRuns: get('/runs', 'Past and present runs, newest first.', {
    query: () => runs.runListQuerySchema,
    response: () => runs.runListSchema,
  }),
  getRun: get('/runs/{id}', 'A run, with its request and what became of each object.', {
    response: () => runs.runDetailSchema,
  }),
  followRun: get('/runs/{id}/events', "Replays a run's events, and follows it to its end.", {
    ...events,
    query: () =>
      z.object({
        from: z.coerce
          .number()
          .int()
          .min(0)
          .max(1e9)
          .default(0)
          .describe('How many events to skip.'),
      }),
  }),
  followRunReadiness: get(
    '/runs/{id}/readiness',
    "The present readiness of a run's objects, and each change until none is progressing.",
    { response: () => readinessEventSchema, stream: 'watch' },
  ),
  checkRunRollout: get(
    '/runs/{id}/rollout',
    'A run, after one look at its objects has brought `rollout` up to date.',
    { response: () => runs.runInfoSchema },
  ),
  cancelRun: post(
    '/runs/{id}/cancel',
    'Asks a run to stop: writes in flight finish, and the rest are skipped.',
    { response: () => runs.runInfoSchema, status: 202 },
  ),
  getRunManifest: get('/runs/{id}/manifest', "A run's manifests, with Secret values withheld.", {
    response: () => runs.runManifestSchema,
  }),
  exportRun: get('/runs/{id}/export', 'A whole run as one file, without Secret values.', {
    response: () => runs.runExportSchema,
  }),

  listTemplates: get('/templates', 'The catalogue of templates and charts.', {
    response: () => templates.templateListSchema,
  }),
  getTemplate: get('/templates/{template}', 'A template, with the schema of its parameters.', {
    response: () => templates.templateDetailSchema,
  }),
  renderTemplate: post(
    '/templates/{template}/render',
    "A template's manifest for these parameters, with Secret values withheld.",
    { body: () => changes.renderRequestSchema, response: () => templates.renderedTemplateSchema },
  ),
  showChart: post(
    '/clusters/{cluster}/charts/show',
    "A chart's default values, their schema, and those that the catalogue fixes.",
    { body: () => charts.chartShowRequestSchema, response: () => charts.chartDetailSchema },
  ),
  renderChart: post(
    '/clusters/{cluster}/charts/render',
    "Has Helm render a release's next revision, for a `release` change. Nothing is written.",
    { body: () => charts.chartRenderRequestSchema, response: () => charts.renderedChartSchema },
  ),
  renderOverlay: post('/overlays/render', 'Has Kustomize render uploaded files into a manifest.', {
    body: () => charts.overlayRenderRequestSchema,
    response: () => charts.renderedOverlaySchema,
  }),

  listTeams: get('/teams', "The caller's teams, with their guard rails.", {
    response: () => teamListSchema,
  }),
  openChangeRequest: post('/clusters/{cluster}/change-requests', 'Asks for approval of a change.', {
    ...changeRequest,
    body: () => requests.changeRequestBodySchema,
    status: 201,
  }),
  listChangeRequests: get(
    '/change-requests',
    "The change requests that concern the caller's teams.",
    {
      query: () => requests.changeRequestQuerySchema,
      response: () => requests.changeRequestListSchema,
    },
  ),
  getChangeRequest: get(
    '/change-requests/{id}',
    'A change request. A pending one is dry-run afresh, as the caller.',
    changeRequest,
  ),
  getChangeRequestManifest: get(
    '/change-requests/{id}/manifest',
    "A change request's manifests, with Secret values withheld, and its options.",
    { response: () => requests.changeRequestManifestSchema },
  ),
  editChangeRequest: post(
    '/change-requests/{id}/edit',
    "Changes the caller's own request. Its approvals lapse.",
    { ...changeRequest, body: () => requests.changeRequestEditSchema },
  ),
  commentOnChangeRequest: post('/change-requests/{id}/comments', 'Adds a comment.', {
    ...changeRequest,
    body: () => requests.commentSchema,
  }),
  approveChangeRequest: post(
    '/change-requests/{id}/approve',
    "Approves one revision of a request, for those of the caller's teams that are asked.",
    { ...changeRequest, body: () => requests.approvalSchema },
  ),
  rejectChangeRequest: post(
    '/change-requests/{id}/reject',
    'Closes a request, for a team that is asked.',
    { ...changeRequest, body: () => requests.verdictSchema },
  ),
  withdrawChangeRequest: post(
    '/change-requests/{id}/withdraw',
    "Closes the caller's own request.",
    { ...changeRequest, body: () => requests.verdictSchema },
  ),
  applyChangeRequest: post(
    '/change-requests/{id}/apply',
    "Runs an approved request, once, with the caller's rights.",
    { ...events, query: () => requests.requestRunQuerySchema },
  ),
};
