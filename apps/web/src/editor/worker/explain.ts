import { stringifyJson } from '@fieldwork/json';
import type { SchemaNode } from '@fieldwork/manifest/schema';
import type { Cursor, FieldHelp } from '../types.ts';
import type { Catalog } from './catalog.ts';
import { placeOf, schemaAt } from './place.ts';

export function typeName(node: SchemaNode): string {
  const { type, items, values } = node;
  if (type === 'array') return items ? `list of ${items.type}` : 'list';
  return type === 'object' && values ? `map of ${values.type}` : type;
}

/** The schema's word on the key under the cursor. */
export async function explain(cursor: Cursor, catalog: Catalog): Promise<FieldHelp | undefined> {
  const place = placeOf(cursor);
  const key = place?.key;
  if (!key || cursor.column < place.start || cursor.column > key.end) return undefined;
  const parent = await schemaAt(place, catalog);
  const field = parent?.fieldNames.includes(key.name) ? parent.at(key.name) : undefined;
  if (!parent || !field) return undefined;

  const { defaultValue, listKeys, choices, description } = field;
  const facts = [
    typeName(field),
    parent.required.includes(key.name) && 'required',
    defaultValue !== undefined && `default ${stringifyJson(defaultValue)}`,
    Array.isArray(listKeys) && `merged by ${listKeys.join(' and ')}`,
    field.type === 'array' && !listKeys && 'owned and replaced as a whole',
  ];
  const paragraphs = description.split(/\n\s*\n/).filter(Boolean);
  if (choices.length > 0 && !description.includes('Possible enum values')) {
    paragraphs.push(`One of ${choices.map((choice) => stringifyJson(choice)).join(', ')}.`);
  }
  const summary = facts.filter(Boolean).join(', ');
  return { name: key.name, summary, paragraphs, start: place.start, end: key.end };
}
