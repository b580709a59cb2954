import { LlamaGrammarEvaluationState } from 'node-llama-cpp';
import type { ControlledEvaluateInputItem, LlamaContextSequence, Token } from 'node-llama-cpp';
import { SallyportError } from '../../gateway/contract/errors.ts';
import { chatFormatOf, fencedTokenizer, type Message } from './chat-format.ts';
import { createPromptCache } from './prompt-cache.ts';
import { END, search, type Found } from './search.ts';
import type { Syntax } from './syntax.ts';
import type { Thought } from './thinking.ts';

export interface Prompt {
  /** The same in every conversation, and free of user data. Only this is ever saved to disk. */
  fixed: Message[];
  messages: Message[];
  /** Words that the model's answer is made to start with. */
  opening?: string;
  /** From `think`. With none, the model answers at once. */
  thought?: Thought;
}

interface Budget {
  maxTokens: number;
  signal?: AbortSignal;
}

export interface Choosing extends Budget {
  /** Sentences this far below the best, in log-likelihood, are looked for too. */
  margin?: number;
}

interface Writing extends Budget {
  gbnf?: string;
  onText?: (text: string) => void;
}

/** Running totals, which an engine adds to. Tokens that came from the cache are not counted. */
export type TokenCounts = Record<'promptTokens' | 'generatedTokens', number>;

export type Engine = ReturnType<typeof createEngine>;

/** Sorting the whole vocabulary costs as much as a small model's whole pass. */
const SCORED = { temperature: 1, topK: 1000, topP: 1 };
const SEARCH_BATCHES = 30;
const LONGEST_CHARACTER_TOKENS = 4;

/** Runs one model. It takes a prompt and a budget, and knows nothing of knowledgebases. */
export function createEngine(
  sequence: LlamaContextSequence,
  usage: TokenCounts,
  prefixFolder?: string,
) {
  const { model } = sequence;
  const format = chatFormatOf(model);
  const tokenizer = fencedTokenizer(model);
  const tokensOf = (messages: Message[], thought?: Thought) =>
    format.render(messages, thought).tokenize(tokenizer);
  const tokenize = (text: string) => tokenizer(text, false, 'trimLeadingSpace');
  const cache = createPromptCache(sequence, prefixFolder);

  /** Reads all of a prompt but its last token, whose pass gives the first scores. */
  async function prepare(prompt: Prompt, budget: Budget) {
    const { fixed, messages, opening = '', thought } = prompt;
    const tokens = [...tokensOf([...fixed, ...messages], thought), ...tokenize(opening)];
    if (tokens.length + budget.maxTokens > sequence.contextSize) {
      const message = `This needs ${tokens.length + budget.maxTokens} tokens, and the model's window holds ${sequence.contextSize}. Ask for less, or use a model with a longer context.`;
      throw new SallyportError('too_large', message);
    }
    const held = tokens.slice(0, -1);
    const sharedWith = (...others: Message[]) => {
      const other = tokensOf([...fixed, ...others, { role: 'user', text: '?' }], thought);
      const differs = held.findIndex((token, at) => token !== other[at]);
      return differs < 0 ? held.length : differs;
    };
    // What a prompt shares with one that has no messages holds nothing of the person's. Templates
    // drop the thinking of earlier answers, so the next prompt parts from this one before its end.
    const settled = () => sharedWith(...messages, { role: 'model', text: '?' });
    const before = sequence.tokenMeter.usedInputTokens;
    await cache.hold(held, { fixed: sharedWith(), settled }, budget.signal);
    usage.promptTokens += sequence.tokenMeter.usedInputTokens - before + 1;
    return tokens;
  }

  async function score(tokens: Token[], firstScored: number, signal?: AbortSignal) {
    signal?.throwIfAborted();
    const from = await cache.rewind(tokens.slice(0, firstScored));
    const batch = tokens.slice(from).map((token, index): ControlledEvaluateInputItem => {
      if (from + index < firstScored) return token;
      return [token, { generateNext: { probabilities: true, options: SCORED } }];
    });
    usage.generatedTokens += batch.length;
    const results = await sequence.controlledEvaluate(batch);
    return results.slice(firstScored - from).map((result) => {
      const probabilities = result?.next.probabilities ?? new Map<Token, number>();
      const least = Math.min(1, ...probabilities.values());
      return (token: number) => {
        const meant =
          token === END ? probabilities.keys().find((one) => model.isEogToken(one)) : token;
        const probability = probabilities.get(meant as Token) ?? least / 2;
        return Math.log(Math.max(probability, Number.MIN_VALUE));
      };
    });
  }

  return {
    contextTokens: sequence.contextSize,
    usedTokens: () => sequence.nextTokenIndex,
    countTokens: (text: string) => tokenize(text).length,
    canThink: format.thoughtEnd !== undefined,
    /** A prompt as the model reads it, in its own template. */
    render: ({ fixed, messages, opening = '', thought }: Prompt) =>
      format.render([...fixed, ...messages], thought).toString() + opening,

    /** Lets the model think in its own format, until it ends its thought or the budget does. */
    async think(prompt: Prompt, budget: Budget): Promise<Thought | undefined> {
      const end = format.thoughtEnd;
      if (end === undefined) return undefined;
      const before = await prepare({ ...prompt, thought: { text: '', ended: false } }, budget);
      const tokens: Token[] = [];
      let text = '';
      for await (const token of sequence.evaluate(before.slice(-1))) {
        budget.signal?.throwIfAborted();
        usage.generatedTokens++;
        tokens.push(token);
        text = model.detokenize(tokens, true);
        if (text.includes(end) || tokens.length >= budget.maxTokens) break;
      }
      return { text: (text.split(end)[0] ?? '').trimEnd(), ended: true };
    },

    /** The sentences of `syntax` that the model finds likeliest as its answer, best first. */
    async choose<Value>(
      prompt: Prompt,
      syntax: Syntax<Value>,
      budget: Choosing,
    ): Promise<Found<Value>[]> {
      const before = await prepare(prompt, budget);
      const pieces = new Map<string, Token[]>();
      const scorer = {
        tokenize(text: string) {
          const tokens = pieces.get(text) ?? tokenize(text);
          pieces.set(text, tokens);
          return tokens;
        },
        score: (tokens: number[], from: number) =>
          score([...before, ...(tokens as Token[])], before.length + from - 1, budget.signal),
      };
      return search(syntax, scorer, { maxBatches: SEARCH_BATCHES, margin: budget.margin ?? 0 });
    },

    /** The model's likeliest tokens one by one. There is no repeat penalty, which garbles ids. */
    async write(prompt: Prompt, writing: Writing): Promise<string> {
      const before = await prepare(prompt, writing);
      const grammar = writing.gbnf && (await model.llama.createGrammar({ grammar: writing.gbnf }));
      const grammarEvaluationState = grammar
        ? new LlamaGrammarEvaluationState({ model, grammar })
        : undefined;
      const written = before.slice(-LONGEST_CHARACTER_TOKENS);
      let pending: Token[] = [];
      let text = '';
      let left = writing.maxTokens;
      for await (const token of sequence.evaluate(before.slice(-1), { grammarEvaluationState })) {
        writing.signal?.throwIfAborted();
        usage.generatedTokens++;
        pending.push(token);
        const piece = model.detokenize(pending, false, written.slice(-LONGEST_CHARACTER_TOKENS));
        if (!piece.endsWith('\uFFFD') || pending.length >= LONGEST_CHARACTER_TOKENS) {
          written.push(...pending);
          pending = [];
          text += piece;
          writing.onText?.(piece);
        }
        if (--left === 0) break;
      }
      return text;
    },
  };
}
