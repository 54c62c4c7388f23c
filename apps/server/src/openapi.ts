import { API_ROOT, parameterNamesOf, problemSchema, routes, type Route } from '@fieldwork/api';
import { z } from 'zod';
import { PATHS } from './signIn/pages.ts';

function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output') {
  const { $schema: _, ...converted } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return converted;
}

/** Responses may gain properties in any release, which zod's input form leaves room for. */
const content = (type: string, schema: z.ZodType) => ({
  [type]: { schema: jsonSchemaOf(schema, 'input') },
});

function parametersOf({ path, query }: Route) {
  const inPath = parameterNamesOf(path).map((name) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
  const { properties = {}, required = [] } = query ? jsonSchemaOf(query(), 'input') : {};
  const inQuery = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: 'query',
    required: required.includes(name),
    schema,
  }));
  return [...inPath, ...inQuery];
}

function operationOf(operationId: string, route: Route) {
  return {
    operationId,
    summary: route.summary,
    parameters: parametersOf(route),
    requestBody: route.body && {
      required: true,
      content: content('application/json', route.body()),
    },
    responses: {
      [route.status ?? 200]: {
        description: route.stream ? 'One of these on each line, sent as it is known.' : 'Success.',
        content: content(
          route.stream ? 'application/x-ndjson' : 'application/json',
          route.response(),
        ),
      },
      default: { $ref: '#/components/responses/Problem' },
    },
  };
}

function open(
  operationId: string,
  summary: string,
  answers: Record<number, string>,
  method = 'get',
) {
  const responses = Object.fromEntries(
    Object.entries(answers).map(([status, description]) => [status, { description }]),
  );
  return { [method]: { operationId, summary, security: [], responses } };
}

/** Outside the API, and open to anyone. */
const OPEN_PATHS = {
  '/healthz': open('getHealth', 'Whether the server is up.', { 200: 'It is.' }),
  '/readyz': open('getReadiness', 'Whether it can take requests.', {
    200: 'It can.',
    503: 'It is shutting down, or its database does not answer.',
  }),
  '/metrics': open('getMetrics', 'Metrics.', { 200: "In Prometheus's text format." }),
  [PATHS.signIn]: open('signIn', "Starts a browser's sign-in, in team mode.", {
    302: 'To the issuer, and then to the path in `returnTo`.',
  }),
  [PATHS.callback]: open('completeSignIn', 'Where the issuer sends the browser back to.', {
    302: 'Into Fieldwork, with a session cookie.',
    400: 'The sign-in is unknown or has expired.',
  }),
  [PATHS.deviceCode]: open(
    'beginCommandSignIn',
    'Starts `fieldwork login`, by RFC 8628.',
    {
      200: 'A `device_code` to poll with, and a `user_code` to type at the `verification_uri`.',
    },
    'post',
  ),
  [PATHS.command]: {
    ...open('openCommandSignIn', 'Where a person signs the command in.', {
      302: 'To the issuer, and then to a page that asks for the code.',
    }),
    ...open(
      'confirmCommandSignIn',
      "Takes that page's form.",
      {
        200: 'The command is signed in.',
        400: 'The code or the form is unknown or has expired.',
      },
      'post',
    ),
  },
  [PATHS.deviceToken]: open(
    'finishCommandSignIn',
    'Takes a form with `grant_type` and `device_code`.',
    {
      200: "Once only: the `access_token`, a bearer token for the command's session.",
      400: 'The `error` is `authorization_pending` or `expired_token`.',
    },
    'post',
  ),
  [PATHS.signedOut]: open('getSignedOut', 'The page that follows signing out.', {
    200: 'The page.',
    302: 'Into Fieldwork, for someone who is signed in.',
  }),
};

export function describeApi(version: string): Record<string, unknown> {
  const paths: Record<string, object> = { ...OPEN_PATHS };
  for (const [id, route] of Object.entries<Route>(routes)) {
    const path = API_ROOT + route.path;
    paths[path] = { ...paths[path], [route.method]: operationOf(id, route) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Fieldwork', version, license: { name: 'Apache-2.0' } },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      responses: {
        Problem: {
          description: 'A refusal or failure.',
          content: content('application/problem+json', problemSchema),
        },
      },
    },
  };
}
