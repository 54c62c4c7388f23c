import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { canonicalJson, parseJson, stringAt, stringifyJson, type Json } from '@fieldwork/json';
import { sharedCluster } from '@fieldwork/testbed';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { printYaml } from '../src/index.ts';
import { HEAD, joined, json, numberLike, read, thing, values } from './support.ts';

const seed = Number(process.env.FIELDWORK_SEED ?? 7);
const sample = <T>(arbitrary: fc.Arbitrary<T>, numRuns: number) =>
  fc.sample(arbitrary, { seed, numRuns });

/** An empty local patch makes kubectl print each object as it read it. */
async function kubectlReads(path: string): Promise<Json[]> {
  const args = ['patch', '--local', '-f', path, '--type=json', '--patch=[]', '-o', 'json'];
  const { stdout } = await sharedCluster().kubectl(args, { reject: false });
  return (stdout.match(/(?<=^|\n)\{\n[^]*?\n\}/g) ?? []).map(parseJson);
}

/** Each text is a file of its own, so that kubectl goes on past those that it refuses. */
async function compare(texts: string[]) {
  const folder = mkdtempSync(join(tmpdir(), 'fieldwork-manifest-'));
  const named = texts.map((text, i) => text.replaceAll(/(?<=name"?: ?"?)a\b/g, `case-${i}`));
  named.forEach((text, i) => writeFileSync(join(folder, `${i}.yaml`), text));
  const printed = await kubectlReads(folder).finally(() => rmSync(folder, { recursive: true }));
  const byName = new Map<string | undefined, string[]>();
  for (const object of printed) {
    const name = stringAt(object, 'metadata', 'name');
    byName.set(name, [...(byName.get(name) ?? []), canonicalJson(object)]);
  }
  const results = named.map((text, i) => {
    const { objects, diagnostics } = read(text);
    return {
      text,
      kubectl: (byName.get(`case-${i}`) ?? []).join(),
      ours: objects.map(({ value }) => canonicalJson(value)).join(),
      errors: diagnostics.filter(({ severity }) => severity === 'error').map((d) => d.message),
    };
  });
  expect(results.filter(({ kubectl }) => kubectl).length).toBeGreaterThan(texts.length / 10);
  return results;
}

async function expectSame(texts: string[]) {
  const differing = (await compare(texts)).filter(({ ours, kubectl }) => ours !== kubectl);
  expect(differing.slice(0, 8)).toEqual([]);
}

const WORDS =
  `y Y yes YES yEs n NO on ON oN off Off true TRUE tRue ~ null Null nULL .inf -.INF +.Inf .nan
  -.nan << = 2024-01-01 2024-01-01T10:00:00Z 2001-12-14t21:59:43.10-05:00 12:30 1e3 1e6 1e21 1e400 1e-7
  1e-400 -0 -0.0 1.0 1.10 0644 0o755 089 0b-1 -0b1 1_000 .5_5 ._5 9007199254740993 9007199254740993.0
  9223372036854775808 -9223372036854775809 18446744073709551616 1234567.0 3.14159265358979 1e39`.split(
    /\s+/,
  );

