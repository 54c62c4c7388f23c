import type { BundleDetail, BundleRef } from '@fieldwork/api';
import { describeBundle } from '@fieldwork/engine';
import { previewOnly } from '@fieldwork/kube';
import { clientOf, type Target } from './caller.ts';
import { environmentOf, isOn } from './change.ts';
import type { History } from './history.ts';
import type { Installation } from './installation.ts';

/** A bundle's members from the cluster, and their drift from the manifest that history has. */
export async function inspectBundle(
  { installation, history }: { installation: Installation; history: History },
  target: Target,
  ref: BundleRef,
  signal?: AbortSignal,
): Promise<BundleDetail | undefined> {
  const found = await history.lastApplyOf(target.cluster.name, ref);
  const last = found && isOn(found.run, target.cluster) ? found : undefined;
  const environment = environmentOf(installation, history, target, signal);
  const bundle = await describeBundle(
    previewOnly(clientOf(target)),
    environment,
    ref,
    last?.request,
  );
  if (!bundle || !last) return bundle;
  const { id, user, startedAt } = last.run;
  return { ...bundle, lastApplied: { run: id, user, startedAt } };
}
