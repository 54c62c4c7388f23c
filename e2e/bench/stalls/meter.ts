import assert from 'node:assert/strict';
import { TOKEN } from '../../support/server.ts';
import { MIB } from './inputs.ts';

const asOwner = (url: URL, init) =>
  fetch(url, { ...init, headers: { ...init.headers, authorization: `Bearer ${TOKEN}` } });

/** Gives a function that sends one request, adds its row, and returns the lines of its answer. */
export function meterOn(fieldwork, rows: string[][], send = asOwner) {
  return async (name: string, path: string, body?: object | string, status = 200) => {
    const text = typeof body === 'object' ? JSON.stringify(body) : body;
    const url = `/api/v1${path.startsWith('/') ? '' : '/clusters/sandbox/'}${path}`;
    await fieldwork.longestStall();
    const start = performance.now();
    const response = await send(new URL(url, fieldwork.url), {
      method: text === undefined ? 'GET' : 'POST',
      headers: { 'content-type': 'application/json' },
      body: text,
    });
    const answer = await response.text();
    const seconds = (performance.now() - start) / 1000;
    const longest = await fieldwork.longestStall();
    const lines = answer.trim().split('\n');
    const last = JSON.parse(lines.at(-1)!);
    // A quick failure must not be taken for a short stall. After 20 s of work the status has been
    // sent, and a refusal is the only line.
    const isAsExpected =
      (last.type === 'problem' ? last.status : response.status) === status && last.ok !== false;
    assert(isAsExpected, `${name}: ${answer.slice(0, 500)} … ${answer.slice(-500)}`);
    const size = `${(Math.max(text?.length ?? 0, answer.length) / MIB).toFixed(1)} MiB`;
    rows.push([name, size, `${seconds.toFixed(1)} s`, `${longest.toFixed(0)} ms`]);
    return lines.map((line) => JSON.parse(line));
  };
}
