import { z } from 'zod';
import { jsonObjectSchema } from './common.ts';

const templateSummarySchema = z.object({
  name: z.string(),
  title: z.string(),
  description: z.string(),
  kinds: z.array(z.string()).describe('Of the objects that it can make.'),
  digest: z.string().describe('Changes whenever the template does.'),
});

const chartSummarySchema = z.object({
  name: z.string(),
  title: z.string(),
  description: z.string(),
  chart: z.string().describe("The chart's own name."),
  version: z.string(),
  appVersion: z.string().optional(),
  digest: z.string().describe('Changes whenever the chart or its fixed values do.'),
});

export const templateListSchema = z.object({
  templates: z.array(templateSummarySchema),
  charts: z.array(chartSummarySchema),
});

export const templateDetailSchema = templateSummarySchema.extend({
  parameters: jsonObjectSchema.describe('A JSON Schema.'),
  source: z.string().describe("The template's file."),
});
export type TemplateDetail = z.infer<typeof templateDetailSchema>;

export const renderedTemplateSchema = z.object({
  manifest: z.string().describe('YAML, for the `manifest` of a plan or an apply.'),
  withheld: z
    .array(z.object({ secret: z.string(), key: z.string() }))
    .describe('Values left as `<fieldwork:withheld>`, which block a plan until they are replaced.'),
});
