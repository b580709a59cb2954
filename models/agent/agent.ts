import { isPending, type Step } from '../../gateway/contract/action.ts';
import { SallyportError } from '../../gateway/contract/errors.ts';
import type { JsonObject } from '../../gateway/contract/json.ts';
import type { WantedProperty } from '../../gateway/contract/knowledge/extraction.ts';
import { DRAWER_LIMITS } from '../../gateway/contract/limits.ts';
import type { Turn } from '../../gateway/contract/model-pipe.ts';
import type { WindowFill } from '../../gateway/contract/operations/drawer.ts';
import { toolsOf } from '../../gateway/contract/modes.ts';
import type { Engine } from '../engine/engine.ts';
import type { Syntax } from '../engine/syntax.ts';
import type { Thought } from '../engine/thinking.ts';
import { commandSyntax, type Command } from './command-syntax.ts';
import { extract } from './extract.ts';
import { findValues } from './find-values.ts';
import { resultOf, type Answer, type Gate } from './gate.ts';
import { lookingAhead } from './look-ahead.ts';
import { createMemory, type Memory } from './memory.ts';
import { inputRequest, onKb } from './operation-input.ts';
import { repairHint, type Repair } from './repair-hint.ts';
import { replyEnding } from './reply-ending.ts';
import { replyGbnf } from './reply-gbnf.ts';
import { openScene, type Scene } from './scene.ts';
import { DOUBT_MARGIN, secondOpinion } from './second-opinion.ts';
import { showAnswer } from './show-answer.ts';
import { showingPrompts } from './show-prompts.ts';
import { statusOpening } from './status-opening.ts';
import { vocabularyOf } from './vocabulary.ts';

export interface Agent {
  converse(turn: Turn, gate: Gate): Promise<WindowFill>;
  extract(text: string, properties: WantedProperty[]): Promise<(string | null)[]>;
}

interface Engines {
  engine: Engine;
  reader: () => Promise<Engine>;
}

const COMMAND_TOKENS = 400;
const ERRORS_PER_TURN = 2;
/** A rival this near the best command, in log-likelihood, makes a model that can think do so. */
const CLOSE_CALL = 1.5;

