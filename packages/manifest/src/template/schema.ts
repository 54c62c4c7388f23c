/** Reads a template's JSON Schema. A keyword that would not be enforced is refused. */
import { child, isObject, listAt, objectAt, stringAt } from '@fieldwork/json';
import type { Json, JsonObject, JsonPath } from '@fieldwork/json';
import { RE2JS } from 're2js';
import { TYPES } from '../schema/rules.ts';
import { problemsWith, suggestion } from './parameters.ts';
import { PARAMETER_NAME } from './syntax.ts';
import type { Complain, Parameter } from './types.ts';

/** Checks the value of one keyword. */
type Keyword = (value: Json, path: JsonPath, complain: Complain) => void;

const expecting =
  (noun: string, accepts: (value: Json) => boolean): Keyword =>
  (value, path, complain) => {
    if (!accepts(value)) complain(path, `${path.at(-1)} must be ${noun}.`);
  };

const ofType = (type: keyof typeof TYPES) => expecting(TYPES[type].noun, TYPES[type].accepts);
const exactly = (only: string | boolean) => expecting(`${only}`, (v) => v === only);
const listOf = (type: keyof typeof TYPES) =>
  expecting(
    `a list with ${TYPES[type].noun} in each item, and at least one item`,
    (value) => Array.isArray(value) && value.length > 0 && value.every(TYPES[type].accepts),
  );
const [anything, text, flag] = [ofType('any'), ofType('string'), ofType('boolean')];
const bound = expecting('a number', (value) => typeof value === 'number');
const count = expecting('a whole number, 0 or more', (n) => Number.isInteger(n) && Number(n) >= 0);

const mapOf =
  (keywords: Record<string, Keyword>): Keyword =>
  (value, path, complain) => {
    if (!isObject(value)) return complain(path, `${path.at(-1)} must be a map.`);
    const known = Object.keys(keywords);
    for (const [key, member] of Object.entries(value)) {
      const hint = () => suggestion(key, known) || ` Use ${known.join(', ')}.`;
      if (known.includes(key)) keywords[key]?.(member, [...path, key], complain);
      else complain([...path, key], `"${key}" is not supported here.${hint()}`);
    }
  };

const pattern: Keyword = (value, path, complain) => {
  if (typeof value !== 'string') return text(value, path, complain);
  try {
    RE2JS.compile(value);
  } catch (error) {
    complain(path, `pattern must be in RE2's syntax, as in a CRD: ${(error as Error).message}.`);
  }
};

const TEXT_RULES = {
  type: exactly('string'),
  enum: listOf('string'),
  minLength: count,
  maxLength: count,
  pattern,
  examples: listOf('string'),
  'x-expected': text,
};
const COMMON = {
  type: anything,
  title: text,
  description: text,
  default: anything,
  'x-group': text,
};
const numeric = (type: 'integer' | 'number') =>
  mapOf({ ...COMMON, enum: listOf(type), examples: listOf(type), minimum: bound, maximum: bound });

const BY_TYPE: Record<Parameter['type'], Keyword> = {
  string: mapOf({
    ...COMMON,
    ...TEXT_RULES,
    writeOnly: flag,
    format: exactly('password'),
    'x-multiline': flag,
  }),
  integer: numeric('integer'),
  number: numeric('number'),
  boolean: mapOf(COMMON),
  array: mapOf({
    ...COMMON,
    items: mapOf(TEXT_RULES),
    minItems: count,
    maxItems: count,
    uniqueItems: flag,
  }),
  object: mapOf({
    ...COMMON,
    additionalProperties: mapOf(TEXT_RULES),
    propertyNames: mapOf(TEXT_RULES),
    minProperties: count,
    maxProperties: count,
    writeOnly: flag,
  }),
};

export const checkHeader = mapOf({
  title: text,
  description: text,
  parameters: mapOf({
    $schema: text,
    type: exactly('object'),
    properties: ofType('object'),
    required: ofType('array'),
    additionalProperties: exactly(false),
  }),
});

const isType = (type: string): type is Parameter['type'] => Object.hasOwn(BY_TYPE, type);

function readParameter(name: string, schema: Json, required: boolean, complain: Complain) {
  const type = stringAt(schema, 'type') ?? '';
  if (!PARAMETER_NAME.test(name)) {
    return complain([], 'a name starts with a letter, and has only letters, digits and _.');
  }
  if (!isObject(schema) || !isType(type)) {
    return complain(['type'], `type must be one of ${Object.keys(BY_TYPE).join(', ')}.`);
  }
  BY_TYPE[type](schema, [], complain);
  const parameter: Parameter = {
    name,
    title: stringAt(schema, 'title') || name,
    description: stringAt(schema, 'description'),
    type,
    required,
    secret: schema.writeOnly === true || schema.format === 'password',
    default: schema.default,
    schema,
  };
  for (const keyword of parameter.secret ? ['default', 'enum'] : []) {
    if ((schema[keyword] ?? child(schema.additionalProperties, keyword)) === undefined) continue;
    complain([keyword], `a secret has no ${keyword}, since everyone can read a template.`);
  }
  for (const [least, most] of Object.entries(RANGES)) {
    if (Number(schema[least]) > Number(schema[most]))
      complain([least], `${least} is above ${most}.`);
  }
  if (schema.default !== undefined) {
    const defaulted = { ...parameter, title: 'the default' };
    for (const { message } of problemsWith(schema.default, defaulted))
      complain(['default'], message);
  }
  return parameter;
}

const RANGES = {
  minimum: 'maximum',
  minLength: 'maxLength',
  minItems: 'maxItems',
  minProperties: 'maxProperties',
};

/** Paths in complaints start at the schema. */
export function readParameters(schema: JsonObject, complain: Complain): Parameter[] {
  const properties = objectAt(schema, 'properties') ?? {};
  const names = Object.keys(properties);
  const required = listAt(schema, 'required');
  for (const [index, name] of required.entries()) {
    if (typeof name !== 'string') complain(['required', index], 'A name must be text.');
    else if (!names.includes(name)) {
      const message = `"${name}" is required, but is not among the properties.`;
      complain(['required', index], message + suggestion(name, names));
    }
  }
  return Object.entries(properties).flatMap(
    ([name, rules]) =>
      readParameter(name, rules, required.includes(name), (path, message) =>
        complain(['properties', name, ...path], `Parameter "${name}": ${message}`),
      ) ?? [],
  );
}
