import { LlamaText, resolveChatWrapper } from 'node-llama-cpp';
import type { ChatHistoryItem, ChatWrapper, LlamaModel, Token, Tokenizer } from 'node-llama-cpp';

export interface Message {
  role: 'system' | 'user' | 'model';
  text: string;
}

/** Marks where the model's answer starts, whatever the template puts around it. */
const ANSWER_MARK = '\uE000answer\uE000';

/** The model's own template, with its thinking closed in its own format: commands are too short. */
export function chatWrapperOf(model: LlamaModel): ChatWrapper {
  return resolveChatWrapper(model, {
    warningLogs: false,
    customWrapperSettings: {
      qwen: { thoughts: 'discourage' },
      gemma4: { reasoning: false },
      harmony: { reasoningEffort: 'low', todayDate: null },
      'llama3.1': { todayDate: null },
      'llama3.2-lightweight': { todayDate: null },
      jinjaTemplate: { reasoning: false },
    },
  });
}

/** The conversation, up to the first character of the model's next answer. */
export function renderChat(wrapper: ChatWrapper, messages: Message[]): LlamaText {
  const chatHistory = [...messages, { role: 'model', text: ANSWER_MARK }].map(
    ({ role, text }): ChatHistoryItem => {
      if (role === 'model') return { type: role, response: [text] };
      return { type: role === 'system' ? 'system' : 'user', text };
    },
  );
  const { values } = wrapper.generateContextState({ chatHistory }).contextText;
  const last = values.findLastIndex(
    (part) => typeof part === 'string' && part.includes(ANSWER_MARK),
  );
  const holder = values[last] as string;
  return LlamaText(values.slice(0, last), holder.slice(0, holder.lastIndexOf(ANSWER_MARK)));
}

/**
 * llama.cpp keeps plain text from becoming a control token, but not from becoming an added one such
 * as `<think>` or `<tool_call>`. This spells those out a character at a time.
 */
export function fencedTokenizer(model: LlamaModel): Tokenizer {
  const spelledOut = (token: Token): Token[] => {
    const { userDefined, control } = model.getTokenAttributes(token);
    if (!userDefined && !control) return [token];
    const characters = [...model.detokenize([token], true)];
    return characters.flatMap((character) => model.tokenize(character, false, 'trimLeadingSpace'));
  };
  const tokenize = (text: string, special?: boolean, options?: 'trimLeadingSpace') => {
    const tokens = model.tokenize(text, special, options);
    return special ? tokens : tokens.flatMap(spelledOut);
  };
  // Its detokenizer and the rest come along.
  return Object.assign(tokenize as Tokenizer, model.tokenizer);
}
