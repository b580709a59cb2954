import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { REFERENCE_FILE, referencePage } from '../../scripts/build/reference-page.ts';

test('docs/reference.md is current; if not, run `npm run docs`', async () => {
  expect(readFileSync(REFERENCE_FILE, 'utf8')).toBe(await referencePage());
});
