import type { Json, JsonObject } from '@fieldwork/json';
import { isKubernetesObject, isStatus, readLongBody } from './response.ts';
import { badRequest, collectionPath, encodeBody, objectPath, query } from './encode.ts';
import type { ApiRequest } from './transport.ts';
import type { Session } from './connection.ts';
import type { ApplyOptions, CallOptions, WriteResult, Writer } from './types.ts';

export function createWriter(session: Session, mode: 'dryRun' | 'write'): Writer {
  const dryRun = mode === 'dryRun' ? 'All' : undefined;
  const parameters = ({ fieldManager }: ApplyOptions, force?: boolean) =>
    query({ dryRun, fieldManager, fieldValidation: 'Strict', force });

  async function send(
    method: ApiRequest['method'],
    path: string,
    type: string,
    body: Json,
    { signal }: CallOptions,
  ): Promise<WriteResult> {
    const response = await session.send({
      method,
      path,
      headers: { 'content-type': `application/${type}` },
      body: encodeBody(body),
      writes: !dryRun,
      signal,
    });
    const object = await readLongBody(
      response,
      method === 'DELETE' ? isDeletion : isKubernetesObject,
    );
    return { object, created: response.status === 201, warnings: response.warnings };
  }

  return {
    async apply(target, body, options) {
      const path = objectPath(target, options.subresource) + parameters(options, options.force);
      return send('PATCH', path, 'apply-patch+yaml', body, options);
    },
    async create(collection, body, options) {
      if (options.subresource !== undefined) throw badRequest('A subresource cannot be created.');
      return send('POST', collectionPath(collection) + parameters(options), 'json', body, options);
    },
    async patch(target, patch, options) {
      const path = objectPath(target, options.subresource) + parameters(options);
      const body = patch.type === 'json' ? patch.operations : patch.body;
      return send('PATCH', path, `${patch.type}-patch+json`, body, options);
    },
    async delete(target, options) {
      const { uid, resourceVersion, propagation } = options;
      const body = {
        apiVersion: 'v1',
        kind: 'DeleteOptions',
        preconditions: {
          ...(uid !== undefined && { uid }),
          ...(resourceVersion && { resourceVersion }),
        },
        propagationPolicy: propagation,
        // The server ignores the query when there is a body, but a gateway may drop the body.
        ...(dryRun && { dryRun: [dryRun] }),
      };
      return send('DELETE', objectPath(target) + query({ dryRun }), 'json', body, options);
    },
  };
}

/** A delete is answered with a Status if the object is gone, or with the object if it is terminating. */
function isDeletion(body: JsonObject): boolean {
  return isStatus(body) ? body.status === 'Success' : isKubernetesObject(body);
}
