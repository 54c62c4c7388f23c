import express, { type Express, type RequestHandler, type Router } from 'express';
import type { Authenticator } from './auth.ts';
import { requireLoopbackHost, requireSameOrigin, securityHeaders } from './guards.ts';
import { logRequests } from './log.ts';
import { API_ROOT } from './openapi.ts';
import { HttpError } from './problem.ts';
import { sendProblems } from './respond.ts';
import { routes } from './routes/index.ts';
import type { Services } from './services.ts';
import type { Web } from './web.ts';

const notFound: RequestHandler = () => {
  throw new HttpError(404, 'not-found', `No such route. ${API_ROOT}/openapi.json lists them.`);
};

const expressPath = (path: string) => path.replaceAll(/\{(\w+)\}/g, ':$1');

function apiRouter(services: Services, authenticator: Authenticator): Router {
  const router = express.Router();
  for (const route of routes) {
    router[route.method](expressPath(route.path), async (request, response) => {
      const caller = await authenticator.identify(request);
      response.set('Cache-Control', 'no-store');
      await route.serve(request, response, caller, services);
    });
  }
  for (const path of new Set(routes.map((route) => route.path))) {
    const methods = routes.filter((route) => route.path === path).map(({ method }) => method);
    const allowed = methods.join(', ').toUpperCase();
    router.all(expressPath(path), (_request, response) => {
      response.set('Allow', allowed);
      throw new HttpError(405, 'method-not-allowed', `This route takes ${allowed}.`);
    });
  }
  return router;
}

export function createApp(services: Services, authenticator: Authenticator, web: Web): Express {
  return express()
    .set('etag', false)
    .use(logRequests(services.log), securityHeaders(web), requireLoopbackHost)
    .get('/healthz', (_request, response) => void response.json({ status: 'ok' }))
    .use(API_ROOT, requireSameOrigin, apiRouter(services, authenticator))
    .use('/api', notFound)
    .use(authenticator.gate, web.handler, notFound)
    .use(sendProblems(services.log));
}
