import { readFile } from 'node:fs/promises';
import { loadAll, YAMLException } from 'js-yaml';
import { z } from 'zod';
import { describeIssues } from './input.ts';
import { LOG_LEVELS } from './log.ts';

/** The server cannot start as it was asked to. The message is written for the person. */
export class StartError extends Error {
  override readonly name = 'StartError';
}

function section<Shape extends z.ZodRawShape>(shape: Shape) {
  const known = Object.keys(shape).join(', ');
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `unknown setting "${issue.keys.join('", "')}" (known: ${known})`
        : `expected a map of settings (${known})`,
  });
}

const group = z.string().regex(/^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$/, {
  error: 'expected an API group without its version, such as "apps", or "core"',
});

const configSchema = section({
  port: z.int().min(0).max(65_535).optional(),
  allowedGroups: z.array(group).min(1, 'name at least one group, or leave it out').optional(),
  logLevel: z.enum(LOG_LEVELS).optional(),
  history: section({
    retentionDays: z.int().min(1).max(36_500).optional(),
    maxRuns: z.int().min(1).optional(),
  }).optional(),
});
export type Config = z.infer<typeof configSchema>;

async function readDocuments(file: string): Promise<unknown[]> {
  try {
    return loadAll(await readFile(file, 'utf8'));
  } catch (error) {
    if (!(error instanceof YAMLException)) {
      throw new StartError(`Cannot read the configuration ${file}: ${(error as Error).message}`);
    }
    const place = error.mark ? `:${error.mark.line + 1}:${error.mark.column + 1}` : '';
    throw new StartError(`${file}${place}: ${error.reason}`);
  }
}

export async function loadConfig(file: string): Promise<Config> {
  const [settings = {}, ...others] = (await readDocuments(file)).filter((each) => each !== null);
  if (others.length > 0) throw new StartError(`${file}: expected one document, not several`);
  const result = configSchema.safeParse(settings);
  if (result.success) return result.data;
  const faults = describeIssues(result.error).map((issue) => `${file}: ${issue}`);
  throw new StartError(faults.join('\n'));
}
