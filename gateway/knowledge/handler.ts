import type { z } from 'zod';
import type { DiffEntry } from '../contract/action.ts';
import type { ActuatorCall, Progress } from '../contract/actuator.ts';
import type { Json, JsonObject } from '../contract/json.ts';
import type { Provenance } from '../contract/labels.ts';
import type { Operation } from '../contract/operation.ts';
import type { knowledgeOperations } from '../contract/operations/knowledge.ts';
import type { Store } from './store/store.ts';

/** The part of a call that crosses to the child process. */
export type Call = Omit<ActuatorCall, 'signal' | 'onProgress'> & { approver?: string };

export interface Context {
  store: Store;
  call: Call;
  progress(this: void, progress: Progress): void;
}

export interface WriteContext extends Context {
  /** Unique to this step of this action. Make ids from it, so a run repeats its preview. */
  stepId: string;
  /** The transaction will be rolled back, so work that only speeds up reading can be left out. */
  isPreview: boolean;
  /** What every step staged, if the action is one operation several times over. */
  stagedTogether?: unknown[];
}

/** One step's share of a card. */
export interface Card {
  description: string;
  diff: DiffEntry[];
  warnings?: string[];
  objects?: number;
  sources?: number[];
  files?: { sha256: string; readers: string[] }[];
  /** Ids of the types and properties that change, to find what is built on them. */
  changedIds?: string[];
  diskBytes?: number;
  /** Lists for the card to draw. Those of a plan's steps are joined. */
  detail?: Record<string, Json[]>;
}

/** Both functions are called straight after the step, and only if they are needed. */
export interface Outcome<Result = JsonObject> {
  result: Result;
  /** All that decides the effect, and nothing else. If it differs at the run, the card is stale. */
  basis(): unknown;
  card(): Card;
  /** What the handler's `undo` will need. */
  memo?: Json;
}

export interface WriteHandler<Input, Result, Staged = never> {
  /** Reads outside files into `staging`, before the transaction. What it returns reaches `run`. */
  stage?(input: Input, context: Context & { stepId: string }, staging: Staging): Promise<Staged>;
  /** Runs inside the action's one transaction, in a preview too. */
  run(input: Input, context: WriteContext, staged: Staged): Outcome<Result>;
  undo?(memo: Json, context: WriteContext): Outcome;
  /** One description for an action that is this operation several times over. */
  describeTogether?(cards: Card[]): string;
}

export interface Staging {
  /** Attached as `staged` while the action's steps run. */
  db: Store['db'];
  /** For scratch files, which are gone once staging ends. */
  folder: string;
}

interface Answer<Result> {
  result: Result;
  provenance?: Record<string, Provenance>;
}

/** Runs on one snapshot. An act that leaves the knowledgebase as it is has this form too. */
export type ReadHandler<Input, Result> = (
  input: Input,
  context: Context,
) => Answer<Result> | Promise<Answer<Result>>;

type Handler<Op extends Operation> = Op['kind'] extends 'write'
  ? WriteHandler<z.output<Op['input']>, z.input<Op['result']>, unknown>
  : Op['kind'] extends 'plan'
    ? ReadHandler<z.output<Op['input']>, JsonObject>
    : | ReadHandler<z.output<Op['input']>, z.input<Op['result']>>
      | (Op['kind'] extends 'act'
          ? WriteHandler<z.output<Op['input']>, z.input<Op['result']>, unknown>
          : never);

export type Handlers<Operations extends Record<string, Operation>> = {
  [Name in keyof Operations]: Handler<Operations[Name]>;
};

type Operations = typeof knowledgeOperations;
export type Input<Name extends keyof Operations> = z.output<Operations[Name]['input']>;
export type Result<Name extends keyof Operations> = z.input<Operations[Name]['result']>;
export type Read<Name extends keyof Operations> = ReadHandler<Input<Name>, Result<Name>>;
export type Write<Name extends keyof Operations, Staged = unknown> = WriteHandler<
  Input<Name>,
  Result<Name>,
  Staged
>;
