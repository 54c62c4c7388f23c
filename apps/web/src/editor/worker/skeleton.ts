import { numberAt, type Json, type JsonObject } from '@fieldwork/json';
import { printYaml } from '@fieldwork/manifest';
import type { KindSchema, SchemaNode } from '@fieldwork/manifest/schema';
import { STARTERS } from './starters.ts';

export interface NewObject {
  apiVersion: string;
  kind: string;
  name: string;
}

const MAX_DEPTH = 8;

/** For a common kind, an object that applies as it is. For any other, its required fields. */
export function skeleton({ apiVersion, kind, name }: NewObject, schema?: KindSchema): string {
  const head = { apiVersion, kind, metadata: { name } };
  const starter = STARTERS.get(`${apiVersion} ${kind}`);
  if (starter || !schema) return printYaml({ ...head, ...starter?.(name) });
  // Few schemas call `spec` required, yet few objects are of use without one.
  const names = [...schema.required, ...schema.fieldNames.filter((field) => field === 'spec')];
  const body = names.filter((field) => !Object.hasOwn(head, field) && field !== 'status');
  return printYaml({ ...head, ...fill(schema, body, 0) });
}

function fill(node: SchemaNode, names: string[], depth: number): JsonObject {
  return Object.fromEntries(names.map((name) => [name, blank(node.at(name), depth + 1)]));
}

function blank(node: SchemaNode | undefined, depth: number): Json {
  if (!node || depth > MAX_DEPTH) return {};
  const suggested = node.defaultValue ?? node.choices[0];
  if (suggested !== undefined && typeof suggested !== 'object') return suggested;
  switch (node.type) {
    case 'object':
    case 'any':
      return fill(node, node.required, depth);
    case 'array':
      return [blank(node.items, depth + 1)];
    case 'integer':
    case 'number':
      return (numberAt(node.raw, 'minimum') ?? 0) + Number(node.raw['exclusiveMinimum'] === true);
    case 'boolean':
      return false;
    default:
      return '';
  }
}
