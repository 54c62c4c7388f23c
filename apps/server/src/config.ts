import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { isLoopback } from '@fieldwork/kube';
import { describeIssues } from '@fieldwork/service';
import { fenceFault } from '@fieldwork/manifest';
import { loadAll, YAMLException } from 'js-yaml';
import { z } from 'zod';
import {
  approvalsSection,
  guardRailFaults,
  teamsSection,
  webhookSection,
} from './guardRailSettings.ts';
import { limitsSection } from './limits.ts';
import { LOG_LEVELS } from './log.ts';
import { path, section, text, type ConfigSource } from './settings.ts';
import {
  clustersSection,
  databaseSection,
  publicUrlSetting,
  signInSection,
} from './teamSettings.ts';

/** The server cannot start as it was asked to. The message is written for the person. */
export class StartError extends Error {
  override readonly name = 'StartError';
}

const group = z.string().regex(/^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$/, {
  error: 'expected an API group without its version, such as "apps", or "core"',
});

export const configSchema = (source: ConfigSource) =>
  section({
    port: z
      .int()
      .min(0)
      .max(65_535)
      .optional()
      .describe('The port to listen on: 7411, or 0 for any free one. `--port` wins over it.'),
    allowedGroups: z
      .array(group)
      .min(1, 'name at least one group, or leave it out')
      .optional()
      .describe('The API groups that may be changed; all by default. The core group is `core`.'),
    logLevel: z
      .enum(LOG_LEVELS)
      .optional()
      .describe('How much is logged to standard error: `info` by default.'),
    history: section({
      retentionDays: z
        .int()
        .min(1)
        .max(36_500)
        .optional()
        .describe('Finished runs and closed change requests are deleted after so many days.'),
      maxRuns: z.int().min(1).optional().describe('Only so many finished runs are kept.'),
    })
      .optional()
      .describe(
        'Every run is kept by default. Limits are enforced at start and every ten minutes.',
      ),
    templates: path(source)
      .optional()
      .describe('A folder of templates and charts, which replace the shipped ones.'),
    limits: limitsSection
      .optional()
      .describe(
        'What each caller may ask of one replica. A caller is a signed-in person or, outside team mode, everyone who holds the token.',
      ),
    host: text('an address to listen on, such as 0.0.0.0')
      .optional()
      .describe('Where to listen: 127.0.0.1 by default. Only loopback, without `signIn`.'),
    publicUrl: publicUrlSetting
      .optional()
      .describe(
        'The address that browsers use, without a path. `signIn` needs it. `http` is allowed on loopback only.',
      ),
    signIn: signInSection(source)
      .optional()
      .describe('Turns team mode on: people sign in with this OpenID Connect issuer.'),
    clusters: clustersSection(source)
      .optional()
      .describe(
        'The clusters of team mode, which does not read `KUBECONFIG`. The dashboard opens on the first.',
      ),
    database: databaseSection(source)
      .optional()
      .describe('Keeps history and sessions in PostgreSQL, and not in the data folder.'),
    teams: teamsSection
      .optional()
      .describe('Guard rails on changes. In their lists, `*` stands for any characters.'),
    approvals: approvalsSection
      .optional()
      .describe(
        'Rules that ask for approval. Each covers the steps that match all that it states.',
      ),
    webhook: webhookSection(source)
      .optional()
      .describe('Is told of each event of a change request.'),
  });
/** With its paths made absolute, and its secrets read. */
export type Config = z.infer<ReturnType<typeof configSchema>>;

/** Settings that are each valid, but not together. */
export function* contradictions(config: Config): Generator<string> {
  const { signIn, host, publicUrl, clusters = [] } = config;
  if (!signIn) {
    if (host && !isLoopback(host)) {
      yield 'host: without a signIn section, Fieldwork listens on loopback only (127.0.0.1, ::1 or localhost)';
    }
    for (const name of ['publicUrl', 'clusters', 'teams', 'approvals', 'webhook'] as const) {
      if (config[name]) yield `${name}: is for team mode, which needs a signIn section`;
    }
    return;
  }
  yield* guardRailFaults(config);
  if (!publicUrl) yield 'publicUrl: expected the address that browsers use, since signIn is set';
  // With no cluster named, the sandbox is used, by impersonation.
  if (clusters.length > 0 && clusters.every(({ identity }) => identity === 'token')) return;
  for (const name of ['usernamePrefix', 'groupsPrefix'] as const) {
    if (signIn[name]) continue;
    yield `signIn.${name}: expected a prefix such as "oidc:". Impersonation needs one, so that the issuer's names cannot pass for the cluster's own`;
  }
}

async function readDocuments(file: string): Promise<unknown[]> {
  let text = '';
  try {
    text = await readFile(file, 'utf8');
    return loadAll(text);
  } catch (error) {
    if (!(error instanceof YAMLException)) {
      throw new StartError(`Cannot read the configuration ${file}: ${(error as Error).message}`);
    }
    const fence = fenceFault({ text });
    if (fence) throw new StartError(`${file}:${fence.location?.line}: ${fence.message}`);
    const place = error.mark ? `:${error.mark.line + 1}:${error.mark.column + 1}` : '';
    throw new StartError(`${file}${place}: ${error.reason}`);
  }
}

/** Checks settings as if `file` held them. */
export function parseConfig(settings: unknown, file: string, env = process.env): Config {
  const { data, error } = configSchema({ folder: dirname(resolve(file)), env }).safeParse(settings);
  const faults = error ? describeIssues(error) : [...contradictions(data)];
  if (data && faults.length === 0) return data;
  throw new StartError(faults.map((fault) => `${file}: ${fault}`).join('\n'));
}

export async function loadConfig(file: string, env = process.env): Promise<Config> {
  const [settings = {}, ...others] = (await readDocuments(file)).filter((each) => each !== null);
  if (others.length > 0) throw new StartError(`${file}: expected one document, not several`);
  return parseConfig(settings, file, env);
}
