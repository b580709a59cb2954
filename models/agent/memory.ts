import { GATE_LIMITS } from '../../gateway/contract/limits.ts';
import type { Message } from '../engine/chat-format.ts';
import type { Command } from './command-syntax.ts';

/** One message by the person, and all that followed from it. */
interface Exchange {
  request: string;
  /** The text that commands may copy from. */
  typed: string[];
  messages: Message[];
  tried: Set<string>;
}

export type Memory = ReturnType<typeof createMemory>;

export function createMemory() {
  let current: Exchange = { request: '', typed: [], messages: [], tried: new Set() };
  const exchanges = [current];

  function add(role: 'user' | 'model', text: string): void {
    current.messages.push({ role, text });
  }

  /** Many templates insist that the two sides take turns, and a turn may have been cut short. */
  function closeTurn(): void {
    if (current.messages.at(-1)?.role === 'user') add('model', 'say Stopped.');
  }

  return {
    /** What it was told of the conversation before it took it up. */
    earlier: [] as string[],
    /** The boot context that it last read. */
    shown: undefined as { context: string; types: number } | undefined,
    add,
    closeTurn,
    begin(request: string): void {
      // A message that got only words back may have been half a request.
      const unfinished = current.tried.size === 0 ? [current.request] : [];
      current = { request, typed: [...unfinished, request], messages: [], tried: new Set() };
      exchanges.push(current);
      add('user', request);
    },
    /** More words by the person, such as the reason for a rejection. */
    hear: (text: string) => void current.typed.push(text),
    request: () => current.request.slice(0, GATE_LIMITS.reasonChars).toWellFormed(),
    typed: () => current.typed.join('\n'),
    evidence: () =>
      exchanges
        .flatMap(({ messages }) => messages.filter(({ role }) => role === 'user'))
        .map(({ text }) => text)
        .join('\n'),
    hasTried: (command: Command) => current.tried.has(JSON.stringify(command)),
    markTried: (command: Command) => void current.tried.add(JSON.stringify(command)),

    /** Forgets the oldest exchanges, and then the oldest steps of this one, until the rest fit. */
    messages(mostTokens: number, tokensOf: (message: Message) => number): Message[] {
      const all = () => exchanges.flatMap(({ messages }) => messages);
      const size = () => all().reduce((sum, message) => sum + tokensOf(message), 0);
      if (size() <= mostTokens) return all();
      // Well below the limit, as each cut makes the model read the conversation again.
      while (exchanges.length > 1 && size() > mostTokens / 2) exchanges.shift();
      while (current.messages.length > 3 && size() > mostTokens) current.messages.splice(1, 2);
      return all();
    },
  };
}