async function takeTurn(
  { engine, reader }: Engines,
  memory: Memory,
  scene: Scene,
  turn: Turn,
  gate: Gate,
) {
  const { signal } = gate;
  const operations = toolsOf(turn, scene.outside);
  const request = memory.request();
  let lastInput: JsonObject = {};
  const submit = (step: Step) => {
    lastInput = step.input;
    return gate.submit(onKb(turn.kb, step), { reason: request });
  };
  let errors = 0;
  let repair: Repair | undefined;
  const answers: Answer[] = [];

  const think = () =>
    engine.think(scene.prompt(), { maxTokens: DRAWER_LIMITS.thoughtTokens, signal });

  /** Thinking takes many times as long as a command, so it is kept for doubt and for errors. */
  async function choose(syntax: Syntax<Command>, hasResult: boolean) {
    const budget = { maxTokens: COMMAND_TOKENS, margin: hasResult ? 0 : DOUBT_MARGIN, signal };
    const found = await engine.choose(scene.prompt(), syntax, budget);
    const [first, second] = found;
    const isClose = first && second && first.score - second.score < CLOSE_CALL;
    const thought = isClose || answers.at(-1)?.error ? await think() : undefined;
    if (thought) {
      const [best] = await engine.choose({ ...scene.prompt(), thought }, syntax, {
        ...budget,
        margin: 0,
      });
      return { best, thought };
    }
    const doubt = { reader, mode: turn.mode, request, signal };
    return { best: hasResult ? first : await secondOpinion(found, doubt) };
  }

  async function say(thought?: Thought): Promise<void> {
    const opening = statusOpening(turn, answers);
    let isFirst = opening === '';
    const onText = (piece: string) => {
      gate.tell({ type: 'text', text: isFirst ? piece.trimStart() : piece });
      isFirst &&= piece.trim() === '';
    };
    if (opening) gate.tell({ type: 'text', text: opening });
    const start = `say ${opening}`.trimEnd();
    const gbnf = replyGbnf(`${scene.evidence}\n${memory.evidence()}`);
    const maxTokens = DRAWER_LIMITS.replyTokens;
    const text = await engine.write(
      { ...scene.prompt(), opening: start, thought },
      { gbnf, maxTokens, signal, onText },
    );
    const isNewMessage = 'message' in turn.cause;
    const rest = replyEnding(text, { words, isNewMessage, answers, lastInput });
    if (rest) gate.tell({ type: 'text', text: rest });
    memory.add('model', start + text + rest);
  }

  async function callWithJson(operation: string): Promise<Answer> {
    const { text, gbnf } = inputRequest(operation, scene.ontology, scene.outside);
    memory.add('user', text);
    const json = await engine.write(
      { ...scene.prompt(), thought: await think() },
      {
        gbnf,
        maxTokens: DRAWER_LIMITS.inputTokens,
        signal,
      },
    );
    memory.add('model', json);
    let step: Step;
    try {
      step = { operation, input: JSON.parse(json) as JsonObject };
    } catch {
      return { error: { code: 'too_large', message: 'That input was too long. Do less at once.' } };
    }
    if (memory.hasTried({ kind: 'call', step })) {
      return {
        error: { code: 'conflict', message: 'That call was made already. Use its result.' },
      };
    }
    memory.markTried({ kind: 'call', step });
    return submit(step);
  }

  async function discover(): Promise<Answer> {
    const found = await submit({ operation: 'ontology.suggest', input: {} });
    const changes = resultOf(found)?.changes;
    if (!Array.isArray(changes) || changes.length === 0) return found;
    return submit({ operation: 'ontology.correct', input: { changes } });
  }

  function carryOut(command: Exclude<Command, { kind: 'say' | 'keep' }>): Promise<Answer> {
    if (command.kind === 'json') return callWithJson(command.operation);
    memory.markTried(command);
    return command.kind === 'call' ? submit(command.step) : discover();
  }

  const asked = { request, typed: memory.typed(), operations };
  const known = vocabularyOf(scene.ontology, asked);
  const values = 'message' in turn.cause ? await findValues(gate, turn.kb, known, request) : [];
  const words = vocabularyOf(scene.ontology, { ...asked, values });
  for (let step = 0; step < DRAWER_LIMITS.stepsPerTurn; step++) {
    const hasResult = step > 0 || 'decision' in turn.cause;
    const offer = { words, request, operations, hasResult, isRepeat: memory.hasTried };
    const syntax = repair?.syntax ?? commandSyntax(offer);
    const { best, thought } = await choose(hasResult ? syntax : lookingAhead(syntax), hasResult);
    if (!best || best.value.kind === 'say') return say(thought);

    memory.add('model', best.text);
    if (best.value.kind === 'keep')
      return gate.tell({ type: 'context_wanted', item: best.value.item });
    gate.tell({ type: 'plan', text: best.text });
    const answer = await carryOut(best.value);
    answers.push(answer);
    signal.throwIfAborted();
    // The gateway reports a card. The model gets no chance to call it done.
    if ('status' in answer && isPending(answer.status)) return;
    if (answer.error && (++errors > ERRORS_PER_TURN || answer.error.code === 'unauthenticated')) {
      throw new SallyportError(answer.error.code, answer.error.message);
    }
    const called = best.value.kind === 'call' && { text: best.text, step: best.value.step };
    repair = called ? await repairHint(gate, turn.kb, called, answer) : undefined;
    memory.add('user', repair?.hint ?? showAnswer(answer, scene.resultChars));
  }
  const message = `The agent took ${DRAWER_LIMITS.stepsPerTurn} steps and did not finish. Ask for less at once.`;
  throw new SallyportError('budget_exhausted', message);
}

/** Holds one conversation at a time. */
export function createAgent(engines: Engines): Agent {
  let memory = createMemory();
  return {
    async converse(turn, gate) {
      if (turn.history) memory = createMemory();
      const scene = await openScene(engines.engine, memory, turn, gate);
      const shown = (engine: Engine) => (turn.showsPrompts ? showingPrompts(engine, gate) : engine);
      const used = { engine: shown(engines.engine), reader: () => engines.reader().then(shown) };
      await takeTurn(used, memory, scene, turn, gate);
      const { usedTokens, contextTokens } = engines.engine;
      return { usedTokens: usedTokens(), contextTokens };
    },
    extract: (text, properties) => extract(engines.engine, text, properties),
  };
}
