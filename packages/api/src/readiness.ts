import { z } from 'zod';
import { objectRefSchema } from './common.ts';

export const readinessStatusSchema = z.enum(['progressing', 'ready', 'failed']);
export type ReadinessStatus = z.infer<typeof readinessStatusSchema>;

/** Sent whenever an object's readiness changes; the latest one for an id holds. */
export const readinessEventSchema = z.object({
  type: z.literal('readiness'),
  id: z.string().describe('The step id.'),
  ref: objectRefSchema,
  status: readinessStatusSchema,
  reason: z.string().optional().describe('One word, such as `ProgressDeadlineExceeded`.'),
  message: z.string().optional(),
  events: z
    .array(
      z.object({
        type: z.enum(['Normal', 'Warning']),
        reason: z.string(),
        message: z.string(),
        about: z.string().describe('KIND/NAME: the object itself, or one that it owns.'),
        count: z.int(),
        time: z.string().optional(),
      }),
    )
    .optional()
    .describe('Recent Events, newest first, for an object that is stuck or has failed.'),
});
export type ReadinessEvent = z.infer<typeof readinessEventSchema>;

export const readinessSummarySchema = z.object({
  counts: z.record(readinessStatusSchema, z.int()),
  timedOut: z.boolean(),
});
export type ReadinessSummary = z.infer<typeof readinessSummarySchema>;
