import { mkdirSync, mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { DAY_MS } from '../../gateway/contract/limits.ts';
import { prefixFolderFor, prunePrefixes } from '../../gateway/drawer/prefix-cache.ts';

let cache, root;
beforeEach(() => {
  cache = mkdtempSync(path.join(tmpdir(), 'sallyport-test-'));
  root = path.join(cache, 'prefixes');
});
afterEach(() => rmSync(cache, { recursive: true }));

/** Files of 10 bytes, each named for the days since it was used. */
function save(model, days) {
  mkdirSync(path.join(root, model), { recursive: true });
  for (const ago of days) {
    const file = path.join(root, model, String(ago));
    writeFileSync(file, 'x'.repeat(10));
    utimesSync(file, new Date(Date.now() - ago * DAY_MS), new Date(0));
  }
}
const kept = (model) =>
  readdirSync(path.join(root, model))
    .map(Number)
    .sort((a, b) => a - b);
const upTo = (count) => Array.from({ length: count }, (_, index) => index);

test("loading a model deletes any model's prefixes that are long unused, or too many", async () => {
  save('busy', upTo(20));
  save('retired', [29, 31]);
  expect(await prefixFolderFor(cache, 'busy')).toBe(path.join(root, 'busy'));
  expect(kept('busy')).toEqual(upTo(14));
  expect(kept('retired')).toEqual([29]);
});

test('past the size limit, those that were used last stay', async () => {
  save('one', [1, 4]);
  save('two', [2, 3]);
  await prunePrefixes(root, 25);
  expect([kept('one'), kept('two')]).toEqual([[1], [2]]);
});
