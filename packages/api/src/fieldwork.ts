import type { z } from 'zod';
import type { Route, routes } from './routes.ts';

export const API_ROOT = '/api/v1';

export type Routes = typeof routes;
export type RouteId = keyof Routes;

type PathParameters<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Record<Name, string> & PathParameters<Rest>
  : unknown;

/** A caller gives a query's numbers and booleans as such, and may leave out what has a default. */
type QueryInput<Schema> = {
  [Key in keyof z.input<Schema>]: z.output<Schema>[Key & keyof z.output<Schema>];
};

/** The path's parameters, the query's fields and `body`, as a caller gives them. */
export type InputOf<Id extends RouteId> = PathParameters<Routes[Id]['path']> &
  (Routes[Id] extends { query: () => infer Schema } ? QueryInput<Schema> : unknown) &
  (Routes[Id] extends { body: () => infer Schema } ? { body: z.input<Schema> } : unknown);

/** The same, once it has been checked and its defaults filled in. */
export type CheckedInputOf<Id extends RouteId> = PathParameters<Routes[Id]['path']> &
  (Routes[Id] extends { query: () => infer Schema } ? z.output<Schema> : unknown) &
  (Routes[Id] extends { body: () => infer Schema } ? { body: z.output<Schema> } : unknown);

export type ResultOf<Id extends RouteId> = Routes[Id] extends { stream: string }
  ? AsyncIterable<z.output<ReturnType<Routes[Id]['response']>>>
  : Promise<z.output<ReturnType<Routes[Id]['response']>>>;

export interface CallOptions {
  signal?: AbortSignal;
}

/** Every route as a method. Each throws a `ProblemError`, a stream while it is being read. */
export type HttpApi = {
  [Id in RouteId]: object extends InputOf<Id>
    ? (input?: InputOf<Id>, options?: CallOptions) => ResultOf<Id>
    : (input: InputOf<Id>, options?: CallOptions) => ResultOf<Id>;
};

/** All that the page, the command and the library ask for, the same in process and over HTTP. */
export type Fieldwork = Omit<HttpApi, 'signOut' | 'getOpenApi'>;

/** A call in the form in which HTTP carries it. */
export interface RouteRequest {
  params: Record<string, string>;
  query: Record<string, string>;
  body?: unknown;
}

export const parameterNamesOf = (path: string): string[] => path.match(/(?<=\{)\w+/g) ?? [];

export function requestOf({ path }: Pick<Route, 'path'>, input: object = {}): RouteRequest {
  const request: RouteRequest = { params: {}, query: {} };
  const names = parameterNamesOf(path);
  for (const [key, value] of Object.entries(input)) {
    if (key === 'body') request.body = value;
    else if (value !== undefined)
      request[names.includes(key) ? 'params' : 'query'][key] = String(value);
  }
  return request;
}
