import { readManagedFields } from '@fieldwork/fields';
import { listAt, objectAt, stringAt, stringifyJson, type JsonObject } from '@fieldwork/json';
import type { Diagnostic } from '@fieldwork/manifest';
import type { Evaluation } from '../step.ts';
import type { Subject } from './subjects.ts';

const ETCD_REQUEST_BYTES = 1.5 * 1024 * 1024;

/** What a dry run passes over in silence. */
export function cautions({ source, body }: Subject, { outcome, effect }: Evaluation): Diagnostic[] {
  if (!effect) return [];
  const { live, expected } = effect;
  const found: Diagnostic[] = [];
  const add = (
    severity: Diagnostic['severity'],
    code: string,
    message: string,
    ...path: string[]
  ) =>
    found.push({
      severity,
      code,
      message,
      location: source.locate(path.length > 0 ? path : ['kind']),
    });

  const manager = live && !outcome.subresource && managedBy(live);
  if (manager)
    add(
      'warning',
      'managed-elsewhere',
      `${manager} manages this object, and may revert your change or delete it.`,
    );

  if (stringAt(live, 'metadata', 'deletionTimestamp')) {
    const finalizers = listAt(live, 'metadata', 'finalizers').map(String).join(', ');
    add(
      'warning',
      'terminating',
      `This object is being deleted${finalizers && ` (waiting for ${finalizers})`}. Applying will not keep it.`,
    );
  }
  const address = body['kind'] === 'Service' && stringAt(body, 'spec', 'clusterIP');
  if (!live && address && address !== 'None') {
    add(
      'info',
      'address-unchecked',
      'A dry run cannot tell whether this cluster IP is free.',
      'spec',
      'clusterIP',
    );
  }
  if (
    effect.writes.length > 0 &&
    expected &&
    Buffer.byteLength(stringifyJson(expected)) > ETCD_REQUEST_BYTES
  ) {
    add(
      'warning',
      'very-large',
      "This object is over 1.5 MiB, etcd's default limit, which a dry run does not check.",
    );
  }
  return found;
}

function managedBy(live: JsonObject): string | undefined {
  const marks = {
    ...objectAt(live, 'metadata', 'labels'),
    ...objectAt(live, 'metadata', 'annotations'),
  };
  const mark = (key: string) => stringAt(marks, key);
  const managers = readManagedFields(live).map(({ owner }) => owner.manager);
  const by = (tool: string, name: string | undefined) => (name ? `${tool} (${name})` : tool);

  const flux = mark('kustomize.toolkit.fluxcd.io/name') ?? mark('helm.toolkit.fluxcd.io/name');
  if (flux || managers.some((name) => ['kustomize-controller', 'helm-controller'].includes(name)))
    return by('Flux', flux);
  const application =
    mark('argocd.argoproj.io/tracking-id')?.split(':')[0] ?? mark('argocd.argoproj.io/instance');
  if (application || managers.some((name) => /^argocd-(application-)?controller$/.test(name)))
    return by('Argo CD', application);
  // The managed-by label alone proves nothing: `helm template` writes it too.
  const release = mark('meta.helm.sh/release-name');
  return release || managers.includes('helm')
    ? by('Helm', release && `release ${release}`)
    : undefined;
}
