import { mkdirSync, mkdtempSync, readdirSync, rmSync, truncateSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createEngine } from '../../models/engine/engine.ts';
import { openLlama, openWindow } from '../../models/engine/load-model.ts';
import { MOST_CHECKPOINTS } from '../../models/engine/prompt-cache.ts';
import { literal, oneOf } from '../../models/engine/syntax.ts';
import { SLIDING_WINDOW_TOKENS, writeRandomModel } from './random-model.ts';

const folder = mkdtempSync(path.join(tmpdir(), 'sallyport-test-'));
const llama = await openLlama();
afterAll(async () => {
  await llama.dispose();
  rmSync(folder, { recursive: true });
});

/** A character is a token to these models. */
const filler = (word, tokens) =>
  Array.from({ length: tokens }, (_, index) => `${word}${index}`)
    .join('')
    .slice(0, tokens);
const user = (text) => ({ role: 'user', text });
const said = { role: 'model', text: 'Done.' };
const PREFIX_TOKENS = 1000;
const fixed = [{ role: 'system', text: filler('rule', PREFIX_TOKENS) }];

const words = (...options) => options.map((word) => [word, word]);
const SYNTAX = oneOf(words('count', 'copy', 'show'), (verb) =>
  oneOf(words('ships', 'shares'), (noun) => literal('.', () => [{ end: `${verb} ${noun}` }])),
);
/** Sums are rounded differently in batches of different sizes. A wrong state is out by far more. */
const ROUNDING = 0.03;

describe.each(['llama', 'gpt-oss', 'qwen35moe'])('%s', (architecture) => {
  let model;
  beforeAll(async () => {
    const [modelPath] = writeRandomModel(path.join(folder, architecture), architecture);
    model = await llama.loadModel({ modelPath });
  });

  async function open(prefixFolder) {
    const sequence = await openWindow(model, 4096);
    const engine = createEngine(sequence, { promptTokens: 0, generatedTokens: 0 }, prefixFolder);
    async function ask(messages) {
      const before = sequence.tokenMeter.usedInputTokens;
      const found = await engine.choose({ fixed, messages }, SYNTAX, { maxTokens: 20, margin: 99 });
      return { found, tokensRead: sequence.tokenMeter.usedInputTokens - before };
    }
    return { ask, close: () => sequence.context.dispose() };
  }

  /** Asks, and checks every score against a window that has never held anything else. */
  async function checked(window, messages) {
    const fresh = await open();
    const expected = (await fresh.ask(messages)).found;
    await fresh.close();
    const { found, tokensRead } = await window.ask(messages);
    expect(found).toHaveLength(6);
    for (const { value, score } of found) {
      const error = score - expected.find((one) => one.value === value).score;
      expect(Math.abs(error)).toBeLessThan(ROUNDING);
    }
    return tokensRead;
  }

  function newFolder(name) {
    const made = path.join(folder, `${architecture}-${name}`);
    mkdirSync(made);
    return made;
  }

  test('a rewind of any depth scores as a fresh reading does', async () => {
    const window = await open(newFolder('rewinds'));
    const long = filler('row', 1000);
    for (const back of [1, 5, 5.5, 7].map((times) => times * SLIDING_WINDOW_TOKENS)) {
      await window.ask([user(long)]);
      await checked(window, [user(`${long.slice(0, -back)}?`)]);
    }
  });

  test('a conversation is read once, and the prefix is never read again', async () => {
    const window = await open(newFolder('steps'));
    const messages = [user(filler('table', 400))];
    await window.ask(messages);
    for (let step = 0; step <= MOST_CHECKPOINTS; step++) {
      messages.push(said, user(`${step}`));
      expect((await window.ask(messages)).tokensRead).toBeLessThan(300);
    }
    await checked(window, messages);
    expect(await checked(window, [user('Another conversation')])).toBeLessThan(300);
  });

  test('a prefix from disk scores as one that was read, and a damaged one is read again', async () => {
    const prefixes = newFolder('restored');
    await (await open(prefixes)).ask([user('A secret')]);
    expect(await checked(await open(prefixes), [user('Which ships?')])).toBeLessThan(300);

    const [file] = readdirSync(prefixes);
    truncateSync(path.join(prefixes, file), 10_000);
    const reread = await checked(await open(prefixes), [user('Which ships?')]);
    expect(reread).toBeGreaterThan(PREFIX_TOKENS);
    expect(await checked(await open(prefixes), [user('And now?')])).toBeLessThan(300);
  });
});
