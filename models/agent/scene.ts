import { DRAWER_LIMITS } from '../../gateway/contract/limits.ts';
import type { PastTurn, Turn } from '../../gateway/contract/model-pipe.ts';
import type { Message } from '../engine/chat-format.ts';
import type { Engine, Prompt } from '../engine/engine.ts';
import { bootContext } from './boot-context.ts';
import type { Gate } from './gate.ts';
import { instructionsFor } from './instructions.ts';
import type { Memory } from './memory.ts';
import type { ReviewedTool } from './outside-tools.ts';
import { showAnswer } from './show-answer.ts';
import type { Ontology } from './vocabulary.ts';

/** What the model has before it in one turn. */
export interface Scene {
  ontology: Ontology;
  outside: ReviewedTool[];
  /** The context without its first line, whose counts a small model would give as any answer. */
  evidence: string;
  /** The most that one result may take. */
  resultChars: number;
  prompt(): Prompt;
}

/** What a chat template puts around a message, at most. */
const MESSAGE_TOKENS = 8;

/** Told, and not acted out as messages, whose pattern a small model would go on to copy. */
function recall(history: PastTurn[], mostChars: number): string[] {
  const share = Math.floor(mostChars / (2 * history.length));
  return history.flatMap(({ message, answer, writes }) => [
    `Earlier, the person wrote: ${JSON.stringify(message.slice(0, share))}`,
    ...(answer ? [showAnswer(answer, share)] : []),
    ...writes.map(({ operation, status }) => `Its ${operation} is ${status}.`),
  ]);
}

/** Half of the window is kept for the conversation and its results. */
export async function openScene(
  engine: Engine,
  memory: Memory,
  turn: Turn,
  gate: Gate,
): Promise<Scene> {
  const tokensOf = ({ text }: Message) => engine.countTokens(text) + MESSAGE_TOKENS;
  const total = (messages: Message[]) => messages.reduce((sum, one) => sum + tokensOf(one), 0);
  const { fixed, reminders } = instructionsFor(turn.mode);
  const spare = engine.contextTokens / 2 - total([...fixed, ...reminders]);
  if (turn.history) memory.earlier = recall(turn.history, engine.contextTokens / 4);
  const { ontology, outside, text } = await bootContext(gate, engine, turn, spare);
  // A changed context means reading all that follows it again. After its own card the model knows
  // what changed, unless that brought new tables.
  const types = ontology.types.length;
  if ('message' in turn.cause || memory.shown?.types !== types) {
    memory.shown = { context: [text, ...memory.earlier].join('\n'), types };
  }
  const { context } = memory.shown;
  const setting: Message[] = [
    { role: 'user', text: context },
    { role: 'model', text: 'say Ready.' },
    ...reminders,
  ];
  const answerTokens =
    DRAWER_LIMITS.inputTokens + (engine.canThink ? DRAWER_LIMITS.thoughtTokens : 0);
  const room = engine.contextTokens - total([...fixed, ...setting]) - answerTokens;
  // A token is seldom less than two characters, so one result takes at most half of the room.
  const resultChars = Math.max(room, 0);

  memory.closeTurn();
  if ('message' in turn.cause) memory.begin(turn.cause.message);
  else {
    const { status, error } = turn.cause.decision;
    memory.add('user', `Card: ${status}.${error ? ` ${error.message}` : ''}`);
    if (error) memory.hear(error.message);
  }
  const prompt = () => ({ fixed, messages: [...setting, ...memory.messages(room, tokensOf)] });
  return { ontology, outside, evidence: context.slice(context.indexOf('\n')), resultChars, prompt };
}
