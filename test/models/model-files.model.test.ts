import { appendFileSync, copyFileSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { statSync, truncateSync } from 'node:fs';
import { createHash } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { addKb, converse, ENV } from '../drawer/drawer-workspace.ts';
import { openTestWorkspace } from '../support/workspace.ts';
import { writeRandomModel } from './random-model.ts';

let workspace;
beforeAll(async () => {
  workspace = await openTestWorkspace({ env: ENV });
  await workspace.run('agent.enable');
  await addKb(workspace, 'shop');
});
afterAll(() => workspace.close());

const write = (name, architecture, parts) =>
  writeRandomModel(workspace.file(name, ''), architecture, { parts });
const add = (path) => workspace.run('model.add', { path });

test('a split hybrid model is added by any part and runs, until a later part is changed', async () => {
  const parts = write('split', 'qwen35moe', 3);
  await add(parts[1]);
  const bytes = Buffer.concat(parts.map((part) => readFileSync(part)));
  expect((await workspace.run('model.list')).models).toMatchObject([
    {
      name: 'split',
      path: parts[0],
      architecture: 'qwen35moe',
      sizeBytes: bytes.length,
      sha256: createHash('sha256').update(bytes).digest('hex'),
    },
  ]);

  const drawer = await converse(workspace, 'shop');
  drawer.onEvent = ({ type }) =>
    ['plan', 'text'].includes(type) && workspace.call('drawer.stop', { session: drawer.session });
  const { error, usage } = await drawer.ask('How many orders are there?', { mode: 'explore' });
  expect(error?.code).not.toBe('model_unavailable');
  expect(usage.generatedTokens).toBeGreaterThan(0);

  appendFileSync(parts[2], ' ');
  expect((await drawer.ask('And now?')).error.message).toMatch(/has changed since it was approved/);
});

test.each([
  ['missing', ([, , last]) => rmSync(last), /no file .*00003-of-00003/],
  ['cut', ([, , last]) => truncateSync(last, statSync(last).size - 100), /00003.gguf is cut short/],
  ['out of place', ([first, second]) => copyFileSync(second, first), /missing or mixed up/],
])('a split model is refused with a part %s', async (name, damage, message) => {
  const parts = write(name, 'llama', 3);
  damage(parts);
  await expect(add(parts[0])).rejects.toThrow(message);
});

test('one part under a plain name is refused', async () => {
  const [first] = write('renamed', 'llama', 2);
  renameSync(first, `${first}.gguf`);
  await expect(add(`${first}.gguf`)).rejects.toThrow(/missing or mixed up/);
});
