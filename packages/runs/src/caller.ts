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
  /** For a change request. Otherwise the change names one of the caller's own teams. */
  mandate?: Mandate;
}

/** Lets someone preview or run a change request under its requester's team. */
export interface Mandate {
  team: string;
  /** Present once it is approved. */
  approval?: { request: NonNullable<RunInfo['changeRequest']>; teams: string[] };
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

/** A cluster on this machine, or a tunnel to one, gets another port now and then. */
export function isOn({ cluster: was }: RunInfo, cluster: Cluster): boolean {
  const place = (server: string) =>
    server.replace(/(?<=\/\/(127\.0\.0\.1|localhost|\[::1\])):\d+/, '');
  return was.name === cluster.name && place(was.server) === place(cluster.server);
}
