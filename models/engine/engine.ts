import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { LlamaGrammarEvaluationState } from 'node-llama-cpp';
import type { ControlledEvaluateInputItem, LlamaContextSequence, Token } from 'node-llama-cpp';
import { SallyportError } from '../../gateway/contract/errors.ts';
import { chatWrapperOf, fencedTokenizer, renderChat, type Message } from './chat-format.ts';
import { END, search, type Found } from './search.ts';
import type { Syntax } from './syntax.ts';

export interface Prompt {
  /** The same in every conversation, and free of user data. Only this is ever saved to disk. */
  fixed: Message[];
  messages: Message[];
  /** Words that the model's answer is made to start with. */
  opening?: string;
}

export interface Budget {
  maxTokens: number;
  signal?: AbortSignal;
}

export interface Choosing extends Budget {
  /** Sentences this far below the best, in log-likelihood, are looked for too. */
  margin?: number;
}

export interface Writing extends Budget {
  gbnf?: string;
  onText?: (text: string) => void;
}

/** Running totals, which an engine adds to. Tokens that came from the cache are not counted. */
export type TokenCounts = Record<'promptTokens' | 'generatedTokens', number>;

export type Engine = ReturnType<typeof createEngine>;

/** Sorting the whole vocabulary costs as much as a small model's whole pass. */
const SCORED = { temperature: 1, topK: 1000, topP: 1 };
const SEARCH_BATCHES = 30;
/** A stop is noticed between batches of this size. */
const READ_BATCH_TOKENS = 256;
const LONGEST_CHARACTER_TOKENS = 4;

/** Runs one model. It takes a prompt and a budget, and knows nothing of knowledgebases. */
export function createEngine(
  sequence: LlamaContextSequence,
  usage: TokenCounts,
  prefixFolder?: string,
) {
  const { model } = sequence;
  const wrapper = chatWrapperOf(model);
  const tokenizer = fencedTokenizer(model);
  const tokensOf = (messages: Message[]) => renderChat(wrapper, messages).tokenize(tokenizer);
  const tokenize = (text: string) => tokenizer(text, false, 'trimLeadingSpace');

  /** Leaves exactly `tokens` in the cache, reading only those that are not there yet. */
  async function read(tokens: Token[], signal?: AbortSignal) {
    await sequence.adaptStateToTokens(tokens, false);
    while (sequence.nextTokenIndex < tokens.length) {
      signal?.throwIfAborted();
      const from = sequence.nextTokenIndex;
      await sequence.evaluateWithoutGeneratingNewTokens(
        tokens.slice(from, from + READ_BATCH_TOKENS),
      );
    }
  }

  async function restorePrefix(fixed: Message[], tokens: Token[], signal?: AbortSignal) {
    // Whatever this shares with the real prompt holds nothing of the person's.
    const alone = tokensOf([...fixed, { role: 'user', text: '?' }]);
    const prefix = alone.slice(
      0,
      Math.max(
        0,
        alone.findIndex((token, at) => token !== tokens[at]),
      ),
    );
    const holdsPrefix = () =>
      sequence.compareContextTokens(prefix).firstDifferentIndex >= prefix.length;
    if (!prefixFolder || holdsPrefix()) return;
    const file = path.join(prefixFolder, createHash('sha256').update(prefix.join()).digest('hex'));
    await sequence.clearHistory();
    // A file that is missing, damaged or cannot be written only costs the time to read the prefix.
    if (existsSync(file))
      await sequence
        .loadStateFromFile(file, { acceptRisk: true })
        .catch(() => sequence.clearHistory());
    if (!holdsPrefix()) {
      await read(prefix, signal);
      const partial = `${file}.${crypto.randomUUID()}`;
      await sequence
        .saveStateToFile(partial)
        .then(() => rename(partial, file))
        .catch(() => rm(partial, { force: true }));
    }
    await sequence.takeCheckpoint();
  }

  /** Reads all of a prompt but its last token, whose pass gives the first scores. */
  async function prepare({ fixed, messages, opening = '' }: Prompt, budget: Budget) {
    const tokens = [...tokensOf([...fixed, ...messages]), ...tokenize(opening)];
    if (tokens.length + budget.maxTokens > sequence.contextSize) {
      const message = `This needs ${tokens.length + budget.maxTokens} tokens, and the model's window holds ${sequence.contextSize}. Ask for less, or use a model with a longer context.`;
      throw new SallyportError('too_large', message);
    }
    await restorePrefix(fixed, tokens, budget.signal);
    usage.promptTokens += tokens.length - sequence.compareContextTokens(tokens).firstDifferentIndex;
    await read(tokens.slice(0, -1), budget.signal);
    await sequence.takeCheckpoint();
    return tokens;
  }

  async function score(tokens: Token[], firstScored: number, signal?: AbortSignal) {
    signal?.throwIfAborted();
    await sequence.adaptStateToTokens(tokens.slice(0, firstScored), false);
    const from = sequence.nextTokenIndex;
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
    countTokens: (text: string) => tokenize(text).length,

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
