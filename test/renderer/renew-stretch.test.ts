import { expect, test } from 'vitest';
import { renewStretch } from '../../renderer/gateway/renew-stretch.ts';

const LIMIT = 10;
const items = (from, to) =>
  Array.from({ length: from - to + 1 }, (_, index) => ({ id: String(from - index) }));

async function renewed(stored, held, before?) {
  let reads = 0;
  async function read({ before = 'Infinity', limit }) {
    reads++;
    return stored.filter(({ id }) => Number(id) < Number(before)).slice(0, limit);
  }
  const renew = await renewStretch({ held: () => held, read }, before, LIMIT);
  return { ...renew(held), reads };
}

test('what is new at the top joins a long list with no gap, however much of it is held', async () => {
  const held = { items: items(1000, 301), isWhole: false };
  expect(await renewed(items(1003, 1), held)).toEqual({
    items: items(1003, 301),
    isWhole: false,
    reads: 1,
  });
  expect(await renewed(items(1025, 1), held)).toEqual({
    items: items(1025, 301),
    isWhole: false,
    reads: 3,
  });
  expect((await renewed(items(2000, 1), held)).items).toEqual(items(2000, 1801));
});

test('a stretch far down takes its changes and losses, and leaves the rest', async () => {
  const stored = items(100, 1).filter(({ id }) => id !== '45');
  stored.find(({ id }) => id === '47').status = 'closed';
  const held = { items: items(100, 1), isWhole: true };
  expect(await renewed(stored, held, '50')).toEqual({ items: stored, isWhole: true, reads: 1 });
});

test('the list starts, grows at its foot, and knows its end', async () => {
  let held = await renewed(items(22, 1), { items: [], isWhole: false });
  expect(held).toEqual({ items: items(22, 13), isWhole: false, reads: 1 });
  held = await renewed(items(22, 1), held, '15');
  expect(held).toEqual({ items: items(22, 5), isWhole: false, reads: 1 });
  held = await renewed(items(22, 1), held, '5');
  expect(held).toEqual({ items: items(22, 1), isWhole: true, reads: 1 });
});
