import express, { type ErrorRequestHandler, type Request, type Router } from 'express';
import type { Logger } from 'pino';
import { named } from '../log.ts';
import { escapeHtml, plainPage } from '../plainPage.ts';
import { HttpError, INTERNAL_ERROR, toProblem } from '../problem.ts';
import { cookieOf } from './cookies.ts';
import type { Grant, Issuer } from './issuer.ts';
import { randomId, SIGN_IN_MS, type Sessions } from './sessions.ts';

export const PATHS = {
  signIn: '/auth/sign-in',
  callback: '/auth/callback',
  signedOut: '/auth/signed-out',
};
const LONGEST_RETURN = 4096;

const queryOf = (request: Request) => new URLSearchParams(request.url.replace(/^[^?]*/, ''));

/** A whole URL on this site, so that no browser can read it as another host's. */
function returnUrl(wanted: string | null, publicUrl: string): string {
  const usable = wanted && wanted.length <= LONGEST_RETURN && URL.canParse(wanted, publicUrl);
  const { href, pathname } = new URL(usable ? wanted : '/', publicUrl);
  return href.startsWith(`${publicUrl}/`) && !/^\/auth\//i.test(pathname) ? href : `${publicUrl}/`;
}

function notice(title: string, text: string, action: string): string {
  const link = `<a class="button" href="${PATHS.signIn}">${action}</a>`;
  return plainPage(title, `<h1>${title}</h1><p>${escapeHtml(text)}</p>${link}`);
}

export function failurePage(log: Logger): ErrorRequestHandler {
  return (error: unknown, _request, response, _next) => {
    const { status, code, detail } = toProblem(error);
    if (code === INTERNAL_ERROR) log.error({ error }, 'sign-in failed');
    else log.warn({ code, detail }, 'sign-in failed');
    response.status(status).set('Cache-Control', 'no-store');
    response.send(notice('Fieldwork could not sign you in', detail, 'Try again'));
  };
}

interface Parts {
  publicUrl: string;
  issuer: Issuer;
  sessions: Sessions;
  isSignedIn: (request: Request) => Promise<boolean>;
  startSession: (grant: Grant, request: Request, response: express.Response) => Promise<void>;
}

/** The browser's way to the issuer and back. */
export function signInPages(parts: Parts): Router {
  const { publicUrl, issuer, sessions, isSignedIn, startSession } = parts;
  const browserCookie = cookieOf(publicUrl, 'sign_in');
  const router = express.Router();
  router.use('/auth', (_request, response, next) => {
    response.set('Cache-Control', 'no-store');
    next();
  });

  router.get(PATHS.signIn, named(PATHS.signIn), async (request, response) => {
    const { url, checks } = await issuer.begin();
    // Kept if there is one, so that several tabs can be signing in at once.
    const browser = browserCookie.read(request) ?? randomId();
    const returnTo = returnUrl(queryOf(request).get('returnTo'), publicUrl);
    await sessions.remember(browser, { ...checks, returnTo });
    browserCookie.write(response, browser, SIGN_IN_MS);
    response.redirect(url);
  });

  router.get(PATHS.callback, named(PATHS.callback), async (request, response) => {
    const query = queryOf(request);
    const browser = browserCookie.read(request);
    const pending = browser && (await sessions.recall(browser, query.get('state') ?? ''));
    if (!pending) {
      const detail =
        'This sign-in has expired, has been used already, or began in another browser.';
      throw new HttpError(400, 'unknown-sign-in', detail);
    }
    await startSession(await issuer.complete(query, pending), request, response);
    response.redirect(pending.returnTo);
  });

  router.get(PATHS.signedOut, named(PATHS.signedOut), async (request, response) => {
    if (await isSignedIn(request)) return response.redirect('/');
    const text =
      'Your Fieldwork session has ended. You may still be signed in with your identity provider.';
    response.send(notice('You are signed out', text, 'Sign in again'));
  });
  return router;
}
