// The second peer: the same model and operations, through llama-server's chat API with tools.
import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { DRAWER_LIMITS } from '../../../gateway/contract/limits.ts';
import { serve } from '../../../models/serve.ts';
import { startLlamaServer } from './llama-server-client.ts';
import { llamaServerSchema } from './llama-server-schema.ts';
import { extractionFor, functionsFor, messageFor, SYSTEM_PROMPT } from './stock-prompt.ts';

const CHAT = '/v1/chat/completions';
const SAMPLING = { temperature: 0, cache_prompt: true };

function createAgent(server, folder, usage) {
  let messages;
  let heldMode;

  /** One streamed answer, put together. */
  async function answer(tools, maxTokens, gate) {
    const message = { role: 'assistant', content: '' };
    const calls = [];
    const body = { ...SAMPLING, messages, tools, max_tokens: maxTokens };
    for await (const { choices, timings, error } of server.stream(CHAT, body, gate.signal)) {
      if (error) throw new Error(error.message);
      const { content, tool_calls: pieces = [] } = choices[0]?.delta ?? {};
      if (content) gate.tell({ type: 'text', text: content });
      message.content += content ?? '';
      for (const { index, id, function: piece } of pieces) {
        // Its first token counts as soon as it is written.
        if (piece.name) gate.tell({ type: 'plan', text: piece.name });
        calls[index] ??= { id, type: 'function', function: { name: piece.name, arguments: '' } };
        calls[index].function.arguments += piece.arguments ?? '';
      }
      usage.promptTokens += timings?.prompt_n ?? 0;
      usage.generatedTokens += timings?.predicted_n ?? 0;
    }
    return { ...message, tool_calls: calls };
  }

  async function converse(turn, gate) {
    const functions = functionsFor(turn, gate, llamaServerSchema);
    const tools = Object.entries(functions).map(([name, { description, params }]) => ({
      type: 'function',
      function: { name, description, parameters: params },
    }));
    const slot = { filename: `${turn.mode}.slot` };
    const isSaved = existsSync(path.join(folder, slot.filename));
    if (isSaved && heldMode !== turn.mode) await server.post('/slots/0?action=restore', slot);
    heldMode = turn.mode;
    if (turn.history) messages = [{ role: 'system', content: SYSTEM_PROMPT }];
    messages.push({ role: 'user', content: await messageFor(turn, gate) });

    // A turn has as many tokens as the stock chat session's has.
    while (usage.generatedTokens < DRAWER_LIMITS.replyTokens) {
      const message = await answer(tools, DRAWER_LIMITS.replyTokens - usage.generatedTokens, gate);
      if (!isSaved) await server.post('/slots/0?action=save', slot);
      const calls = message.tool_calls.map((call) => [call, JSON.parse(call.function.arguments)]);
      messages.push(message);
      if (calls.length === 0) return;
      for (const [{ id, function: called }, input] of calls) {
        const result = await functions[called.name].handler(input);
        messages.push({ role: 'tool', tool_call_id: id, content: JSON.stringify(result) });
      }
    }
  }

  async function extract(text, properties) {
    const { schema, asked } = extractionFor(text, properties);
    const names = Object.keys(schema.properties);
    heldMode = undefined;
    const { choices } = await server.post(CHAT, {
      ...SAMPLING,
      messages: [{ role: 'user', content: asked }],
      max_tokens: DRAWER_LIMITS.replyTokens,
      json_schema: { ...schema, required: names },
    });
    const values = JSON.parse(choices[0].message.content);
    return names.map((name) => values[name]);
  }
  return { converse, extract };
}

/** Stands where the model process does. `folder` takes the socket and the saved slots. */
export async function serveWithLlamaServer({ binary, args, folder }) {
  const { task, parts, contextTokens } = JSON.parse(process.argv[2]);
  if (task === 'inspect') return import('../../../models/process.ts');
  const socket = path.join(folder, 'server.sock');
  rmSync(socket, { force: true });
  const model = ['--model', parts[0], '--ctx-size', `${contextTokens}`];
  const server = await startLlamaServer(
    binary,
    [...args, ...model, '--slot-save-path', folder],
    socket,
  );
  const usage = { promptTokens: 0, generatedTokens: 0 };
  await serve(createAgent(server, folder, usage), usage);
}
