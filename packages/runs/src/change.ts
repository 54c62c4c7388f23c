import type { ApplyRequest, OwnershipApplyRequest, RunManifest, StreamEvent } from '@fieldwork/api';
import { plan, proposeManifest, proposeOwnershipEdit } from '@fieldwork/engine';
import { previewOnly, type Cluster } from '@fieldwork/kube';
import { withholdSecrets } from '@fieldwork/manifest';
import { clientOf, type Target } from './caller.ts';
import type { Installation } from './installation.ts';

/** Something to do to a cluster. Each kind is previewed, run and recorded in the same way. */
export type Change =
  | { kind: 'apply'; request: ApplyRequest }
  | { kind: 'ownership'; request: OwnershipApplyRequest };

export function proposalOf(change: Change) {
  switch (change.kind) {
    case 'apply':
      return proposeManifest(change.request);
    case 'ownership':
      return proposeOwnershipEdit(change.request);
  }
}

/** What history keeps of a request. Text in which Secrets cannot be found for sure is left out. */
export function storableRequest(change: Change): { request: object } & Partial<RunManifest> {
  const { fingerprints: _, ...sent } = change.request;
  if (change.kind !== 'apply') return { request: sent };
  const { manifest, files = [], ...request }: ApplyRequest = sent;
  const sources: RunManifest['files'] = manifest ? [{ text: manifest }, ...files] : files;
  const withheld = sources.flatMap(({ name, text }) => {
    const safe = withholdSecrets(text);
    return safe === undefined ? [] : [{ name, text: safe }];
  });
  return { request, files: withheld.length === sources.length ? withheld : undefined };
}

export function environmentOf(installation: Installation, cluster: Cluster, signal?: AbortSignal) {
  const { fingerprintKey, allowedGroups } = installation;
  const { name, namespace } = cluster;
  return { cluster: name, namespace, fingerprintKey, allowedGroups, signal };
}

export function preview(
  installation: Installation,
  change: Change,
  { cluster, caller }: Target,
  signal?: AbortSignal,
): AsyncGenerator<StreamEvent> {
  const client = previewOnly(clientOf({ cluster, caller }));
  return plan(proposalOf(change), client, environmentOf(installation, cluster, signal));
}
