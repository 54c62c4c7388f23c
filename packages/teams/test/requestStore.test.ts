import { readManifestOf } from '@fieldwork/engine';
import { openSqlite } from '@fieldwork/store';
import { expect, onTestFinished, test } from 'vitest';
import { maskNote, objectsOf } from '../src/requests/notes.ts';
import { RequestStore } from '../src/requests/requestStore.ts';
import { advance } from '../src/requests/state.ts';
import { requestOf, stepOf } from './support.ts';

const VALUE = 'q7Lm2xV9pK4wZ8rT';
const manifest = `{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {a: ${VALUE}}}`;
const change = { kind: 'apply', request: { manifest } };

async function storeWithRequest() {
  const db = await openSqlite();
  onTestFinished(() => db.destroy());
  const announced: string[] = [];
  const store = new RequestStore(db, new Uint8Array(32), (_, { text }) => announced.push(text));
  await store.add(requestOf([stepOf('a', { asks: [['pay']] })]), change);
  return { db, store, announced };
}

test('the change is stored encrypted, and the rest can be read without its key', async () => {
  const { db, store } = await storeWithRequest();
  const rows = await db.selectFrom('change_requests').selectAll().execute();
  expect(JSON.stringify(rows)).not.toContain(VALUE);
  expect((await store.find('c')).change()).toEqual(change);
  const locked = await new RequestStore(db, new Uint8Array(32).fill(1)).find('c');
  expect(locked.state.title).toBe('A change');
  expect(locked.change).toThrow('cannot be decrypted');
});

test('requests for the same change share its content, which goes with the last of them', async () => {
  const { db, store } = await storeWithRequest();
  const contents = async () => (await db.selectFrom('contents').select('hash').execute()).length;
  const { state } = await store.find('c');
  const count = await contents();
  await store.add({ ...state, id: 'd' }, change);
  expect(await contents()).toBe(count);

  const files = [{ name: 'a.yaml', text: manifest.replace(VALUE, 'other') }];
  const edited = { kind: 'apply', request: { files } };
  const edit = (id) => store.update(id, (each) => ({ ...each, steps: [] }), edited);
  await edit('c');
  const [first, second] = [await store.find('c'), await store.find('d')];
  expect([first.change(), first.state.steps]).toEqual([edited, []]);
  expect([second.change(), second.state.steps]).toEqual([change, state.steps]);
  await edit('d');
  expect(await contents()).toBe(count - 1);
});

test('updates at the same time are all kept, and each is announced once', async () => {
  const { store, announced } = await storeWithRequest();
  const texts = ['1', '2', '3', '4', '5', '6'];
  const comment = (text) => (state) => advance(state, { type: 'commented', text });
  await Promise.all(texts.map((text) => store.update('c', comment(text))));
  const { activity } = (await store.find('c')).state;
  expect(activity.map(({ text }) => String(text)).toSorted()).toEqual(texts);
  expect(announced.toSorted()).toEqual(texts);
});

test('a request is listed for its requester and the teams involved, as open or closed', async () => {
  const { store } = await storeWithRequest();
  const count = async (user, teams, closed = false) =>
    (await store.list({ user, teams, closed })).length;
  const counts = [
    count('ada', []),
    count('bob', ['shop']),
    count('cy', ['pay']),
    count('di', ['pa']),
  ];
  expect(await Promise.all(counts)).toEqual([1, 1, 1, 0]);
  await store.update('c', (state) => ({ ...state, status: 'withdrawn' }));
  expect([await count('ada', []), await count('ada', [], true)]).toEqual([0, 1]);
});

test("a note loses credentials, and the values of its own author's Secrets", async () => {
  expect(maskNote(`It is ${VALUE} now`, objectsOf(await readManifestOf(change)))).toBe(
    'It is (hidden) now',
  );
  expect(maskNote(`Use postgres://shop:${VALUE}@db`)).toBe('Use postgres://shop:(hidden)@db');
  expect(maskNote('Rotates the password of db')).toBe('Rotates the password of db');
});

test.each([
  ['begins with', `${VALUE}J3nB6yH1`],
  ['overlaps', `${VALUE.slice(-4)}J3nB6yH1`],
  ['follows', 'J3nB6yH1'],
])('a note loses all of a value that %s another', (_, b) => {
  const secret = { kind: 'Secret', stringData: { a: VALUE, b } };
  expect(maskNote(`😀 ${VALUE}J3nB6yH1 or ${VALUE}`, [secret])).toBe('😀 (hidden) or (hidden)');
});

test('a note is masked beside a Secret that holds a very long list', () => {
  const secret = { kind: 'Secret', stringData: { k: Array(90_000).fill(VALUE) } };
  expect(maskNote(`${VALUE} ${btoa(VALUE)}`, [secret])).toBe('(hidden) (hidden)');
});
