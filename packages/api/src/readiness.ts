import type { ReadinessStatus } from '@fieldwork/inspect/types';
import { z } from 'zod';
import { objectRefSchema } from './common.ts';

export const readinessStatusSchema = z.enum([
  'progressing',
  'ready',
  'failed',
]) satisfies z.ZodType<ReadinessStatus>;
export type { ReadinessStatus };

export const readinessEventSchema = z
  .object({
    type: z.literal('readiness'),
    id: z.string().describe('The step id.'),
    ref: objectRefSchema,
    status: z
      .enum([...readinessStatusSchema.options, 'superseded'])
      .describe(
        "`superseded`, only after a run: the object has changed since, so its state is not this run's doing.",
      ),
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
  })
  .describe("Sent whenever an object's readiness changes. The latest one for an id holds.");

export const readinessSummarySchema = z.object({
  counts: z.record(readinessStatusSchema, z.int()),
  timedOut: z.boolean(),
});

export const rolloutSchema = z
  .enum(['unchecked', 'progressing', 'ready', 'failed', 'superseded'])
  .describe("How a run's workloads and custom resources stood when they were last seen.");
export type Rollout = z.infer<typeof rolloutSchema>;
