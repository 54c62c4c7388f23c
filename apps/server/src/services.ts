import type { Example } from '@fieldwork/api';
import type { Cluster } from '@fieldwork/kube';
import type { History, Installation, Runner } from '@fieldwork/runs';
import type { Logger } from 'pino';

/** What every request may use. Anything that another replica would need is in the store. */
export interface Services {
  version: string;
  clusters: Cluster[];
  currentCluster: string;
  /** Present when the one cluster is the sandbox. */
  sandbox?: { examples: Example[] };
  installation: Installation;
  runner: Runner;
  history: History;
  log: Logger;
  stopping: AbortSignal;
}
