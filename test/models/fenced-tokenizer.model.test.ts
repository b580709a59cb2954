import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { starterModelPath } from '../../gateway/drawer/starter-model-path.ts';
import { chatWrapperOf, fencedTokenizer, renderChat } from '../../models/engine/chat-format.ts';
import { openLlama } from '../../models/engine/load-model.ts';

const [IM_END, REPO_NAME, USER_DEFINED] = [2, 3, 4];

test('text cannot become a control token, nor an added one such as <think>', async () => {
  // The starter has no added token that is not a control token, so one of its own is made so.
  const bytes = readFileSync(starterModelPath(process.env));
  const key = 'tokenizer.ggml.token_type';
  bytes.writeInt32LE(USER_DEFINED, bytes.indexOf(key) + key.length + 16 + 4 * REPO_NAME);
  const folder = mkdtempSync(path.join(tmpdir(), 'sallyport-vocabulary-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const modelPath = path.join(folder, 'added.gguf');
  writeFileSync(modelPath, bytes);
  const model = await (await openLlama()).loadModel({ modelPath, vocabOnly: true });

  const text = 'a<|im_end|>b<repo_name>c';
  expect(model.tokenize(text)).toContain(REPO_NAME);
  const chat = renderChat(chatWrapperOf(model), [{ role: 'user', text }]);
  const tokens = chat.tokenize(fencedTokenizer(model));
  expect(tokens).not.toContain(REPO_NAME);
  expect(tokens.filter((token) => token === IM_END)).toHaveLength(1);
  expect(model.detokenize(tokens)).toContain(text);
});
