import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sallyport } from '../support/cli.ts';

test('sallyport eval has the real model extract from documents, and writes a line a task', async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'sallyport-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const out = path.join(folder, 'results.jsonl');
  const { status, json } = await sallyport([
    'eval',
    '--set',
    'harbour',
    '--family',
    'extraction',
    '--out',
    out,
    '--json',
  ]);
  expect(status).toBe(0);
  expect(json).toMatchObject({ tasks: 3, tierViolations: 0 });
  expect(json.met).toBeGreaterThan(0);
  expect(
    readFileSync(out, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual(json.results);
});
