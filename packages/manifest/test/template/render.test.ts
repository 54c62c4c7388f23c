import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderTemplate } from '../../src/template/index.ts';
import { fileOf, readBack, SECRET, templateOf, THING } from './support.ts';

const TYPES = { s: 'string', t: 'string', i: 'integer', b: 'boolean', l: 'array', m: 'object' };

/** A template of one object with this `spec`, declaring the parameters that it mentions. */
function withSpec(spec) {
  const mentioned = Object.entries(TYPES).filter(([name]) =>
    new RegExp(`(?:(?<!\\$)(?:\\$\\$)*\\$\\{|[^$]\\$(?:if|unless|each): )${name}\\b`).test(spec),
  );
  const properties = Object.fromEntries(mentioned.map(([name, type]) => [name, { type }]));
  return templateOf(fileOf(properties, `${THING}spec: ${spec}`));
}

test.each([
  ['["${s}", "${i}", "${b}"]', { s: '1', i: 1, b: false }, ['1', 1, false]],
  ['["${l}", "${m}"]', { l: ['a'], m: { a: 'b' } }, [['a'], { a: 'b' }]],
  ['["${i}Gi", "${s}-${b}", "${i|text}"]', { s: 'a', i: 0, b: true }, ['0Gi', 'a-true', '0']],
  ['{"${s}/x": 1, "${i}": 2}', { s: 'a', i: 7 }, { 'a/x': 1, 7: 2 }],
  ['{a: "${s}", b: "x-${s}", "${s}": 1, c: [1, "${s}"]}', {}, { c: [1] }],
  ['{a: {b: "${s}"}}', {}, { a: {} }],
  ['{a: "${s}"}', { s: '' }, { a: '' }],
  ['{a: {$if: b, c: 1}, d: {$unless: b, $value: 2}}', { b: true }, { a: { c: 1 } }],
  ['{a: {$if: b, c: 1}, d: {$unless: b, $value: 2}}', { b: false }, { d: 2 }],
  ['[{$if: s}, {$if: l}, {$if: m}, {$if: i, $value: 1}]', { s: '', l: [], m: {}, i: 0 }, [1]],
  ['[a, {$each: l, $value: "-${each.value}"}, z]', { l: ['x', 'v'] }, ['a', '-x', '-v', 'z']],
  ['[{$each: m, k: "${each.key}", v: "${each.value}"}]', { m: { a: '1' } }, [{ k: 'a', v: '1' }]],
  ['[{$each: l, a: 1}]', {}, []],
  [
    '["$${s}", "$$${s}", "$$$${s}", "$$ $(A) $s"]',
    { s: 'v' },
    ['${s}', '$v', '$${s}', '$$ $(A) $s'],
  ],
  ['{$$if: 1, $ref: 2, "$${x:-0}": 3}', {}, { $if: 1, $ref: 2, '${x:-0}': 3 }],
  [
    '["${s}", "<${s}>", "${t}"]',
    { s: '${t} $${t} $&', t: 'v' },
    ['${t} $${t} $&', '<${t} $${t} $&>', 'v'],
  ],
  ['["${m}", {"${s}": a}]', { m: { $if: 'a' }, s: '$value' }, [{ $if: 'a' }, { $value: 'a' }]],
])('%s with %j', (spec, values, expected) => {
  expect(readBack(withSpec(spec), values)[0].spec).toEqual(expected);
});

test('a whole object is left out or repeated', () => {
  const repeated = '$each: l\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: ${each.value}';
  const properties = { b: { type: 'boolean' }, l: { type: 'array' } };
  const template = templateOf(fileOf(properties, `$if: b\n${THING}---\n${repeated}`));
  const names = (values) => readBack(template, values).map(({ metadata }) => metadata.name);
  expect(names({})).toEqual([]);
  expect(names({ b: true, l: ['a', 'b'] })).toEqual(['thing', 'a', 'b']);
});

test('a default applies only when the parameter is absent, whatever its name', () => {
  const properties = { constructor: { type: 'integer', default: 2 } };
  const template = templateOf(fileOf(properties, `${THING}spec: \${constructor}`));
  expect(readBack(template, {})[0].spec).toBe(2);
  expect(readBack(template, { constructor: 0 })[0].spec).toBe(0);
});

test("a parameter cannot overwrite one of the template's own keys", () => {
  for (const spec of ['{team: a, "${s}": b}', '{"${s}": b, team: a}']) {
    expect(renderTemplate(withSpec(spec), { s: 'team' })).toEqual({
      problems: [{ parameter: 's', message: 's makes a key that the template already has.' }],
    });
  }
});

const AWKWARD = [
  ...'--- ... NO on ~ null 0644 0x1F 1e3 12:30 2024-01-01 __proto__ constructor << $if $value'.split(
    ' ',
  ),
  ...'\n \r \r\n \t " \' \\ # : - | > & * ! % { } [ ] , ``` é 😀 \u2028 \u0085 \uFEFF \0'.split(
    ' ',
  ),
  ' ',
  ': ',
  ' #',
  '${s}',
  '$${',
  '{{ .Values.a }}',
  '\n---\nkind: Secret\n',
];
const awkward = fc
  .array(
    fc.oneof({ arbitrary: fc.constantFrom(...AWKWARD), weight: 4 }, fc.string({ unit: 'binary' })),
    { maxLength: 4 },
  )
  .map((pieces) => pieces.join(''));

