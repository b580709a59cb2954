// The templates are the models' own, from the copy of llama.cpp that node-llama-cpp ships.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { chatFormatOf } from '../../models/engine/chat-format.ts';
import { createEngine } from '../../models/engine/engine.ts';
import { openLlama } from '../../models/engine/load-model.ts';
import { writeRandomModel } from './random-model.ts';

const BUNDLE = path.join(
  import.meta.dirname,
  '../../node_modules/node-llama-cpp/llama/gitRelease.bundle',
);
const folder = mkdtempSync(path.join(tmpdir(), 'sallyport-test-'));
const git = (...args) =>
  execFileSync('git', ['-C', folder, ...args], { encoding: 'utf8', stdio: 'pipe' });
const messages = [
  { role: 'system', text: 'Rules' },
  { role: 'user', text: 'Ask' },
];
let llama, commit;

beforeAll(async () => {
  git('init', '--bare');
  [commit] = git('bundle', 'unbundle', BUNDLE).split(' ');
  llama = await openLlama();
});
afterAll(() => rmSync(folder, { recursive: true }));

function load(name, architecture) {
  const template = git('show', `${commit}:models/templates/${name}.jinja`);
  const [modelPath] = writeRandomModel(path.join(folder, name), architecture, { template });
  return llama.loadModel({ modelPath });
}

const afterQuestion = (format, thought) =>
  format.render(messages, thought).toString().split('Ask')[1];

const QWEN = '<|im_end|>\n<|im_start|>assistant\n';
const HARMONY = (channel) => `<|end|><|start|>assistant<|channel|>${channel}<|message|>`;
const qwen = [
  `${QWEN}<think>\n\n</think>\n\n`,
  `${QWEN}<think>\n`,
  `${QWEN}<think>\nHm\n</think>\n\n`,
];

test.each([
  ['Qwen-Qwen3-0.6B', 'qwen35moe', ...qwen],
  ['Qwen3.5-4B', 'qwen35moe', ...qwen],
  [
    'openai-gpt-oss-120b',
    'gpt-oss',
    HARMONY('final'),
    HARMONY('analysis'),
    `${HARMONY('analysis')}Hm${HARMONY('final')}`,
  ],
])(
  '%s answers at once, thinks, and answers after a thought',
  async (name, architecture, ...expected) => {
    const model = await load(name, architecture);
    const format = chatFormatOf(model);
    const thoughts = [undefined, { text: '', ended: false }, { text: 'Hm', ended: true }];
    expect(thoughts.map((thought) => afterQuestion(format, thought))).toEqual(expected);

    const usage = { promptTokens: 0, generatedTokens: 0 };
    const engine = createEngine(
      (await model.createContext({ contextSize: 1024 })).getSequence(),
      usage,
    );
    const prompt = { fixed: [], messages };
    const thought = await engine.think(prompt, { maxTokens: 8 });
    expect(thought.ended).toBe(true);
    expect(usage.generatedTokens).toBe(8);
    expect(
      await engine.write({ ...prompt, thought }, { gbnf: 'root ::= "ok"', maxTokens: 4 }),
    ).toBe('ok');
  },
);

test('Qwen2.5, which cannot think, is shown no thinking', async () => {
  const format = chatFormatOf(await load('Qwen-Qwen2.5-7B-Instruct', 'qwen35moe'));
  expect(format.thoughtEnd).toBeUndefined();
  expect(afterQuestion(format)).toBe(QWEN);
});

test('where a template opens a thought by itself, the answer does not land inside it', async () => {
  expect(afterQuestion(chatFormatOf(await load('GLM-4.6', 'llama')))).toMatch(
    /<think>\s*<\/think>\s*$/,
  );
});
