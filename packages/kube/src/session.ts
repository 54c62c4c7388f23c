import type { Caller, Connection } from './connection.ts';
import type { Reply, Request } from './exchange.ts';
import { bearer, impersonationHeaders } from './identity.ts';
import { Outage } from './outage.ts';
import { Lane } from './scheduler.ts';
import type { Identity } from './types.ts';

/** One client's way to its cluster. A context that cannot be used fails when it is first tried. */
export class Session {
  readonly connect: () => Connection;
  readonly #caller: Caller = { lane: new Lane(), outage: new Outage() };

  constructor(connect: () => Connection, identity?: Identity) {
    this.connect = connect;
    if (identity?.type === 'token') {
      const { current } = identity;
      const first = bearer(identity.token);
      this.#caller.credential = async () => ({
        authorization: current ? bearer(await current()) : first,
        expiresAt: Infinity,
      });
    } else if (identity) {
      const { user, groups } = identity;
      this.#caller.impersonation = impersonationHeaders({ user, groups });
    }
  }

  send(request: Request): Promise<Reply> {
    return this.connect().send(this.#caller, request);
  }

  /** For a request that other clients wait on too: it does not queue behind this client's own. */
  sendShared(request: Request): Promise<Reply> {
    return this.connect().send({ ...this.#caller, lane: new Lane(), outage: undefined }, request);
  }
}