test('any text reads back as exactly that value, and changes nothing around it', () => {
  const template = withSpec(
    '{whole: "${s}", inside: "a${s}z", keyed: {"${t}": "${i}"}, list: "${l}", map: "${m}", each: [{$each: m, $value: ["${each.key}", "${each.value}"]}]}',
  );
  const entries = fc.array(fc.tuple(awkward.filter(Boolean), awkward), { maxLength: 3 });
  const values = fc.record({
    s: awkward,
    t: awkward,
    i: fc.maxSafeInteger(),
    l: fc.array(awkward, { maxLength: 3 }),
    m: entries.map(Object.fromEntries),
  });
  fc.assert(
    fc.property(values, ({ s, t, i, l, m }) => {
      const spec = {
        whole: s,
        inside: `a${s}z`,
        keyed: { [t]: i },
        list: l,
        map: m,
        each: Object.entries(m),
      };
      const thing = {
        apiVersion: 'example.com/v1',
        kind: 'Thing',
        metadata: { name: 'thing' },
        spec,
      };
      // As text, so that a lost `__proto__` key shows.
      expect(JSON.stringify(readBack(template, { s, t, i, l, m }))).toBe(JSON.stringify([thing]));
    }),
    { seed: 6, numRuns: 2000 },
  );
});

test.each([
  [{ type: 'string' }, 7, 'Size must be text.'],
  [{ type: 'string' }, null, 'Size must be text.'],
  [{ type: 'string' }, 'hunter\uD800', 'Size holds half of a Unicode character.'],
  [{ type: 'string', enum: ['s', 'm'] }, 'hunter2', 'Size must be one of "s", "m".'],
  [{ type: 'string', maxLength: 3 }, 'hunter2', 'Size must have at most 3 characters.'],
  [{ type: 'string', pattern: '^a$' }, 'a\n', 'Size must match the pattern ^a$.'],
  [
    { type: 'string', pattern: '^\\d+$', 'x-expected': 'digits' },
    'hunter2',
    'Size must be digits.',
  ],
  [{ type: 'integer' }, 1.5, 'Size must be a whole number.'],
  [{ type: 'integer' }, 2n ** 60n, 'Size is too large a number.'],
  [{ type: 'number' }, Infinity, 'Size is too large a number.'],
  [{ type: 'number', minimum: 1 }, 0.5, 'Size must be at least 1.'],
  [{ type: 'boolean' }, 'yes', 'Size must be true or false.'],
  [{ type: 'array', minItems: 1 }, [], 'Size must have at least 1 item.'],
  [{ type: 'array' }, Array(1001).fill('a'), 'Size must have at most 1000 items.'],
  [{ type: 'array' }, ['a', { b: 'hunter2' }], 'Size: item 2 must be text.'],
  [{ type: 'array', uniqueItems: true }, ['a', 'a'], 'Size: item 2 repeats an earlier one.'],
  [{ type: 'object', maxProperties: 0 }, { a: 'b' }, 'Size must have at most 0 keys.'],
  [{ type: 'object' }, { hunter2: 1 }, 'Size: value 1 must be text.'],
  [{ type: 'object' }, { '': 'a' }, 'Size: key 1 must have at least 1 character.'],
  [
    { type: 'object', propertyNames: { enum: ['a'] } },
    { hunter2: '' },
    'Size: key 1 must be one of "a".',
  ],
])('%j refuses a value without quoting it (%#)', (schema, size, message) => {
  const template = templateOf(
    fileOf({ size: { title: 'Size', ...schema } }, `${THING}spec: \${size}`),
  );
  const { objects, problems } = renderTemplate(template, { size });
  expect(objects).toBeUndefined();
  expect(problems).toMatchObject([{ parameter: 'size', message }]);
});

test('a missing parameter and a misspelt one are both named', () => {
  const text = fileOf({ image: { type: 'string', title: 'Image' } }, `${THING}spec: \${image}`);
  const template = templateOf(text.replace('parameters:', 'parameters:\n  required: [image]'));
  expect(renderTemplate(template, { imag: 'a' }).problems).toEqual([
    { parameter: 'image', missing: true, message: 'Image is required.' },
    { parameter: 'imag', message: 'This template has no such parameter. Did you mean "image"?' },
  ]);
});

test("a placeholder for a secret is excused from the secret's rules", () => {
  const password = { type: 'string', format: 'password', pattern: '^\\d+$' };
  const template = templateOf(fileOf({ password }, `${SECRET}stringData:\n  a: \${password}`));
  expect(readBack(template, { password: '<fieldwork:keep>' })[0].stringData).toEqual({
    a: '<fieldwork:keep>',
  });
  expect(renderTemplate(template, { password: '<fieldwork:withheld>' }).problems).toEqual([]);
  expect(renderTemplate(template, { password: 'word' }).problems).toHaveLength(1);
});
