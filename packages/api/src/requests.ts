import { z } from 'zod';
import { fieldPathSchema, objectRefSchema } from './common.ts';
import { resolutionSchema } from './step.ts';

export const managerNameSchema = z
  .string()
  .min(1)
  .refine((name) => new TextEncoder().encode(name).length <= 128, 'at most 128 bytes')
  .refine((name) => !/\p{C}/u.test(name), 'printable characters only');

export const propagationSchema = z.enum(['Background', 'Foreground', 'Orphan']);

const fieldRefSchema = z
  .union([z.string().min(1), fieldPathSchema.refine((path) => path.length > 0)])
  .describe('As the API server prints it, `.spec.replicas`, or unambiguously as segments.');
export type FieldRef = z.infer<typeof fieldRefSchema>;

export const choiceSchema = z.strictObject({
  object: z.string().optional().describe('A step id; without it, every object with this conflict.'),
  path: fieldRefSchema,
  resolution: resolutionSchema,
});
export type Choice = z.infer<typeof choiceSchema>;

/** What any kind of plan accepts when it is run. */
export const runOptionsSchema = z.strictObject({
  fingerprints: z
    .record(z.string(), z.string())
    .optional()
    .describe('By step id, as previewed. A step with another fingerprint, or none, is `stale`.'),
  continueOnError: z.boolean().optional().describe('Apply the rest although some steps cannot be.'),
});
export type RunOptions = z.infer<typeof runOptionsSchema>;

export const planRequestSchema = z.strictObject({
  manifest: z.string().optional().describe('YAML or JSON text.'),
  files: z
    .array(z.strictObject({ name: z.string(), text: z.string() }))
    .optional()
    .describe('Named files, read after `manifest`.'),
  namespace: z.string().optional().describe("For objects that name none; else the context's."),
  enforceNamespace: z.boolean().optional().describe('Refuse objects that name another namespace.'),
  fieldManager: managerNameSchema.optional(),
  subresource: z.string().optional().describe('`status` or `scale`.'),
  forceConflicts: z.boolean().optional().describe('Take every field that `choices` leaves open.'),
  choices: z.array(choiceSchema).optional(),
  replaceImmutable: z
    .union([z.boolean(), z.array(z.string())])
    .optional()
    .describe('Delete and recreate these steps, or any, if they change an immutable field.'),
  propagation: propagationSchema.optional().describe('For deletes. `Background` by default.'),
  confirmDelete: z.array(z.string()).optional().describe('KIND/NAME of deletes that need it.'),
  allowGroups: z.array(z.string()).optional().describe('Narrows the allowed API groups.'),
  only: z.array(z.string()).optional().describe('Step ids, to retry just those.'),
});
export type PlanRequest = z.infer<typeof planRequestSchema>;

export const applyRequestSchema = planRequestSchema.extend(runOptionsSchema.shape);
export type ApplyRequest = z.infer<typeof applyRequestSchema>;

const ownershipEditSchema = z.discriminatedUnion('type', [
  z
    .strictObject({
      type: z.literal('transfer'),
      fields: z.array(fieldRefSchema).min(1),
      from: z.string(),
      to: managerNameSchema,
    })
    .describe('Moves fields, with all below them, to another manager.'),
  z
    .strictObject({
      type: z.literal('release'),
      fields: z.array(fieldRefSchema).min(1),
      from: z.string(),
    })
    .describe('Stops managing fields. Any that would be left unowned go to a holder, and so stay.'),
  z
    .strictObject({ type: z.literal('retire'), from: z.string(), to: managerNameSchema.optional() })
    .describe("Absorbs all of a manager's fields, by default into our own field manager."),
]);
export type OwnershipEdit = z.infer<typeof ownershipEditSchema>;

export const ownershipPlanRequestSchema = z.strictObject({
  ref: objectRefSchema,
  edit: ownershipEditSchema,
});
export type OwnershipPlanRequest = z.infer<typeof ownershipPlanRequestSchema>;

export const ownershipApplyRequestSchema = ownershipPlanRequestSchema.extend(
  runOptionsSchema.shape,
);
export type OwnershipApplyRequest = z.infer<typeof ownershipApplyRequestSchema>;
