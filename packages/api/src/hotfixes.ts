import { z } from 'zod';
import { fieldPathSchema, jsonSchema, objectRefSchema } from './common.ts';
import { hotfixOriginSchema } from './requests.ts';

const stateSchema = z
  .enum(['outstanding', 'in-source', 'overwritten'])
  .describe(
    "`in-source`: the tool's source has caught up. `overwritten`: it has another value now.",
  );

const hotfixSchema = z.object({
  ref: objectRefSchema,
  tool: z
    .object({ tool: z.enum(['Flux', 'Argo CD', 'Helm']), name: z.string().optional() })
    .optional(),
  via: hotfixOriginSchema,
  state: stateSchema,
  notes: z
    .array(
      z.object({
        by: z.string().describe('For an edit with kubectl, its field manager.'),
        at: z.string().optional(),
        why: z.string().optional(),
        run: z.string().optional().describe('In the history of whoever made it.'),
      }),
    )
    .describe('Who made each patch, when and why, as the object records it.'),
  fields: z.array(
    z.object({
      path: fieldPathSchema,
      field: z.string(),
      state: stateSchema,
      type: z.enum(['added', 'changed', 'removed']),
      before: jsonSchema.optional(),
      after: jsonSchema.optional(),
    }),
  ),
  next: z.array(z.string()).describe('What the tool will do about the outstanding fields.'),
});
export type Hotfix = z.infer<typeof hotfixSchema>;

const hotfixListSchema = z.object({
  type: z.literal('summary'),
  hotfixes: z.array(hotfixSchema),
  unread: z.array(z.object({ kind: z.string(), reason: z.string() })),
});
export type HotfixList = z.infer<typeof hotfixListSchema>;

export const hotfixEventSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('page'),
    hotfixes: z.array(hotfixSchema).describe('Those found since the last page.'),
    done: z.int().describe('How many kinds have been read.'),
    total: z.int(),
  }),
  hotfixListSchema,
]);

export const hotfixQuerySchema = objectRefSchema.extend({ via: hotfixOriginSchema.optional() });

export const hotfixExportSchema = z.object({
  fileName: z.string(),
  patch: z.string(),
  withheld: z.array(z.string()).describe('The fields with a placeholder for a Secret value.'),
});
