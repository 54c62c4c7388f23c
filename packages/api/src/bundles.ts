import { z } from 'zod';
import {
  fieldPathSchema,
  jsonObjectSchema,
  jsonSchema,
  objectRefSchema,
  ownerSchema,
} from './common.ts';
import { readinessStatusSchema } from './readiness.ts';

/** Names a bundle or a Helm release, whose name may also hold dots. */
export const bundleQuerySchema = z.strictObject({
  namespace: z.string().min(1),
  name: z
    .string()
    .max(63)
    .regex(/^[a-z\d]([-.a-z\d]*[a-z\d])?$/, 'expected lower-case letters, digits and hyphens'),
  type: z.enum(['bundle', 'release']).optional().describe('Needed only if both have the name.'),
});
export type BundleQuery = z.infer<typeof bundleQuerySchema>;

const sourceSchema = z.object({
  type: z.enum(['template', 'chart']),
  name: z.string(),
  version: z.string().describe("A chart's version, or a digest of a template's file."),
  appVersion: z.string().optional(),
  catalogue: z.string().optional().describe("A chart's name in the catalogue, if it is there."),
  reference: z.string().optional().describe('Where the chart was taken from, if that is known.'),
});
export type BundleSource = z.infer<typeof sourceSchema>;

const newerSchema = z
  .object({ version: z.string() })
  .optional()
  .describe('Present if the catalogue has a newer template or chart.');

const revisionStatusSchema = z
  .string()
  .describe("`deployed`, `superseded` or `incomplete`. For a release, any of Helm's words.");

export const bundleSummarySchema = z.object({
  type: z.enum(['bundle', 'release']),
  namespace: z.string(),
  name: z.string(),
  id: z.string().describe("For a bundle, the ApplySet id, which is in each member's label."),
  kinds: z.array(z.string()).describe('As `Deployment.apps`. Empty in the list of releases.'),
  namespaces: z.array(z.string()),
  created: z.string().optional(),
  revision: z.int().describe('The latest. Revisions count from 1.'),
  status: revisionStatusSchema,
  updated: z.string().optional(),
  source: sourceSchema.optional().describe('Absent for a bundle that was applied as manifests.'),
  newer: newerSchema,
  fault: z.string().optional().describe("Why a release's record could not be read."),
});
export type BundleSummary = z.infer<typeof bundleSummarySchema>;

export const bundleListSchema = z.object({
  bundles: z.array(bundleSummarySchema),
  releases: z.array(bundleSummarySchema),
  unlisted: z
    .array(z.object({ type: z.enum(['bundle', 'release']), reason: z.string() }))
    .describe('Which of the two the caller may not list.'),
});
export type BundleList = z.infer<typeof bundleListSchema>;

const bundleMemberSchema = z.object({
  id: z.string(),
  ref: objectRefSchema,
  drift: z
    .enum(['none', 'changed', 'missing', 'extra', 'unknown'])
    .describe('From the last applied manifest. `extra`: a member that is not in it.'),
  reason: z
    .string()
    .optional()
    .describe('Why it is `unknown`, or `missing` though it still exists.'),
  fields: z.array(
    z.object({
      path: fieldPathSchema,
      field: z.string(),
      wanted: jsonSchema.optional().describe('Secret values are masked.'),
      live: jsonSchema.optional(),
      owners: z.array(ownerSchema).describe('Who wrote the live value. Nobody owns a removal.'),
    }),
  ),
  readiness: z
    .object({ status: readinessStatusSchema, message: z.string().optional() })
    .optional()
    .describe('Absent if the object is missing, or may not be read.'),
});
export type BundleMember = z.infer<typeof bundleMemberSchema>;

export const bundleDetailSchema = bundleSummarySchema.extend({
  holder: z.string().optional().describe('Who is running it now.'),
  lastApplied: z
    .object({ run: z.string(), user: z.string(), startedAt: z.string() })
    .optional()
    .describe('The run whose manifest drift is measured from, if history has one.'),
  uncompared: z.string().optional().describe('Why there is no manifest to measure drift from.'),
  members: z.array(bundleMemberSchema),
  notes: z.string().optional().describe("A release's NOTES.txt, with Secret values masked."),
  incomplete: z
    .array(z.object({ kind: z.string(), reason: z.string() }))
    .describe('Kinds whose members could not be listed.'),
});
export type BundleDetail = z.infer<typeof bundleDetailSchema>;

const revisionSchema = z.object({
  revision: z.int(),
  status: revisionStatusSchema,
  description: z.string().describe('Such as `Rollback to 2`.'),
  at: z.string().optional(),
  source: sourceSchema.optional(),
  run: z.string().optional().describe('The run that made it, if the caller can see it in history.'),
  user: z.string().optional(),
  message: z.string().optional(),
  unavailable: z
    .string()
    .optional()
    .describe('Why its content is not at hand. It can then be neither compared nor restored.'),
});
export type Revision = z.infer<typeof revisionSchema>;

export const revisionListSchema = z.object({
  type: z.enum(['bundle', 'release']),
  revisions: z.array(revisionSchema).describe('Newest first.'),
  previous: z.int().optional().describe('The revision that a rollback without `to` restores.'),
});
export type RevisionList = z.infer<typeof revisionListSchema>;

const revisionNumber = z.coerce.number().int().min(1).max(1e9);

export const comparisonQuerySchema = bundleQuerySchema.extend({
  from: revisionNumber.optional().describe('By default, the revision before `to`.'),
  to: revisionNumber.optional().describe('By default, the latest.'),
});

const diffSchema = z.object({
  before: jsonObjectSchema.optional(),
  after: jsonObjectSchema.optional(),
});

export const comparisonSchema = z.object({
  type: z.enum(['bundle', 'release']),
  from: revisionSchema,
  to: revisionSchema,
  objects: z
    .array(
      z.object({
        id: z.string(),
        ref: objectRefSchema,
        change: z.enum(['added', 'removed', 'changed', 'unknown']),
        isHook: z.boolean().optional(),
        diff: diffSchema.describe('Secret values are masked. Empty if the change is `unknown`.'),
      }),
    )
    .describe('Those that differ. `unknown`: one revision has no record of its content.'),
  unchanged: z.int(),
  hidden: z.int().describe('How many objects are left out, because the caller may not read them.'),
  values: diffSchema.optional().describe('Present if the values differ. Secret ones are masked.'),
});
export type Comparison = z.infer<typeof comparisonSchema>;

export const bundleValuesSchema = z.object({
  revision: z.int(),
  source: sourceSchema,
  newer: newerSchema,
  values: jsonObjectSchema.describe('As they were given, secret ones as `<fieldwork:withheld>`.'),
});
export type BundleValues = z.infer<typeof bundleValuesSchema>;
