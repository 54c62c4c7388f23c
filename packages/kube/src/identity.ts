import type { OutgoingHttpHeaders } from 'node:http';
import { badRequest } from './encode.ts';

// HTTP trims header values: "admin " would arrive as "admin", and " " as no impersonation at all.
const ALTERED_IN_A_HEADER = /^$|^ | $|[\p{Cc}\p{Surrogate}]/u;

export interface Impersonation {
  user: string;
  groups: string[];
  uid?: string;
  extra?: [key: string, values: string[]][];
}

function headerValue(name: string): string {
  if (ALTERED_IN_A_HEADER.test(name)) {
    throw badRequest(
      `Cannot act as ${JSON.stringify(name)}: a user or group name may not be empty, start or end with a space, or hold a control character.`,
    );
  }
  // Node writes headers as Latin-1, provided that the body is a Buffer.
  return Buffer.from(name).toString('latin1');
}

/** Lists become repeated headers: the server does not split a joined one. */
export function impersonationHeaders(as: Impersonation): OutgoingHttpHeaders {
  const headers: OutgoingHttpHeaders = { 'impersonate-user': headerValue(as.user) };
  if (as.groups.length > 0) headers['impersonate-group'] = as.groups.map(headerValue);
  if (as.uid) headers['impersonate-uid'] = headerValue(as.uid);
  for (const [key, values] of as.extra ?? []) {
    headers[`impersonate-extra-${encodeURIComponent(key)}`] = values.map(headerValue);
  }
  return headers;
}

export function bearer(token: string): string {
  const trimmed = token.trim();
  if (!/^[!-~]+$/.test(trimmed)) {
    throw badRequest('The token is empty, or holds a space or a character that is not ASCII.');
  }
  return `Bearer ${trimmed}`;
}
