import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { readGgufFileInfo } from 'node-llama-cpp';
import { openLlama } from '../../../models/engine/load-model.ts';

const WITH_TOOLS = path.join(import.meta.dirname, 'chatml-with-tools.jinja');

/** Writes a model process that uses llama-server, on as many threads as ours, and gives its path. */
export async function writeLlamaServerEntry(binary, model, folder) {
  const { metadata } = await readGgufFileInfo(model, { readTensorInfo: false });
  const llama = await openLlama();
  const args = [
    ...['--threads', `${llama.maxThreads}`, '--flash-attn', llama.gpu ? 'auto' : 'off'],
    ...['--parallel', '1', '--jinja', '--no-warmup', '--no-webui', '--offline'],
    ...['--reasoning', 'off', '--fit', llama.gpu ? 'on' : 'off'],
    ...(metadata.tokenizer.chat_template?.includes('tools')
      ? []
      : ['--chat-template-file', WITH_TOOLS]),
  ];
  await llama.dispose();
  const entry = path.join(folder, 'llama-server-process.mjs');
  const agent = JSON.stringify(import.meta.resolve('./llama-server-agent.ts'));
  const settings = JSON.stringify({ binary, args, folder });
  writeFileSync(entry, `await (await import(${agent})).serveWithLlamaServer(${settings});\n`);
  return entry;
}
