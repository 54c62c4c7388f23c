import type { Example } from '@fieldwork/api';
import { History, type Log } from '@fieldwork/history';
import type { Cluster } from '@fieldwork/kube';
import type { Catalogue, RenderQueue } from '@fieldwork/sources';
import { RequestStore, type RequestServices } from '@fieldwork/teams';
import type { Settings } from './change.ts';
import { createRunner, type Runner } from './runner.ts';

/** What every call may use. Anything that another replica would need is in the store. */
export interface Services extends Settings, Partial<Catalogue>, Omit<RequestServices, 'runner'> {
  version: string;
  clusters: Cluster[];
  currentCluster: string;
  /** Present when the one cluster is the sandbox. */
  sandbox?: { examples: Example[] };
  /** Present on a server, where renders have limits. */
  renders?: RenderQueue;
  runner: Runner;
  log?: Log;
  /** Aborted when the process stops, which ends the streams that have no end of their own. */
  stopping?: AbortSignal;
  packsOnlyOwnRuns?: boolean;
  onUpgrade?: () => void;
}

/** To end, await `runner.finish()` and then `history.close()`. */
export function createServices<Given extends Omit<Services, 'history' | 'runner'>>(
  given: Given,
): Given & Services {
  const { db, keys, log, stopping, packsOnlyOwnRuns, onUpgrade } = given;
  const protectRequest = (id: string) => new RequestStore(db, keys.secretKey).protect(id);
  const history = new History(db, keys.secretKey, {
    log,
    protectRequest,
    stopping,
    packsOnlyOwnRuns,
    onUpgrade,
  });
  return { ...given, history, runner: createRunner({ ...given, history }, log) };
}
