import { describe, expect, test } from 'vitest';
import { readManifest } from '@fieldwork/manifest';
import { withDefinitions } from '../../src/editor/worker/catalog.ts';
import { complete } from '../../src/editor/worker/complete.ts';
import { explain } from '../../src/editor/worker/explain.ts';
import { skeleton } from '../../src/editor/worker/skeleton.ts';

const crd = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: lamps.example.com}
spec:
  group: example.com
  names: {kind: Lamp, plural: lamps}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [bulbs, power]
            properties:
              power: {type: string, enum: ["On", Dim], description: Whether it shines.}
              note: {type: string}
              modes: {type: array, items: {type: string, enum: [day, night]}}
              bulbs:
                type: array
                items:
                  type: object
                  required: [watts]
                  properties:
                    watts: {type: integer, minimum: 5}
                    smart: {type: boolean}
                    base: {type: object, properties: {size: {type: string}}}
`;
const catalog = withDefinitions(
  { kinds: async () => [], schema: async () => undefined },
  readManifest([{ text: crd }]).objects,
);
const head = 'apiVersion: example.com/v1\nkind: Lamp\n';

/** `‸` marks the cursor. */
function cursorIn(marked: string) {
  const line = marked.split('\n').findIndex((text) => text.includes('‸'));
  const column = marked.split('\n')[line]!.indexOf('‸');
  return { lines: marked.replace('‸', '').split('\n'), line, column };
}

async function accept(marked: string, label: string) {
  const cursor = cursorIn(marked);
  const offers = await complete(cursor, catalog);
  const { text, start, end, prefix } = offers.find((offer) => offer.label === label)!;
  const old = cursor.lines[cursor.line]!;
  const lead = prefix
    ? old.slice(0, prefix.column) + prefix.text + old.slice(prefix.column, start)
    : old.slice(0, start);
  return cursor.lines.with(cursor.line, lead + text + old.slice(end)).join('\n');
}

describe('what is offered', () => {
  test.each([
    ['‸', 'apiVersion kind metadata'],
    ['kind: Lamp\napiVersion: ‸', 'example.com/v1'],
    [`${head}‸`, 'spec metadata'],
    [`${head}metadata:\n  name: a\n  ‸`, 'namespace labels annotations finalizers ownerReferences'],
    [`${head}spec:\n  po‸\n  note: a`, 'power modes bulbs'],
    [`spec:\n  ‸\n${head}`, 'power note modes bulbs'],
    [`${head}spec:\n  power: ‸`, 'On Dim'],
    [`${head}spec:\n  power:‸`, ''],
    [`${head}spec:\n  modes:\n  - ‸`, 'day night'],
    [`${head}spec:\n  bulbs:\n  - watts: 5\n    ‸`, 'smart base'],
    [`${head}spec:\n  bulbs:\n    - watts: 5\n    - ‸`, 'watts smart base'],
    [`${head}spec:\n  bulbs:\n  -\n    smart: ‸`, 'true false'],
    [`${head}spec:\n  bulbs:\n  - watts: 5\n  ‸`, 'power note modes'],
    [`${head}spec:\n  "bulbs": # all\n\n# more\n  - base:\n      ‸`, 'size'],
    [`${head}spec:\n  note: "unclosed\n  modes: [\n  ‸`, 'power bulbs'],
    [`${head}spec:\n  note: |\n    power: x\n  ‸`, 'power modes bulbs'],
    [`${head}spec:\n  note: |\n    ‸`, ''],
    [`${head}spec:\n  power: Dim # ‸`, ''],
    [`kind: List\nitems:\n- apiVersion: example.com/v1\n  kind: Lamp\n  sp‸`, 'spec metadata'],
  ])('%j', async (marked, labels) => {
    const offers = await complete(cursorIn(marked), catalog);
    expect(offers.map(({ label }) => label).join(' ')).toBe(labels);
  });
});

describe('what is written', () => {
  test.each([
    ['spec:\n  power: ‸', 'On', /power: (["'])On\1$/],
    ['spec:\n  bu‸', 'bulbs', /\n {2}bulbs:\n {4}- $/],
    ['spec:\n  bulbs:\n  - ba‸', 'base', /\n {2}- base:\n {6}$/],
    ['spec:\n  bulbs:\n    ‸', 'watts', /\n {4}- watts: $/],
    ['spec:\n  po‸wr: Dim', 'power', /\n {2}power: Dim$/],
  ])('%j', async (marked, label, expected) => {
    expect(await accept(head + marked, label)).toMatch(expected);
  });

  test('a kind brings its apiVersion', async () => {
    expect(await accept('kind: La‸', 'Lamp')).toBe(head.trimEnd());
  });
});

test('hover explains the key under the cursor, and only that', async () => {
  expect(await explain(cursorIn(`${head}spec:\n  po‸wer: Dim`), catalog)).toEqual({
    name: 'power',
    summary: 'string, required',
    paragraphs: ['Whether it shines.', 'One of "On", "Dim".'],
    start: 2,
    end: 7,
  });
  expect(await explain(cursorIn(`${head}spec:\n  power: D‸im`), catalog)).toBeUndefined();
});

test.each([
  `${head}metadata: {name: a}\nspec: {note: a, bulbs: [{watts: 5}, {smart: true, wa‸tts: 6}]}`,
  '{"apiVersion": "example.com/v1", "kind": "Lamp", "metadata": {"name": "a"},\n"spec": {"bulbs": [{"wa‸tts": 5}]}}',
])('hover works between braces: %j', async (marked) => {
  const help = await explain(cursorIn(marked), catalog);
  expect(help).toMatchObject({ name: 'watts', summary: 'integer, required' });
});

test("a skeleton has the schema's required fields, and a name that stays text", async () => {
  const wanted = { apiVersion: 'example.com/v1', kind: 'Lamp', name: 'no' };
  const text = skeleton(wanted, await catalog.schema(wanted.apiVersion, wanted.kind));
  expect(readManifest([{ text }]).objects[0]?.value).toEqual({
    apiVersion: 'example.com/v1',
    kind: 'Lamp',
    metadata: { name: 'no' },
    spec: { bulbs: [{ watts: 5 }], power: 'On' },
  });
});
