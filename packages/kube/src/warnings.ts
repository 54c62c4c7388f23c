// RFC 7234: code, agent, "text" and an optional "date". A proxy may join several with commas.
const WARNING = /[\s,]*(\d{3}) [^\s"]+ "((?:[^"\\]|\\[^])*)"(?: "[^"]*")?\s*(?:,|$)/gy;

/** The texts of Kubernetes' warnings (code 299), each once. Other codes come from caches. */
export function parseWarnings(headers: readonly string[]): string[] {
  const texts = headers
    // Node reads header bytes as Latin-1, and the server writes UTF-8.
    .flatMap((header) => [...Buffer.from(header, 'latin1').toString().matchAll(WARNING)])
    .filter(([, code]) => code === '299')
    .map(([, , text = '']) => text.replace(/\\([^])/g, '$1'));
  return [...new Set(texts)].filter(Boolean);
}
