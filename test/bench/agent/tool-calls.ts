import { LlamaGrammarEvaluationState } from 'node-llama-cpp';
import { chatWrapperOf, renderChat } from '../../../models/engine/chat-format.ts';
import { createEngine } from '../../../models/engine/engine.ts';
import { jsonGbnf } from '../../../models/engine/json-gbnf.ts';
import { jsonSignature } from '../../../models/engine/json-signature.ts';
import { openLlama, openWindow } from '../../../models/engine/load-model.ts';
import { isAccepted, toolCallCases } from '../../models/toolcall-cases.ts';

const CASES = 100;
const MAX_TOKENS = 100;

/** The same prompt, under our grammar and under the one that the library makes of the schema. */
export async function toolCalls(modelPath) {
  const llama = await openLlama();
  const model = await llama.loadModel({ modelPath });
  const sequence = await openWindow(model, 2048);
  const engine = createEngine(sequence, { promptTokens: 0, generatedTokens: 0 });

  async function stock(messages, schema) {
    const grammar = await llama.createGrammarForJsonSchema(schema);
    const grammarEvaluationState = new LlamaGrammarEvaluationState({ model, grammar });
    const prompt = renderChat(chatWrapperOf(model), messages).tokenize(model.tokenizer);
    await sequence.adaptStateToTokens(prompt.slice(0, -1), false);
    const tokens = [];
    for await (const token of sequence.evaluate(prompt.slice(sequence.nextTokenIndex), {
      grammarEvaluationState,
    })) {
      if (tokens.push(token) === MAX_TOKENS || model.detokenize(tokens).endsWith('\n\n')) break;
    }
    return model.detokenize(tokens);
  }

  const right = { ours: 0, peer: 0 };
  for (const { request, description, schema, accepted } of toolCallCases().slice(0, CASES)) {
    const text = `${description} Write the input as JSON:\n${jsonSignature(schema)}`;
    const messages = [{ role: 'user', text: `${request}\n\n${text}` }];
    const judge = (writing) =>
      writing.then((json) => isAccepted(JSON.parse(json), accepted)).catch(() => false);
    right.ours += await judge(
      engine.write({ fixed: [], messages }, { gbnf: jsonGbnf(schema), maxTokens: MAX_TOKENS }),
    );
    right.peer += await judge(stock(messages, schema));
  }
  await llama.dispose();
  const ratio = right.ours / right.peer;
  return [
    {
      name: `right inputs, of ${CASES}`,
      ...right,
      unit: 'calls',
      ratio,
      target: 'no fewer',
      met: right.ours >= right.peer,
    },
  ];
}
