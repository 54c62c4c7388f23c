import { ACTIONS, ERROR_CODES } from '@fieldwork/engine/events';
import { z } from 'zod';
import {
  diagnosticSchema,
  fieldPathSchema,
  jsonObjectSchema,
  jsonSchema,
  locationSchema,
  objectRefSchema,
  ownerSchema,
} from './common.ts';
import { approvalNeedSchema } from './teams.ts';
import { resolutionSchema } from './requests.ts';

export const actionSchema = z.enum(ACTIONS);

const verificationSchema = z.enum(['server', 'stand-in', 'predicted', 'schema', 'none']);

export const roleSchema = z
  .enum(['parent', 'lease', 'leftover', 'excluded', 'hook', 'prerequisite'])
  .describe(
    "`parent`, `lease`: the record of a bundle or release, and a bundle's lock. `leftover`: it has left the bundle or chart. `excluded`: it is never applied. `hook`: a chart's hook. `prerequisite`: a chart's CRD or namespace, which is written first and never deleted.",
  );

export const hookSchema = z.object({
  event: z.string().describe("Helm's name for it: `pre-upgrade`."),
  weight: z.int(),
  deletePolicies: z.array(z.string()),
});

const fieldSchema = z.object({
  path: fieldPathSchema,
  field: z.string().describe('The path as the API server prints it: `.spec.replicas`.'),
});

const ownedFieldSchema = fieldSchema.extend({ owners: z.array(ownerSchema) });

const changeSchema = fieldSchema.extend({
  type: z.enum(['added', 'removed', 'changed', 'reordered']),
  before: jsonSchema.optional().describe('Left out when large; `diff` has it.'),
  after: jsonSchema.optional().describe('Left out when large; `diff` has it.'),
});

const diffSchema = z.object({
  before: jsonObjectSchema.optional(),
  after: jsonObjectSchema.optional(),
});

const conflictSchema = ownedFieldSchema.extend({
  mine: jsonSchema.optional(),
  live: jsonSchema.optional(),
  atomic: z.boolean().describe('A list or map that is owned, and settled, as a whole.'),
  onDelete: z
    .boolean()
    .optional()
    .describe('It stands against deleting the object: `take` deletes it, and `leave` keeps it.'),
  options: z.array(resolutionSchema).describe('The choices that can work for this field.'),
  resolution: resolutionSchema.optional().describe('Absent while the conflict is unsettled.'),
  manifestPath: z
    .array(z.union([z.string(), z.int()]))
    .readonly()
    .optional()
    .describe('Where the field is in the object as written, for editing the text.'),
  location: locationSchema.optional(),
});

const releasedFieldSchema = ownedFieldSchema.extend({
  fate: z
    .enum(['deleted', 'kept', 'default'])
    .describe(
      '`kept`: `owners` still hold it or, without any, the server keeps it. `default`: it falls back to `value`.',
    ),
  value: jsonSchema.optional(),
});

const ownershipSchema = z.object({
  gained: z.array(fieldSchema).describe('Newly ours alone.'),
  shared: z.array(ownedFieldSchema).describe('Newly ours, together with `owners`.'),
  taken: z.array(ownedFieldSchema).describe('Taken from `owners`.'),
  released: z.array(releasedFieldSchema).describe('Ours until now.'),
  destroyed: z
    .array(ownedFieldSchema)
    .describe('Fields of other managers that are deleted without any conflict.'),
  moved: z
    .array(fieldSchema.extend({ from: z.array(ownerSchema), to: z.array(ownerSchema) }))
    .optional()
    .describe('For an ownership edit or an undo: the owners before and after.'),
});

const errorCodeSchema = z
  .enum(ERROR_CODES)
  .describe('For programs. A code keeps its meaning; later versions may add others.');

const stepErrorSchema = z.object({
  code: errorCodeSchema,
  message: z
    .string()
    .describe("Where the server refused: its words, without Go's renderings of values."),
  status: z.int().optional(),
  rule: z.string().optional().describe('For the code `policy`: the setting that refuses it.'),
  missingRights: z
    .boolean()
    .optional()
    .describe(
      "For the code `forbidden`: the caller lacks a right, as opposed to a quota's or a webhook's refusal.",
    ),
  causes: z.array(
    z.object({
      message: z.string(),
      field: z.string().optional(),
      location: locationSchema.optional(),
    }),
  ),
  immutableFields: z
    .array(z.string())
    .optional()
    .describe('Present when replacing the object would get past the error.'),
  output: z
    .string()
    .optional()
    .describe(
      "The last lines of a failed hook's log, with Secret values hidden. Only the run's own stream has it: it is never stored.",
    ),
});

export const objectEventSchema = z
  .object({
    type: z.literal('object'),
    id: z.string().describe('Names the step in requests: `shop/deployment.apps/web`.'),
    index: z.int().describe('Its place in the plan; events arrive in any order.'),
    ref: objectRefSchema,
    action: actionSchema.describe('What becomes of the object.'),
    verification: verificationSchema.describe('How that was checked. `server` is a dry run.'),
    role: roleSchema.optional(),
    hook: hookSchema.optional(),
    subresource: z.string().optional(),
    location: locationSchema.optional().describe('Where it is in the manifest.'),
    fingerprint: z.string().optional().describe('Binds a run to what this step shows.'),
    ownershipOnly: z.boolean().optional().describe('`configured`, though no value changes.'),
    reason: z.string().optional().describe('Why it is `skipped` or `stale`.'),
    written: z
      .enum(['yes', 'no', 'partly', 'unknown'])
      .optional()
      .describe('In a run: whether the cluster was changed.'),
    needsConfirmation: z
      .string()
      .optional()
      .describe('The KIND/NAME to put in `confirmDelete`, for a step that destroys data, or may.'),
    dependents: z
      .array(objectRefSchema)
      .optional()
      .describe('The objects that are deleted along with it. Those that hold data come first.'),
    erasesValuesIn: z
      .array(objectRefSchema)
      .optional()
      .describe('For a CRD: the objects that hold values in fields that its new schema drops.'),
    approvals: z
      .array(approvalNeedSchema)
      .optional()
      .describe('In team mode: it is written only through a change request with these approvals.'),
    proposalOnly: z
      .boolean()
      .optional()
      .describe(
        'The caller may not write this object, so it was not dry-run and has no fingerprint. In team mode it can be proposed.',
      ),
    error: stepErrorSchema
      .optional()
      .describe('Why it `failed`: a `code`, a `message` and its `causes`.'),
    notices: z.array(diagnosticSchema).describe("The server's warnings, and ours."),
    diff: diffSchema
      .optional()
      .describe('The content now and afterwards. For a conflict: afterwards, if it is taken.'),
    changes: z.array(changeSchema).describe('Empty for a whole object that is created or deleted.'),
    predecessor: z
      .object({ ref: objectRefSchema, diff: diffSchema.optional(), changes: z.array(changeSchema) })
      .optional()
      .describe(
        'For a ConfigMap or Secret with a hash in its name: the object that it takes the place of, and how it differs from that.',
      ),
    successor: objectRefSchema
      .optional()
      .describe("The object whose step has this one's as its `predecessor`."),
    conflicts: z
      .array(conflictSchema)
      .describe('Fields that others own: each `field`, `path`, `owners` and `options`.'),
    ownership: ownershipSchema.optional().describe('The fields whose owners change.'),
    foreignFields: z
      .array(ownedFieldSchema.extend({ location: locationSchema }))
      .optional()
      .describe('Lines of the manifest that other managers own now.'),
  })
  .describe("One step's part in a plan, or its result in a run. Secret values are always masked.");
