import { isInteger, parse, stringify } from 'lossless-json';
import { isObject, type Json } from './value.ts';

// 2^53 has 16 digits, so the much faster native parser is exact for text without 16 digits in a
// row.
const MAY_HOLD_BIG_INTEGER = /\d{16}/;

export function parseNumber(text: string): number | bigint {
  const value = Number(text);
  return isInteger(text) && !Number.isSafeInteger(value) ? BigInt(text) : value;
}

function hasUnsafeNumber(value: Json): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === 'object' && value !== null && Object.values(value).some(hasUnsafeNumber);
}

/** Throws a SyntaxError, which may quote the text: do not show or log it. */
export function parseJson(text: string): Json {
  const value = JSON.parse(text) as Json;
  // Sixteen digits in a row are usually inside a string, such as an image digest, so check the
  // values.
  if (!MAY_HOLD_BIG_INTEGER.test(text) || !hasUnsafeNumber(value)) return value;
  return parse(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue }) as Json;
}

/** Writes any JSON-like data, bigints as plain integers. Undefined properties are left out. */
export function stringifyJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, null, indent);
  } catch {
    // The native writer is much faster, and throws when it meets a bigint.
    return stringify(value, null, indent) ?? 'null';
  }
}

/** The same text for equal values, whatever the order of their keys. */
export function canonicalJson(value: Json): string {
  if (typeof value === 'string') return quoted(value);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;
  if (!isObject(value)) return typeof value === 'bigint' ? String(value) : JSON.stringify(value);
  let members = '';
  for (const key of Object.keys(value).sort())
    members += `${members && ','}${quoted(key)}:${canonicalJson(value[key] as Json)}`;
  return `{${members}}`;
}

const NEEDS_NO_ESCAPE = /^[ !#-[\]-~]*$/;

/** As `JSON.stringify`, each call of which costs more than a short string does. */
const quoted = (text: string) => (NEEDS_NO_ESCAPE.test(text) ? `"${text}"` : JSON.stringify(text));

/** Such text is its own UTF-8, which spares converting it a character at a time. */
const isAscii = (text: string) => !/[\u0080-\uFFFF]/.test(text);

export function encodeBase64(text: string): string {
  if (isAscii(text)) return btoa(text);
  const bytes = new TextEncoder().encode(text);
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}

/** Returns an empty string for text that is not base64. */
export function decodeBase64(text: string): string {
  try {
    const binary = atob(text);
    if (isAscii(binary)) return binary;
    const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
    return new TextDecoder().decode(bytes);
  } catch {
    return '';
  }
}
