import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { findTool } from '@fieldwork/testbed';
import { loadAll } from 'js-yaml';

export const ROOT = join(import.meta.dirname, '../../..');
export const CHART = join(ROOT, 'deploy/helm/fieldwork');
export const HELM = { program: 'helm', condaPackage: 'kubernetes-helm' };
export const COMPOSE = { program: 'docker-compose', condaPackage: 'docker-compose' };

/** Its standard output. A failure's message holds its standard error. */
export async function runTool(tool, args) {
  return (await promisify(execFile)(await findTool(tool), args, { cwd: ROOT })).stdout;
}

/** The chart with `ci/NAME-values.yaml`, and `changes` from dotted paths to values. */
export async function render(name, changes = {}, namespace = 'tools') {
  const text = await runTool(HELM, [
    'template',
    'fieldwork',
    CHART,
    '--namespace',
    namespace,
    '--values',
    join(CHART, `ci/${name}-values.yaml`),
    ...Object.entries(changes).map(
      ([path, value]) => `--set-json=${path}=${JSON.stringify(value)}`,
    ),
  ]);
  const objects = Object.fromEntries(
    loadAll(text)
      .filter(Boolean)
      .map((each) => [each.kind, each]),
  );
  const [config] = loadAll(objects.ConfigMap.data['fieldwork.yaml']);
  return { text, config, pod: objects.Deployment.spec.template, ...objects };
}
