import { userInfo } from 'node:os';
import type { RunInfo } from '@fieldwork/api';
import type { Cluster, Identity, KubeClient } from '@fieldwork/kube';

export interface Caller {
  user: string;
  source: RunInfo['source'];
  /** Present in team mode, and only there. */
  signedIn?: {
    /** As the issuer names them, without a prefix. */
    groups: string[];
    /** Who a cluster is to see. */
    identityOn(cluster: string): Identity;
  };
}

export interface Target {
  cluster: Cluster;
  caller: Caller;
}

/** The one way to reach a cluster: as the signed-in person or, alone, as the kubeconfig's user. */
export function clientOf({ cluster, caller }: Target): KubeClient {
  return cluster.client(caller.signedIn?.identityOn(cluster.name));
}

export function localUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user often has no name.
    return `uid ${process.getuid?.()}`;
  }
}
