import { WITHHELD } from '@fieldwork/manifest';
import { describe, expect, test } from 'vitest';
import { settleValues } from '../src/charts/values.ts';
import { readValues } from '../src/values/given.ts';
import { restored } from '../src/values/restore.ts';
import { notesOf, secretInChart, secretInRelease, withheld } from '../src/values/withhold.ts';
import { allTextOf, placesOf, thrownBy } from './support.ts';

const file = (text) => ({ values: [{ name: 'v.yaml', text }] });
const base64 = (text) => Buffer.from(text).toString('base64');

describe('fixed values', () => {
  const fixed = { image: { registry: 'ours' }, nodeSelector: {}, ports: [80], hostPath: null };
  const config = { image: { registry: 'old' }, nodeSelector: { a: 'b' }, hostPath: '/', kept: 1 };

  test.each([
    { set: ['image.registry=theirs,ports[1]=22,nodeSelector.a=b,hostPath=/'] },
    { set: ['image=null,ports=null'] },
    { setLiteral: ['image.registry=theirs'], setFile: [{ key: 'hostPath', text: '/' }] },
    { setJson: ['{"image": {"registry": {"a": 1}}}'] },
    file('image: [a]\nnodeSelector: {a: b}'),
    { reuseValues: true, set: ['a=1'] },
    { resetThenReuseValues: true },
    {},
  ])('win over %j', async (request) => {
    const { values, flags } = await settleValues(await readValues(request), request, {
      fixed,
      present: { config },
    });
    expect(values).toEqual(expect.objectContaining(fixed));
    expect(flags.filter((flag) => flag !== '--set=a=1')).toEqual(['--reset-values']);
  });

  test('leave the others to be reused, and say what they overrule', async () => {
    const settle = async (request) =>
      settleValues(await readValues(request), request, { fixed, present: { config } });
    expect((await settle({})).values.kept).toBe(1);
    expect((await settle({ resetValues: true })).values.kept).toBeUndefined();
    expect(await settle(file('a: 1\nimage: {registry: theirs, tag: x}'))).toMatchObject({
      values: { image: { registry: 'ours', tag: 'x' } },
      warnings: [{ code: 'fixed-value', pointer: '/image/registry', location: { line: 2 } }],
    });
  });

  test("reach into a subchart's own globals, which could otherwise block them", async () => {
    const given = await readValues(
      file('db: {global: 1}\nweb: {api: {global: {registry: {a: b}}}}'),
    );
    const global = { registry: 'ours' };
    expect((await settleValues(given, {}, { fixed: { global } })).values).toEqual({
      global,
      db: { global },
      web: { api: { global } },
    });
  });
});

test('only whole numbers reach the command line, and no credential among them', async () => {
  const given = await readValues({
    set: [String.raw`a\.b[1]=7,text=x,password=12345678,db.password=1234,c=1,c=x`],
  });
  expect(await settleValues(given, {}, { fixed: {} })).toMatchObject({
    flags: [String.raw`--set=a\.b[1]=7`],
    values: { password: '12345678', db: { password: 1234 } },
  });
});

test.each([
  [{ set: ['a=1', 'password=hunter,hunter2'] }, '--set number 2 has a key without a value'],
  [{ setJson: ['password={hunter2'] }, '--set-json has a value that is not JSON'],
  [{ set: ['a[hunter2]=1'] }, 'needs an index'],
  [{ set: ['a=hunter2,a.b=1'] }, 'not a map'],
  [{ set: Array.from({ length: 40 }, (_, n) => `a${n}[65536]=1`) }, 'Too many values'],
])('a bad assignment is refused without being quoted: %#', async (request, message) => {
  const error = await thrownBy(Promise.resolve(request).then(readValues));
  expect(error.message).toContain(message);
  expect(allTextOf(error)).not.toContain('hunter');
});

test.each([
  ['a: 1\npassword: "hunter2\n', 'v.yaml:2'],
  ['a: 1\n---\n- hunter2', 'v.yaml:3'],
])('a bad values file gives its line: %j', async (text, place) => {
  const error = await thrownBy(Promise.resolve(file(text)).then(readValues));
  expect(placesOf(error)).toEqual([place]);
  expect(allTextOf(error)).not.toContain('hunter');
});