describe('reading agrees with kubectl', () => {
  const scalars = [...WORDS, ...new Set(sample(numberLike, 1500))].filter((text) => text !== '');

  test('on unquoted values', () => expectSame(scalars.map((text) => `${HEAD}spec: ${text}\n`)));

  test('on unquoted keys', () => expectSame(scalars.map((text) => `${HEAD}spec:\n  ${text}: v\n`)));

  test('on tags', () => {
    const tags = '! !x !!str !!int !!float !!bool !!null !!binary !!map !<tag:yaml.org,2002:int>';
    const tagged = [
      '',
      '1',
      '"1"',
      '1.5',
      'yes',
      '~',
      'aGk=',
      '0x10',
      '[1]',
      '{a: 1}',
      '2024-01-01',
    ];
    const texts = tags.split(' ').flatMap((tag) => tagged.map((v) => `${HEAD}spec: ${tag} ${v}\n`));
    // Not base64 of text: kubectl stores replacement characters, and we refuse.
    return expectSame(texts.filter((text) => !text.includes('!!binary 0x10')));
  });

  test('on anchors, merges and repeated keys', () => {
    const lines = `a: 1|a: 2|b: *p|b: {c: 3}|<<: *p|<<: *q|<<: [*p, *q]|<<: [*q, {a: 9}]|<<: *l|<<: ~|"<<": *p|c: &p {z: 0}|*s : 4|d: *none|e:|f: &s [*s]`;
    const prelude = `${HEAD}p: &p {a: p, b: p}\nq: &q {<<: *p, a: q, c: q}\nl: &l [*p]\ns: &s key\nspec:\n`;
    const bodies = joined(
      lines.split('|').map((line) => `  ${line}\n`),
      4,
    );
    return expectSame(sample(bodies, 400).map((body) => prelude + body));
  });

  test('on blocks and folded text', () => {
    const header = fc.constantFrom('|', '>', '|-', '>-', '|+', '>+', '|2', '>2-', '| # c');
    const body = joined(
      ['  a\n', '  b c \n', '    d\n', '\n', '  \n', '    \n', '  # e\n', '  \tf\n'],
      5,
    );
    const block = fc.tuple(header, body, fc.constantFrom('', 'z: 1', '  end', '# c', '---\n'));
    const inQuotes = joined(
      ['a', ' ', '\n', '\n  ', '\\\n', '\\n', '\\ ', "\\'", '\\\\', '\t', "''", '\\x41'],
      6,
    );
    const texts = [
      ...sample(block, 600).map(([h, b, tail]) => `${HEAD}spec: ${h}\n  first\n${b}${tail}`),
      ...sample(inQuotes, 500).flatMap((s) => [
        `${HEAD}spec: "${s}"\n`,
        `${HEAD}spec: '${s.replaceAll("\\'", '')}'\n`,
      ]),
    ];
    return expectSame([...texts, ...texts.slice(0, 800).map((t) => t.replaceAll('\n', '\r\n'))]);
  });

  test('on document boundaries, JSON and lists', () => {
    const object = '{"apiVersion":"v1","kind":"Thing","metadata":{"name":"a"}';
    return expectSame([
      ...[
        '---',
        '--- # c',
        '---  ',
        '---\n---',
        '...\n---',
        '...',
        '---\n# c\n---',
        '---\nnull\n---',
      ].map((separator) => `${HEAD}n1: 1\n${separator}\n${HEAD}n2: 2\n`),
      `\uFEFF${HEAD}`,
      `${HEAD}spec:\n  args: [\n  "a", # c\nb,\n  ]\n  m: {\n  k: v\n}\n`,
      `${object}}${object},"n":1.0}\n${object},"n":1e3,"n":[1E+2,-0,12345678901234567890]}`,
      `${object},"s":"\\ud83d\\ude00 \\ud83d \\/ \u0085 \u2028 \u007f","<<":{"a":1}}`,
      `${object}}\n---\n${HEAD}`,
      `${object},}\n---\n${object}}`,
      `{\n\t"apiVersion": "v1",\n\t"kind"\n:\n"Thing",\n\t"metadata": {"name": "a"}\n}`,
      'apiVersion: v1\nkind: ThingList\nitems:\n- metadata: {name: a}\n- {apiVersion: v2, kind: B, metadata: {name: a}}',
      `${HEAD}items:\n- metadata: {name: a}\n`,
    ]);
  });

  test('on arbitrary text, or else one of the two refuses it', async () => {
    const tokens = `a|b|1|no|: |:|, |,|- |-|? |?|[|]|{|}|"|'|#| #|&x |*x|!t |\\|<<: |>|%| | |\t|\n|\n |\n  |\n    |\n  k: |\n  - |\u00A0|\u2028|\u0085`;
    const bodies = sample(joined([...tokens.split('|'), '|'], 8), 4000);
    const results = await compare(bodies.map((body) => `${HEAD}spec: ${body}\n`));
    const misread = results.filter(({ ours, kubectl }) => ours && kubectl && ours !== kubectl);
    expect(misread.slice(0, 8)).toEqual([]);
    expect(results.filter(({ ours, errors }) => !ours && errors.length === 0)).toEqual([]);
  });
});

test('kubectl reads printed YAML, and JSON, back as the same value', async () => {
  const objects = sample(json, 600).map(thing);
  await expectSame(objects.flatMap((object) => [printYaml(object), stringifyJson(object, 2)]));
  expect(objects.flatMap((object) => values(printYaml(object)))).toEqual(objects);
});

const corpus = process.env.FIELDWORK_CORPUS;
const bundles = corpus ? readdirSync(corpus).filter((name) => name.endsWith('.yaml')) : [];

test.for(bundles)('%s reads as in kubectl, with nothing to report', async (name) => {
  const path = join(corpus!, name);
  const { objects, diagnostics } = read(readFileSync(path, 'utf8'));
  expect(diagnostics).toEqual([]);
  const expected = (await kubectlReads(path)).map(canonicalJson);
  expect(objects.map(({ value }) => canonicalJson(value))).toEqual(expected);
});
