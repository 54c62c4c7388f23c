import {
  requestOf,
  routes,
  type CallOptions,
  type Fieldwork,
  type Route,
  type RouteRequest,
} from '@fieldwork/api';
import type { Caller } from '@fieldwork/teams';
import type { ZodType } from 'zod';
import type { Call, Handlers } from './call.ts';
import { bundleHandlers } from './handlers/bundles.ts';
import { changeRequestHandlers } from './handlers/changeRequests.ts';
import { changeHandlers } from './handlers/changes.ts';
import { chartHandlers } from './handlers/charts.ts';
import { clusterHandlers } from './handlers/clusters.ts';
import { fightHandlers } from './handlers/fights.ts';
import { hotfixHandlers } from './handlers/hotfixes.ts';
import { objectHandlers } from './handlers/objects.ts';
import { runHandlers } from './handlers/runs.ts';
import { templateHandlers } from './handlers/templates.ts';
import { asProblemError, validate } from './problem.ts';
import type { Services } from './services.ts';

const handlers: Handlers = {
  ...bundleHandlers,
  ...changeHandlers,
  ...changeRequestHandlers,
  ...chartHandlers,
  ...clusterHandlers,
  ...fightHandlers,
  ...hotfixHandlers,
  ...objectHandlers,
  ...runHandlers,
  ...templateHandlers,
};

/** A request from outside, whose query and body may hold anything. */
type Unchecked = Pick<RouteRequest, 'params' | 'body'> & { query: unknown };

const schemas = new Map<() => ZodType, ZodType>();

function built(build: () => ZodType): ZodType {
  const schema = schemas.get(build) ?? build();
  schemas.set(build, schema);
  return schema;
}

function handle(id: keyof Fieldwork, { params, query, body }: Unchecked, call: Call): unknown {
  const route: Route = routes[id];
  const input = {
    ...(route.query && (validate(built(route.query), query, 'query') as object)),
    ...params,
    ...(route.body && { body: validate(built(route.body), body, 'body') }),
  };
  // The schemas that checked the input are the ones that the handler's type comes from.
  return (handlers[id] as (input: object, call: Call) => unknown)(input, call);
}

/** Answers a route that has one response. */
export async function callRoute(
  id: keyof Fieldwork,
  request: Unchecked,
  call: Call,
): Promise<unknown> {
  try {
    return await handle(id, request, call);
  } catch (error) {
    throw asProblemError(error) ?? error;
  }
}

/** Answers a route that streams. */
export async function* streamRoute(
  id: keyof Fieldwork,
  request: Unchecked,
  call: Call,
): AsyncGenerator {
  const reading = new AbortController();
  const stop = () => reading.abort();
  const signals = [call.signal, routes[id].method === 'get' ? call.services.stopping : undefined];
  // Unlike AbortSignal.any, this leaves nothing behind on the process's long-lived signal.
  for (const signal of signals) signal?.addEventListener('abort', stop, { signal: reading.signal });
  if (signals.some((signal) => signal?.aborted)) stop();
  try {
    yield* handle(id, request, { ...call, signal: reading.signal }) as AsyncIterable<unknown>;
  } catch (error) {
    throw asProblemError(error) ?? error;
  } finally {
    stop();
  }
}

/** The `Fieldwork` interface in this process. It checks its input as the server does. */
export function fieldworkFor(services: Services, caller: Caller): Fieldwork {
  const methodOf = (id: keyof Fieldwork) => {
    const answer = 'stream' in routes[id] ? streamRoute : callRoute;
    return (input?: object, { signal = new AbortController().signal }: CallOptions = {}) =>
      answer(id, requestOf(routes[id], input), { services, caller, signal });
  };
  const ids = Object.keys(handlers) as (keyof Fieldwork)[];
  return Object.fromEntries(ids.map((id) => [id, methodOf(id)])) as unknown as Fieldwork;
}
