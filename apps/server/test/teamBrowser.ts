import { Agent, fetch } from 'undici';

/** Keeps cookies and follows redirects, over plain HTTP requests. `ca` lists what it trusts. */
export function createBrowser(ca = []) {
  const dispatcher = new Agent({ connect: { ca } });
  // Like a real one, it does not tell ports apart.
  const cookies = new Map();

  /** One request. */
  async function send(url, init = {}) {
    const cookie = [...cookies].map(([name, value]) => `${name}=${value}`).join('; ');
    const headers = { cookie, ...init.headers };
    const response = await fetch(url, { ...init, headers, dispatcher, redirect: 'manual' });
    for (const line of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line);
      if (value) cookies.set(name, value);
      else cookies.delete(name);
    }
    return response;
  }

  /** Follows redirects, but only on loopback, and not to a URL that holds `stopAt`. */
  async function visit(url, { stopAt, ...init } = {}) {
    const response = await send(url, init);
    const location = response.headers.get('location');
    if (!location) return { url, response, text: await response.text() };
    await response.body?.cancel();
    const next = new URL(location, url);
    const stops = next.hostname !== '127.0.0.1' || (stopAt && next.pathname.includes(stopAt));
    return stops ? { url: next.href, response } : visit(next.href, { stopAt });
  }

  /** Opens `url`, which leads to the issuer's page, and presses the account's button there. */
  async function signIn(url, account, { stopAt } = {}) {
    const page = await visit(url);
    if (!page.text?.includes('Choose an account')) throw new Error(`No sign-in: ${page.text}`);
    return visit(page.url, { method: 'POST', body: new URLSearchParams({ account }), stopAt });
  }

  return { cookies, send, visit, signIn };
}
