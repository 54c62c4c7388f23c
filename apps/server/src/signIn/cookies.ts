import { parse } from 'cookie';
import type { Request, Response } from 'express';

export interface Cookie {
  read(request: Request): string | undefined;
  write(response: Response, value: string, maxAgeMs: number): void;
  clear(response: Response): void;
}

/** `__Host-` keeps sibling domains from setting it. On loopback, the port tells servers apart. */
export function cookieOf(publicUrl: string, purpose: string): Cookie {
  const { protocol, port } = new URL(publicUrl);
  const secure = protocol === 'https:';
  const name = secure ? `__Host-fieldwork_${purpose}` : `fieldwork_${purpose}_${port || 80}`;
  // Strict would withhold it on the way back from the issuer, and from a link in a chat.
  const options = { httpOnly: true, sameSite: 'lax', secure, path: '/' } as const;
  return {
    read: (request) => /^[\w-]{43}$/.exec(parse(request.get('cookie') ?? '')[name] ?? '')?.[0],
    write: (response, value, maxAge) => void response.cookie(name, value, { ...options, maxAge }),
    clear: (response) => void response.clearCookie(name, options),
  };
}
