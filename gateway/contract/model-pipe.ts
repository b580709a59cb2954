import { z } from 'zod';
import { step, type Action, type ActionStatus } from './action.ts';
import { errorBody, type ErrorBody, type Refusal } from './errors.ts';
import type { WantedProperty } from './knowledge/extraction.ts';
import { count } from './names.ts';
import {
  windowFill,
  contextItem,
  gpuShare,
  type Assistant,
  type ContextItem,
  type Mode,
} from './operations/drawer.ts';

/** What the model process is started with, as its one argument. */
export interface ModelJob {
  /** `inspect` reads the file's header, answers with `facts` and ends. */
  task: 'inspect' | 'serve';
  /** One file, or the parts of a split one in order. */
  parts: [string, ...string[]];
  contextTokens: number;
  /** Where the state after the fixed prefix is kept. */
  prefixFolder?: string;
}

/** An earlier turn. It has none of its old results and replies, which were released under older labels. */
export interface PastTurn {
  message: string;
  /** Its last read, run again under today's labels. */
  answer?: Action;
  writes: { operation: string; status: ActionStatus }[];
}

/** Slow work on the knowledgebase that the session's owner asked for, and that has not ended. */
export interface RunningJob {
  operation: string;
  status: ActionStatus;
  progress?: { done: number; total: number };
}

export interface Turn {
  key: string;
  kb: string;
  mode: Mode;
  assistant?: Assistant;
  context: ContextItem[];
  jobs: RunningJob[];
  /** Whether it is to send each prompt back, for the transcript. */
  showsPrompts: boolean;
  /** Given when the process must forget the conversation that it holds, and take up this one. */
  history?: PastTurn[];
  /** How many of the conversation's cards the ledger has as waiting. */
  waiting: number;
  cause: { message: string } | { decision: { status: ActionStatus; error?: ErrorBody } };
}

export type ToModel =
  | ({ type: 'turn' } & Turn)
  | { type: 'answer'; answer: Action | Refusal }
  | { type: 'stop' }
  /** Answered by `done`, with `values`. */
  | { type: 'extract'; text: string; properties: WantedProperty[] };

const modelFacts = z.strictObject({
  title: z.string().max(500).optional(),
  architecture: z.string().max(200),
  licence: z.string().max(200).optional(),
  contextTokens: count,
  memoryBytes: count,
  gpu: gpuShare.optional(),
});
export type ModelFacts = z.infer<typeof modelFacts>;

/** One JSON value to a line. The gateway trusts none of it. */
export const fromModel = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('facts'), facts: modelFacts }),
  /** The model could not be loaded, and the process is ending. */
  z.strictObject({ type: z.literal('unusable'), reason: z.string() }),
  z.strictObject({ type: z.literal('thinking') }),
  z.strictObject({ type: z.literal('context_wanted'), item: contextItem }),
  z.strictObject({ type: z.literal('plan'), text: z.string() }),
  z.strictObject({ type: z.literal('prompt'), text: z.string() }),
  z.strictObject({ type: z.literal('text'), text: z.string() }),
  z.strictObject({
    type: z.literal('submit'),
    key: z.string(),
    step,
    reason: z.string().optional(),
    /** A read for the boot context. The audit log has it, and the transcript leaves it out. */
    background: z.boolean().optional(),
  }),
  z.strictObject({
    type: z.literal('done'),
    error: errorBody.optional(),
    values: z.array(z.string().nullable()).optional(),
    fill: windowFill.optional(),
    promptTokens: count,
    generatedTokens: count,
  }),
]);
export type FromModel = z.infer<typeof fromModel>;
