import { expect, test } from 'vitest';
import { writesDespite, type Row } from '../src/plan/rows.ts';

const row = (state: Row['state'], result = {}) => ({ state, result }) as Row;

const created = row('created');
const deleted = row('deleted');
const confirmed = row('deleted', { needsConfirmation: 'Namespace/shop' });
const conflict = row('conflict');
const unconfirmed = row('failed', {
  needsConfirmation: 'Namespace/old',
  error: { code: 'unconfirmed-delete' },
});

test.each([
  ['nothing is blocked', [], 3],
  ['a conflict holds back every delete', [conflict], 1],
  ['an unconfirmed delete holds back only its like', [unconfirmed], 2],
  ['both are there', [unconfirmed, conflict], 1],
])('what is left to write when %s', (_, blocked, count) => {
  expect(writesDespite([created, deleted, confirmed, row('unchanged'), ...blocked], blocked)).toBe(
    count,
  );
});
