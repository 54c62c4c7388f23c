import { z } from 'zod';
import { fieldPathSchema, jsonObjectSchema, objectRefSchema } from './common.ts';
import { releaseSummarySchema, streamEventSchema } from './events.ts';
import { rolloutSchema } from './readiness.ts';
import { bundleNameSchema, bundleRefSchema, runNotes } from './requests.ts';
import { RUN_STATUSES } from './runStatuses.ts';
import { actionSchema, roleSchema } from './step.ts';

const runStatusSchema = z.enum(RUN_STATUSES);
export type RunStatus = z.infer<typeof runStatusSchema>;

export const runInfoSchema = z.object({
  id: z.string(),
  kind: z
    .string()
    .describe(
      '`apply`, `ownership`, `undo`, `delete`, `delete-bundle`, `release` or `rollback`. More may be added.',
    ),
  team: z.string().optional(),
  changeRequest: z
    .object({ id: z.string(), requester: z.string(), approvedBy: z.array(z.string()) })
    .optional()
    .describe('The approved request that it carried out.'),
  hidden: z.int().optional().describe('How many more steps it has, which the caller may not read.'),
  bundle: bundleRefSchema.optional(),
  release: releaseSummarySchema.optional(),
  undoes: z.string().optional().describe('For an undo: the run that it reverses.'),
  status: runStatusSchema.describe('`interrupted`: its process ended before the run did.'),
  rollout: rolloutSchema.optional(),
  ...runNotes,
  user: z.string(),
  source: z.enum(['page', 'api', 'command']),
  cluster: z.object({
    name: z.string(),
    server: z.string(),
    authority: z.string().optional().describe('A digest of its certificate authority.'),
  }),
  startedAt: z.string(),
  finishedAt: z.string().optional().describe('For an interrupted run, its last sign of life.'),
  cancelledBy: z.string().optional().describe('Who asked to cancel it.'),
  total: z.int().describe("How many steps it has, without a bundle's parent and Lease."),
  counts: z.partialRecord(actionSchema, z.int()).describe('The results so far.'),
  changed: z.int().describe('How many objects it wrote, or may have.'),
  namespaces: z.array(z.string()),
  highlights: z.array(objectRefSchema).describe('A few of its objects, changed ones first.'),
});
export type RunInfo = z.infer<typeof runInfoSchema>;

const runStepSchema = z.object({
  id: z.string(),
  ref: objectRefSchema,
  role: roleSchema.optional(),
  action: actionSchema.optional().describe('Absent until the step has its result.'),
  written: z
    .enum(['yes', 'no', 'partly', 'unknown'])
    .optional()
    .describe('`unknown`: a write may have been sent, so the object must be checked.'),
});
export type RunStep = z.infer<typeof runStepSchema>;

export const runDetailSchema = runInfoSchema.extend({
  request: jsonObjectSchema.describe('Its options and choices, without manifests or fingerprints.'),
  hasManifest: z.boolean(),
  undoneBy: z
    .array(z.string())
    .describe('The undo runs that have taken all of it back, and have not been undone themselves.'),
  partlyUndoneBy: z
    .array(z.string())
    .describe('The same, while some of its objects are not undone.'),
  steps: z.array(runStepSchema),
});
export type RunDetail = z.infer<typeof runDetailSchema>;

const timeSchema = z.union([z.iso.datetime({ offset: true }), z.iso.date()], {
  error: 'expected a time such as 2026-01-31 or 2026-01-31T09:00:00Z',
});

const CURSOR = /^\d{1,15}-\w+$/;

export const runListQuerySchema = z.object({
  cluster: z.string().optional(),
  status: runStatusSchema.optional(),
  kind: z.string().optional(),
  user: z.string().optional(),
  bundle: bundleNameSchema.optional(),
  namespace: z.string().optional(),
  object: z
    .string()
    .optional()
    .describe(
      '`deploy/web`, `deployment.apps/web`, `Deployment web`, or a step id: `shop/deployment.apps/web`.',
    ),
  text: z
    .string()
    .optional()
    .describe(
      "Part of a run's id, user, message, objects or manifest, or the start of its commit.",
    ),
  since: timeSchema.optional().describe('Started at or after this time.'),
  until: timeSchema.optional().describe('Started before this time.'),
  limit: z.coerce.number().int().min(1).max(200).default(50),
  cursor: z.string().regex(CURSOR, 'expected the `next` of an earlier page').optional(),
});
export type RunListQuery = z.infer<typeof runListQuerySchema>;

export const runListSchema = z.object({
  runs: z.array(runInfoSchema).describe('Newest first.'),
  next: z.string().optional().describe('The cursor of the next page, if there is one.'),
});
export type RunList = z.infer<typeof runListSchema>;

export const runManifestSchema = z.object({
  files: z
    .array(z.object({ name: z.string().optional(), text: z.string() }))
    .describe('As they were sent, with Secret values withheld. Pasted text has no name.'),
});
export type RunManifest = z.infer<typeof runManifestSchema>;

const runWriteSchema = z.object({
  step: z.string(),
  sequence: z.int().describe("Counts the step's writes from 0."),
  ref: objectRefSchema,
  verb: z.enum(['apply', 'patch', 'set-owners', 'delete']),
  subresource: z.string().optional(),
  fieldManager: z.string(),
  role: roleSchema.optional(),
  completes: actionSchema.optional().describe("On a step's last write: what the step then did."),
  unreadable: z.boolean().optional().describe('The caller could not read it, so no state is kept.'),
  intendedAt: z.string(),
  landed: z.enum(['yes', 'no', 'unknown']),
  recordedAt: z.string().optional().describe('Absent if no outcome was recorded.'),
});
export type RunWrite = z.infer<typeof runWriteSchema>;

export const runExportSchema = runManifestSchema.extend({
  format: z.literal(1),
  run: runDetailSchema,
  events: z.array(streamEventSchema),
  writes: z.array(runWriteSchema),
});
export type RunExport = z.infer<typeof runExportSchema>;

export const fieldRunsSchema = z.object({
  uid: z.string(),
  fields: z
    .array(z.object({ path: fieldPathSchema, field: z.string(), run: z.string() }))
    .describe('Each owned field that still has the value a run set, and the latest such run.'),
  runs: z.array(runInfoSchema).describe('The runs that `fields` names.'),
});
export type FieldRuns = z.infer<typeof fieldRunsSchema>;
