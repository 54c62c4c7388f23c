import { expect, test } from 'vitest';
import { readValuesText, withValuesText } from '../src/index.ts';

const CLEAN = 'replicas: 2\nimage:\n  tag: "1.20"\n';

test.each([
  ['plain', CLEAN],
  ['with CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['with a byte order mark', `\uFEFF${CLEAN}`],
  ['between markers', `# Mine\n---\n${CLEAN}---\n`],
  ['with a closing fence only', `${CLEAN}\`\`\`\n`],
  ['in a code fence', `\`\`\`yaml\n${CLEAN}\`\`\`\n`],
  ['as JSON', '{"replicas": 2, "image": {"tag": "1.20"}}'],
])('values are read %s, and can be edited', (_, text) => {
  const { values } = readValuesText(text);
  expect(values).toEqual({ replicas: 2, image: { tag: '1.20' } });
  const wanted = { image: { tag: '1.21', pull: 'no' }, big: 9007199254740993n };
  expect(readValuesText(withValuesText(text, wanted)).values).toEqual(wanted);
});

test.each([
  ['- a\n', 1, /are a map/],
  ['a: 1\n---\nb: 2\n', 3, /second document/],
  ['a:\n\tb: 1\n', 2, /tab/],
  ['a: 1\n b: 2\n', 2, /./],
])('%j is refused on its line', (text, line, message) => {
  const { values, diagnostics } = readValuesText(text);
  expect(values).toBeUndefined();
  expect(diagnostics).toMatchObject([
    { location: { line }, message: expect.stringMatching(message) },
  ]);
});

test.each([
  ['# Why\na: 1 # one\nb: 2\n', { a: 3 }, '# Why\na: 3 # one\n'],
  ['# Nothing yet', { a: 1 }, '# Nothing yet\na: 1\n'],
  ['a: 1\n', {}, ''],
  // Editing the anchor would change its alias too.
  ['a: &x {n: 1}\nb: *x\n', { a: { n: 2 }, b: { n: 1 } }, 'a:\n  "n": 2\nb:\n  "n": 1\n'],
])('%j edited to %j', (text, wanted, edited) => {
  expect(withValuesText(text, wanted)).toBe(edited);
});

test('a value is located by its path', () => {
  expect(readValuesText(CLEAN).locate(['image', 'tag'])).toMatchObject({ line: 3, column: 3 });
});
