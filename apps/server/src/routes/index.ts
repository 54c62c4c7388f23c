import { z } from 'zod';
import { describeApi } from '../openapi.ts';
import { jsonRoute, type Route } from '../route.ts';
import { bundleRoutes } from './bundles.ts';
import { changeRequestRoutes } from './changeRequests.ts';
import { changeRoutes } from './changes.ts';
import { clusterRoutes } from './clusters.ts';
import { objectRoutes } from './objects.ts';
import { runRoutes } from './runs.ts';
import { templateRoutes } from './templates.ts';

/** Every route of the API. The router and the OpenAPI description are both made from it. */
export const routes: Route[] = [
  ...clusterRoutes,
  ...changeRoutes,
  ...changeRequestRoutes,
  ...bundleRoutes,
  ...objectRoutes,
  ...runRoutes,
  ...templateRoutes,
  jsonRoute({
    id: 'getOpenApi',
    method: 'get',
    path: '/openapi.json',
    summary: 'This description.',
    response: z.looseObject({}),
    handle: ({ services }) => describeApi(routes, services.version),
  }),
];
