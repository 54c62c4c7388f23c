import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdits, KEEP_LIVE, printYaml, WITHHELD, withholdSecrets } from '../src/index.ts';
import { HEAD, joined, read, SECRET, summary, values } from './support.ts';

const WITH_CREDENTIALS = [
  'spec:\n  env:\n  - name: DB_PASSWORD\n    value: hunter2 # ours\n  - {name: A, value: b}\n',
  'spec: {args: [--password=hunter2, "--token=hunter2", --api-key, hunter2]}\n',
  'spec:\n  file: | # ours\n    [db]\n    password = hunter2\n\n    url = a://b:hunter2@c\n',
  'spec:\n  script: >-\n    run --fast\n    --password=hunter2\n',
  `spec:\n  json: '{"env": [{"name": "TOKEN", "value": "hunter2"}]}'\n`,
  'spec:\n  shared: &a hunter2\n  password: *a\n',
];

test.for([
  ...WITH_CREDENTIALS,
  'spec:\n  password: hunter2\n  password: hunter2\n',
  'spec:\n  name: DB_PASSWORD\n  value: hunter2\n  name: B\n  value: b\n',
  'spec:\n  # password: hunter2\n  env:\n  # - name: TOKEN\n  #   value: hunter2\n',
])('only the credentials go from %j', (spec) => {
  expect(withholdSecrets(HEAD + spec)).toBe(HEAD + spec.replaceAll('hunter2', WITHHELD));
});

test.for(WITH_CREDENTIALS.slice(0, -1))('placeholders in %j block until they are kept', (spec) => {
  const withheld = withholdSecrets(HEAD + spec)!;
  const { diagnostics } = read(withheld);
  expect(diagnostics.map(({ code }) => code)).toEqual(
    spec.match(/hunter2/g)!.map(() => 'withheld-value'),
  );
  const kept = applyEdits(
    withheld,
    diagnostics.flatMap(({ fix }) => fix!.edits),
  );
  expect(kept).toBe(HEAD + spec.replaceAll('hunter2', KEEP_LIVE));
  expect(summary(kept)).toEqual([]);
});

test.for([`a: x=${WITHHELD}`, `a: x=${KEEP_LIVE}`, `password: ${KEEP_LIVE}1`])(
  'the placeholder in %j cannot be applied',
  (field) => expect(summary(`${HEAD}spec: {${field}}`)).toEqual(['withheld-value:5']),
);

test('the text around a credential keeps its value, however it is written', () => {
  const around = joined(['a', ' ', '\n', '"', "'", '\\', '\t', 'é', '#', ': '], 5);
  fc.assert(
    fc.property(around, around, fc.boolean(), (before, after, isJson) => {
      const spec = (password: string) => ({ file: `${before}x://u:${password}@h ${after}` });
      const object = { ...values(HEAD)[0], spec: spec('hunter2') };
      const withheld = withholdSecrets(isJson ? JSON.stringify(object) : printYaml(object))!;
      expect(values(withheld.replace(WITHHELD, 'other'))[0]?.spec).toEqual(spec('other'));
    }),
    { seed: 7, numRuns: 500 },
  );
});

test("a rotated-out value goes from a Secret's annotation", () => {
  const text = `${SECRET}  annotations: {note: "until May hunter2X"}\ndata: {}\n`;
  expect(withholdSecrets(text)).not.toContain('hunter2');
});

test.for([
  ['p: &Passw0rd', 'missing-value'],
  ['p: &Passw0rd rest', 'missing-value'],
  ['p: #Passw0rd', 'missing-value'],
  ['p: !Passw0rd', 'missing-value'],
  ['p: !Passw0rd rest', 'missing-value'],
  ['p: ! Passw0rd', 'missing-value'],
  ['p:', 'missing-value'],
  ['p: ~', 'missing-value'],
  ['p: null', 'missing-value'],
  ['p: |', 'missing-value'],
  ['Passw0rd:', 'missing-value'],
  ['p: abc #Passw0rd', 'cut-value'],
  ['p=Passw0rd: 1', 'invalid-key'],
  ['{p:Passw0rd}', 'invalid-key'],
  ['{p: a,Passw0rd}', 'missing-value'],
  ['p: *Passw0rd', 'syntax'],
])('in a Secret, %j is an error on its line that quotes nothing', ([line, code]) => {
  const { diagnostics } = read(`${SECRET}stringData:\n  ${line}\ntype: Opaque\n`);
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  expect(errors).toMatchObject([{ code, location: { line: 6 } }]);
  expect(JSON.stringify(diagnostics)).not.toContain('Passw0rd');
});

test.for([
  'stringData: {a: "", b: "#x", c: a#b, d: &x e, f: *x, g: !!str null}',
  'stringData:\n  a: "b" #c',
  'stringData:\n  a: b \n  #c',
  'data:\n  a: aHVudGVyMg== #c',
])('%j is read as it was meant', (text) => expect(summary(SECRET + text)).toEqual([]));

test('a missing value on a very long line marks only what is near it', () => {
  const { diagnostics } = read(`${SECRET}stringData: {a: null, b: ${'x'.repeat(5000)}}\n`);
  expect(diagnostics).toMatchObject([{ code: 'missing-value', location: { column: 14 } }]);
  expect(diagnostics[0].location.endColumn).toBeLessThan(600);
});

test('a comment after a value, which may be part of it, is pointed out', () => {
  const text = `${SECRET}stringData:\n  p: abc # def\n`;
  const [{ severity, fix }] = read(text).diagnostics;
  expect(severity).toBe('warning');
  expect(values(applyEdits(text, fix!.edits))[0]?.stringData).toEqual({ p: 'abc # def' });
});

test('a password that is typed under data is offered stringData', () => {
  const text = `${SECRET}data:\n  p: Passw0rd\n  q: ${KEEP_LIVE}\n`;
  const [{ code, fix }] = read(text).diagnostics;
  expect(code).toBe('not-encoded');
  expect(applyEdits(text, fix!.edits)).toBe(text.replace('\ndata:', '\nstringData:'));
});
