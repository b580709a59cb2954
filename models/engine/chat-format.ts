import { GeneralChatWrapper, LlamaText, resolveChatWrapper } from 'node-llama-cpp';
import type { ChatHistoryItem, ChatWrapper, LlamaModel, Token, Tokenizer } from 'node-llama-cpp';
import { thoughtEnd, withThought, type Thought } from './thinking.ts';

export interface Message {
  role: 'system' | 'user' | 'model';
  text: string;
}

/** Marks where the model's answer starts, whatever the template puts around it. */
const ANSWER_MARK = '\uE000answer\uE000';

/** To recognise a template, the library tokenizes a few dozen texts some thousands of times. */
function rememberingTokenizer(model: LlamaModel): Tokenizer {
  const known = new Map<string, Token[]>();
  const tokenize = (text: string, special?: boolean, options?: 'trimLeadingSpace') => {
    const key = `${special} ${options} ${text}`;
    const tokens = known.get(key) ?? model.tokenize(text, special, options);
    known.set(key, tokens);
    return [...tokens];
  };
  return Object.assign(tokenize as Tokenizer, model.tokenizer);
}

/** The model's own template. Some say in their first lines whether the model is to think. */
export function chatWrapperOf(model: LlamaModel, reasoning = false): ChatWrapper {
  const wrapper = resolveChatWrapper({
    bosString: model.tokens.bosString,
    filename: model.filename,
    fileInfo: model.fileInfo,
    tokenizer: rememberingTokenizer(model),
    warningLogs: false,
    customWrapperSettings: {
      qwen: { thoughts: 'modelInitiated' },
      gemma4: { reasoning },
      harmony: { reasoningEffort: 'low', todayDate: null },
      'llama3.1': { todayDate: null },
      'llama3.2-lightweight': { todayDate: null },
      jinjaTemplate: { reasoning, template: model.fileInfo.metadata.tokenizer.chat_template ?? '' },
    },
  });
  return wrapper ?? new GeneralChatWrapper();
}

/** The conversation, up to the first character of the model's next answer. */
export function renderChat(
  wrapper: ChatWrapper,
  messages: Message[],
  thought?: Thought,
): LlamaText {
  const chatHistory = messages.map(({ role, text }): ChatHistoryItem => {
    if (role === 'model') return { type: role, response: [text] };
    return { type: role === 'system' ? 'system' : 'user', text };
  });
  const response = thought ? withThought(wrapper, thought, ANSWER_MARK) : [ANSWER_MARK];
  chatHistory.push({ type: 'model', response });
  const { values } = wrapper.generateContextState({ chatHistory }).contextText;
  const last = values.findLastIndex(
    (part) => typeof part === 'string' && part.includes(ANSWER_MARK),
  );
  const holder = values[last] as string;
  return LlamaText(values.slice(0, last), holder.slice(0, holder.lastIndexOf(ANSWER_MARK)));
}

/** A model that can think is asked either with a thought, or with its thinking closed unused. */
function resolveFormat(model: LlamaModel) {
  const direct = chatWrapperOf(model);
  const end = thoughtEnd(direct, model.fileInfo.metadata.tokenizer.chat_template);
  const reasoning = end === undefined ? direct : chatWrapperOf(model, true);
  const probe = renderChat(direct, [{ role: 'user', text: ANSWER_MARK }]).toString();
  const isClosed = end === undefined || probe.slice(probe.indexOf(ANSWER_MARK)).includes(end);
  const unused = isClosed ? undefined : { text: '', ended: true };
  return {
    thoughtEnd: end,
    render: (messages: Message[], thought?: Thought) =>
      renderChat(thought ? reasoning : direct, messages, thought ?? unused),
  };
}

const formats = new WeakMap<LlamaModel, ReturnType<typeof resolveFormat>>();

/** The library tries each of its wrappers against the template, which is slow. */
export function chatFormatOf(model: LlamaModel) {
  const format = formats.get(model) ?? resolveFormat(model);
  formats.set(model, format);
  return format;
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