describe('reopening', () => {
  const schema = {
    properties: {
      pin: { $ref: '#/$defs/hidden' },
      sites: { additionalProperties: { format: 'password' } },
    },
    $defs: { hidden: { allOf: [{ writeOnly: true }] } },
  };
  const secret = {
    password: 'plain',
    dsn: 'postgres://app:hunter2@db/shop',
    pin: 7,
    sites: { a: 'x' },
    motto: 'quiet words',
    inUrl: 'a b&c d',
    lines: 'first line here\nsecond\n',
    inHook: 'hook words',
    secretEnv: { ANY: 'thing' },
  };
  const open = { image: 'shop:1', replicas: 2, on: true, existingSecret: 'db', empty: '' };
  const config = {
    ...secret,
    ...open,
    env: [
      { name: 'API_TOKEN', value: 'abc' },
      { name: 'A', value: 'b' },
    ],
  };
  const record = {
    config,
    chart: { schema: base64(JSON.stringify(schema)) },
    manifest: `---\nkind: ConfigMap\ndata: {image: "shop:1"}\n---\nkind: Secret\ndata:\n  a: ${base64('say quiet words 2')}\nstringData:\n  b: x?q=a+b%26c+d\n  c: |\n    text:\n      first line here\n      second\n`,
    hooks: [{ manifest: 'kind: "Secret"\nstringData: {a: hook words}' }],
  };

  test('withholds each kind of secret value, and restores them all', async () => {
    const shown = await withheld(config, await secretInRelease(record));
    expect(shown).toEqual({
      ...Object.fromEntries(Object.keys(secret).map((key) => [key, WITHHELD])),
      sites: { a: WITHHELD },
      secretEnv: { ANY: WITHHELD },
      ...open,
      env: [
        { name: 'API_TOKEN', value: WITHHELD },
        { name: 'A', value: 'b' },
      ],
    });
    expect(restored(shown, config)).toEqual({ values: config, missing: [] });
  });

  const recordWith = (values, manifest, template = '', notes = '') => ({
    config: values,
    manifest: `kind: ConfigMap\ndata: {image: "shop:1.2"}\n---\n${manifest}`,
    chart: { templates: [{ data: base64(`{{ if eq .Values.mode "fast" }}\n---\n${template}`) }] },
    info: { notes },
  });

  test.each([
    ['by a subchart', 'quiet words', 'kind: Secret\nstringData: {auth: "ada:$2a$10$Zk3"}'],
    ['as a digest', 'quiet words', `kind: Secret\ndata: {a: ${base64('3f'.repeat(32))}}`],
    [
      'and is a word of the chart',
      'shop',
      'kind: Secret\nstringData: {a: "1234"}',
      'kind: Secret\nstringData: {a: {{ adler32sum .Values.door }}}',
    ],
    [
      'or given to a Pod as a credential',
      'quiet words',
      'kind: Pod\nspec: {containers: [{env: [{name: DB_PASSWORD, value: quiet words}]}]}',
    ],
  ])('withholds a value that is only hashed %s', async (_how, door, manifest, template) => {
    const values = { door, tag: '1.2', mode: 'fast' };
    const hashing = recordWith(values, manifest, template, `Say "${door}".`);
    expect(await withheld(values, await secretInRelease(hashing))).toEqual({
      ...values,
      door: WITHHELD,
    });
    expect(await notesOf(hashing)).toBe('Say "(hidden)".');
  });

  test('withholds the earlier value that --reuse-values has left among the defaults', async () => {
    const reused = recordWith({ door: 'new words' }, 'kind: Secret\nstringData: {a: new words}');
    expect(
      await withheld({ door: 'old words', unused: 'text' }, await secretInRelease(reused)),
    ).toEqual({
      door: WITHHELD,
      unused: 'text',
    });
  });

  test("hides a part of a Secret's value in the notes", async () => {
    const manifest = 'kind: Secret\nstringData: {a: "say quiet words, then q7Lm2xV9pK4w"}';
    const notes = 'First quiet words, then q7Lm2xV9pK4w, at shop.example.com.';
    expect(await notesOf(recordWith({ door: 'quiet words' }, manifest, '', notes))).toBe(
      'First (hidden), then (hidden), at shop.example.com.',
    );
  });

  test("withholds a fixed value that a Secret's template reads", async () => {
    const template = 'a: {{ .Values.site }}\n---\nkind: Secret\nb: {{ .Values.door | b64enc }}';
    const fixed = { site: 'a', door: 'b', doorway: 'c', sub: { door: { front: 'd' } } };
    expect(await withheld(fixed, secretInChart(undefined, [template]))).toEqual({
      ...fixed,
      door: WITHHELD,
      sub: { door: { front: WITHHELD } },
    });
  });

  const users = [
    { user: 'a', password: '1' },
    { user: 'b', password: '2' },
  ];
  const hidden = (user, more) => ({ user, password: WITHHELD, ...more });

  test.each([
    ['reordered', [hidden('b'), hidden('a')], ['2', '1']],
    ['shortened', [hidden('b')], ['2']],
    ['edited in place', [hidden('a', { admin: true }), hidden('b')], ['1', '2']],
    ['shortened and edited', [hidden('b', { admin: true })], [WITHHELD]],
    ['extended', [hidden('a'), hidden('b'), hidden('c')], ['1', '2', WITHHELD]],
  ])('a list that is %s keeps each password with its item', (_, given, passwords) => {
    const { values, missing } = restored({ users: given }, { users });
    expect(values.users.map(({ password }) => password)).toEqual(passwords);
    expect(missing).toHaveLength(passwords.filter((each) => each === WITHHELD).length);
  });

  test.each([`other: ${WITHHELD}`, `dsn: x://a:${WITHHELD}@b`])(
    '%s is never rendered',
    async (text) => {
      const given = await readValues(file(text));
      await expect(settleValues(given, {}, { fixed: {}, present: record })).rejects.toThrow(
        expect.objectContaining({
          diagnostics: [expect.objectContaining({ code: 'withheld-value' })],
        }),
      );
    },
  );
});
