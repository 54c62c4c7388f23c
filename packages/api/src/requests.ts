import { DNS_LABEL } from '@fieldwork/fields';
import { z } from 'zod';
import { fieldPathSchema, jsonObjectSchema, objectRefSchema } from './common.ts';
import { consequenceFilterSchema } from './consequences.ts';

export const bundleNameSchema = z
  .string()
  .regex(DNS_LABEL, 'expected up to 63 lower-case letters, digits and hyphens');

export const bundleRefSchema = z.strictObject({
  namespace: z.string().min(1).describe('Where its parent object and its Lease are.'),
  name: bundleNameSchema,
});
export type BundleRef = z.infer<typeof bundleRefSchema>;

export const hotfixOriginSchema = z
  .enum(['fieldwork', 'kubectl'])
  .describe('A recorded patch, or edits by hand, as with kubectl.');

export const resolutionSchema = z.enum(['take', 'leave', 'share']);

export const renderRequestSchema = z.strictObject({
  // Not a record: zod's would drop a key named `__proto__` without a word.
  parameters: jsonObjectSchema
    .refine(
      (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
      'expected a map from names to values',
    )
    .optional(),
});

export const managerNameSchema = z
  .string()
  .min(1)
  .refine((name) => new TextEncoder().encode(name).length <= 128, 'at most 128 bytes')
  .refine((name) => !/\p{C}/u.test(name), 'printable characters only');

const propagationSchema = z.enum(['Background', 'Foreground', 'Orphan']);

const fieldRefSchema = z
  .union([z.string().min(1), fieldPathSchema.refine((path) => path.length > 0)])
  .describe('As the API server prints it, `.spec.replicas`, or unambiguously as segments.');

export const choiceSchema = z.strictObject({
  object: z
    .string()
    .optional()
    .describe('A step id, or `kind/name`. Without it, every object with this conflict.'),
  path: fieldRefSchema,
  resolution: resolutionSchema,
});
export type Choice = z.infer<typeof choiceSchema>;

export const gitCommitSchema = z
  .strictObject({
    commit: z.string().regex(/^[\da-f]{40}([\da-f]{24})?$/, 'expected a whole commit id'),
    dirty: z.boolean().describe('The files that were read differ from the commit.'),
    branch: z.string().min(1).max(255).optional(),
    repository: z
      .string()
      .max(500)
      .regex(/^[\w.-]+(:\d+)?\/[^\s@?#]+$/, 'expected a host and a path, with no credentials')
      .optional()
      .describe('Such as `github.com/acme/shop`.'),
  })
  .describe('The Git commit that the manifests come from, as the caller states it.');
export type GitCommit = z.infer<typeof gitCommitSchema>;

/** What a caller says about a run, for history. Neither has any effect on what is written. */
export const runNotes = {
  message: z.string().trim().max(10_000).optional().describe('Why the change is made.'),
  git: gitCommitSchema.optional(),
};

/** What any kind of plan accepts when it is previewed or run. */
export const previewOptions = {
  failOn: z
    .array(consequenceFilterSchema)
    .optional()
    .describe('With such a consequence, a preview is not ok, and a run writes nothing.'),
};

/** What any kind of plan accepts when it is run. */
export const runOptionsSchema = z.strictObject({
  fingerprints: z
    .record(z.string(), z.string())
    .optional()
    .describe('By step id, as previewed. A step with another fingerprint, or none, is `stale`.'),
  continueOnError: z.boolean().optional().describe('Apply the rest although some steps cannot be.'),
  wait: z.boolean().optional().describe('After the writes, wait until each object is ready.'),
  timeoutSeconds: z
    .number()
    .positive()
    .max(86_400)
    .optional()
    .describe('The longest `wait`: 300 by default.'),
  ...previewOptions,
  ...runNotes,
});
export type RunOptions = z.infer<typeof runOptionsSchema>;

const settling = {
  forceConflicts: z.boolean().optional().describe('Take every field that `choices` leaves open.'),
  choices: z
    .array(choiceSchema)
    .optional()
    .describe(
      "Each `resolution` is `take`, `leave` or `share`. `path` is text or, unambiguously, a conflict's own list. `object` is a step id or `kind/name`; without it, every object.",
    ),
};

const deleting = {
  propagation: propagationSchema.optional().describe('For deletes. `Background` by default.'),
  confirmDelete: z
    .array(z.string())
    .optional()
    .describe('The `needsConfirmation` of each step that has one.'),
};

const team = z.string().optional().describe('In team mode; needed by someone in several teams.');

const only = z.array(z.string()).optional().describe('Step ids, to retry just those.');

export const planRequestSchema = z.strictObject({
  team,
  manifest: z.string().optional().describe('YAML or JSON text.'),
  files: z
    .array(z.strictObject({ name: z.string(), text: z.string() }))
    .optional()
    .describe('Named files, read after `manifest`. The server fetches no URLs.'),
  template: renderRequestSchema
    .extend({
      name: z.string().min(1).max(255),
      digest: z.string().max(64).optional().describe('Set by the server, in a saved plan.'),
      sealed: z.string().optional().describe('Set by the server: the parameters, encrypted.'),
    })
    .optional()
    .describe('Rendered in place of `manifest`. A `bundle` remembers it, with its parameters.'),
  patch: z
    .boolean()
    .optional()
    .describe('Change the stated fields of live objects, and nothing else. `null` removes one.'),
  set: z
    .array(
      z.strictObject({ ref: objectRefSchema, path: fieldRefSchema, value: z.string().optional() }),
    )
    .min(1)
    .max(1000)
    .optional()
    .describe(
      'A patch in place of a manifest. The schema types each `value`; none removes the field.',
    ),
  base: z
    .string()
    .optional()
    .describe('Live objects as they were opened. For these, the patch is how `manifest` differs.'),
  refusePartial: z
    .boolean()
    .optional()
    .describe(
      'Fail a step that changes some fields and removes most, as a patch sent without `patch` would.',
    ),
  namespace: z.string().optional().describe("For objects that name none; else the context's."),
  enforceNamespace: z.boolean().optional().describe('Refuse objects that name another namespace.'),
  selector: z
    .string()
    .max(4096)
    .optional()
    .describe("As kubectl's `-l`. Objects that do not match are neither applied nor pruned."),
  fieldManager: managerNameSchema.optional().describe('`fieldwork` by default.'),
  subresource: z.string().optional().describe('`status` or `scale`.'),
  ...settling,
  replaceImmutable: z
    .union([z.boolean(), z.array(z.string())])
    .optional()
    .describe('Delete and recreate these steps, or any, if they change an immutable field.'),
  recreate: z
    .array(z.string())
    .optional()
    .describe(
      'Step ids, or `kind/name`, to delete and create anew in any case, as to run a Job again.',
    ),
  restart: z
    .array(z.string())
    .optional()
    .describe(
      'Step ids, or `kind/name`, of Deployments, StatefulSets and DaemonSets to restart once the values that they read are written.',
    ),
  bundle: bundleNameSchema.optional().describe('Makes the objects a bundle, kept in `namespace`.'),
  prune: z.boolean().optional().describe('Delete the objects that have left the bundle.'),
  unread: z
    .array(z.strictObject({ file: z.string(), ref: objectRefSchema }))
    .optional()
    .describe('Objects in files that were passed over. A prune that would delete one is refused.'),
  ...deleting,
  allowGroups: z.array(z.string()).optional().describe('Narrows the allowed API groups.'),
  only,
});
export type PlanRequest = z.infer<typeof planRequestSchema>;

/** Whether a request's manifest can hold objects that are not among its steps. */
export function isSelection(request: object): boolean {
  const { only: ids, selector } = request as PlanRequest;
  return ids !== undefined || selector !== undefined;
}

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
    .strictObject({
      type: z.literal('retire'),
      from: z.string(),
      to: managerNameSchema.optional(),
      sharedOnly: z.boolean().optional().describe('Only the fields that the recipient owns too.'),
      handBack: z
        .boolean()
        .optional()
        .describe(
          'A replica count goes to nobody, so that a tool which does not state it leaves it.',
        ),
    })
    .describe("Absorbs all of a manager's fields, by default into our own field manager."),
  z
    .strictObject({ type: z.literal('repair'), from: z.string() })
    .describe("Records a manager's fields in a served API version, where they are in another."),
]);
export type OwnershipEdit = z.infer<typeof ownershipEditSchema>;

const editedObjectSchema = objectRefSchema.extend({
  to: managerNameSchema.optional().describe('For a `retire` that names no recipient.'),
});
export type EditedObject = z.infer<typeof editedObjectSchema>;

export const ownershipPlanRequestSchema = z.strictObject({
  team,
  ref: objectRefSchema.optional(),
  objects: z
    .array(editedObjectSchema)
    .max(10_000, 'at most 10,000 in one plan: narrow the selection')
    .optional()
    .describe('In place of `ref`, to edit several in one run.'),
  ifOwned: z
    .boolean()
    .optional()
    .describe('An object that is gone, or lacks the manager or the fields, is `unchanged`.'),
  edit: ownershipEditSchema.describe('One of the edits below, with its `type`.'),
});

export const undoPlanRequestSchema = z.strictObject({
  team,
  run: z.string().min(1).describe('The run to reverse.'),
  ...settling,
  ...deleting,
  only,
});

const deleteRequestSchema = z.strictObject({
  team,
  objects: z.array(objectRefSchema).min(1).max(10_000),
  namespace: planRequestSchema.shape.namespace,
  ignoreMissing: z.boolean().optional().describe('An object that does not exist is `unchanged`.'),
  ...settling,
  ...deleting,
  only,
});

const returnRequestSchema = z.strictObject({
  team,
  ref: objectRefSchema.describe('The object whose hotfix goes back to its tool.'),
  via: hotfixOriginSchema.optional().describe('By default its hotfix, or else its kubectl edits.'),
  revert: z.boolean().optional().describe('Put the earlier values back, too.'),
});

const DOTTED_NAME = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;

const dottedName = (most: number) => {
  const expected = `expected up to ${most} lower-case letters, digits, hyphens and dots`;
  return z.string().max(most, { error: expected, abort: true }).regex(DOTTED_NAME, expected);
};

export const releaseNameSchema = dottedName(53);

const noHooks = z.boolean().optional().describe("Run none of a release's hooks.");

const bundleOrRelease = {
  bundle: bundleRefSchema.extend({ name: dottedName(63) }).describe('A bundle or a Helm release.'),
  type: z
    .enum(['bundle', 'release'])
    .optional()
    .describe('Needed if both have the name, and to uninstall a release.'),
  noHooks,
};

export const bundleDeletePlanRequestSchema = z.strictObject({
  team,
  ...bundleOrRelease,
  ...settling,
  ...deleting,
  only,
});

const revising = {
  ...settling,
  ...deleting,
  ...planRequestSchema.pick({ replaceImmutable: true, recreate: true, restart: true }).shape,
  historyMax: z
    .int()
    .min(0)
    .optional()
    .describe('How many revisions a release keeps: 10 by default, and all for 0.'),
};

const releaseRequestSchema = z.strictObject({
  team,
  release: z.strictObject({ namespace: z.string().min(1), name: releaseNameSchema }),
  rendered: z.string().min(1).describe('As `POST /charts/render` gave it.'),
  updateCrds: z
    .union([z.boolean(), z.array(z.string())])
    .optional()
    .describe("Step ids of the installed CRDs to change to the chart's, or all of them."),
  createNamespace: z.boolean().optional().describe("Create the release's namespace if need be."),
  takeOwnership: z
    .boolean()
    .optional()
    .describe('Take every object that exists and is not in the release.'),
  noHooks,
  ...revising,
});

const rollbackRequestSchema = z.strictObject({
  team,
  ...bundleOrRelease,
  to: z.int().min(1).optional().describe('The revision. By default, the one before the latest.'),
  ...revising,
  only,
});

export const proposedChangeSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('apply'), request: planRequestSchema }),
  z.strictObject({ kind: z.literal('ownership'), request: ownershipPlanRequestSchema }),
  z.strictObject({ kind: z.literal('return'), request: returnRequestSchema }),
  z.strictObject({ kind: z.literal('undo'), request: undoPlanRequestSchema }),
  z.strictObject({ kind: z.literal('delete'), request: deleteRequestSchema }),
  z.strictObject({ kind: z.literal('delete-bundle'), request: bundleDeletePlanRequestSchema }),
  z.strictObject({ kind: z.literal('release'), request: releaseRequestSchema }),
  z.strictObject({ kind: z.literal('rollback'), request: rollbackRequestSchema }),
]);
export type ProposedChange = z.infer<typeof proposedChangeSchema>;
