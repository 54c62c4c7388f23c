import { canonicalJson, child, isObject, type Json, type JsonPath } from '@fieldwork/json';

/**
 * Follows a path from a server's message as far as the object has it. The server writes
 * `spec.ports[0]`, `data[a.b]` and `.spec.containers[name="web"]`, and escapes nothing, so the text
 * is matched against the keys that are there rather than parsed.
 */
export function findErrorPath(object: Json | undefined, field: string): JsonPath {
  return follow(object, field.startsWith('.') ? field : `.${field}`);
}

function follow(node: Json | undefined, text: string): JsonPath {
  const routes = steps(node, text).map(([step, length]) => ({
    path: [step, ...follow(child(node, step), text.slice(length))],
    length,
  }));
  return routes.sort((a, b) => b.length - a.length)[0]?.path ?? [];
}

/** Each child that the start of the text could name, and how much of the text that takes. */
function steps(node: Json | undefined, text: string): [string | number, number][] {
  if (isObject(node)) {
    return Object.keys(node).flatMap((key) =>
      [`.${key}`, `[${key}]`]
        .filter((form) => text.startsWith(form) && /^($|[.[])/.test(text.slice(form.length)))
        .map((form): [string, number] => [key, form.length]),
    );
  }
  const [whole, inside = ''] = /^\[((?:"(?:\\.|[^"\\])*"|[^\]"])*)\]/.exec(text) ?? [];
  if (!Array.isArray(node) || whole === undefined) return [];
  const keys = [...inside.matchAll(/(\w+)=("(?:\\.|[^"\\])*"|[^,]*)/g)];
  const index = /^\d+$/.test(inside)
    ? Number(inside)
    : node.findIndex((item) => {
        // The manifest may leave out a key that the server defaults.
        const stated = keys.filter(([, name = '']) => child(item, name) !== undefined);
        const matches = ([, name = '', value]: string[]) =>
          canonicalJson(child(item, name) ?? null) === value;
        return stated.length > 0 && stated.every(matches);
      });
  return index in node ? [[index, whole.length]] : [];
}
