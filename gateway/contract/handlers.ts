import type { z } from 'zod';
import type { DiffEntry } from './action.ts';
import type { Json, JsonObject } from './json.ts';
import type { Operation } from './operation.ts';
import type { Role } from './roles.ts';

export interface Person {
  id: string;
  name: string;
  roles: Role[];
  groups: string[];
}

/** Who is calling, as the credential proves it. */
export interface Caller {
  actionId: string;
  /** For the audit log: a user's id, or `system:fde:<session id>`. */
  actor: string;
  /** The person, or the owner of the agent's session. */
  user: Person;
  /** Set when an agent is calling. */
  session?: string;
  /** Set when a person is calling: which of their sign-ins this is. */
  signIn?: string;
}

type Awaitable<T> = T | Promise<T>;

/** Advice for a card. It is no part of the effect, so it never makes the card stale. */
export interface Review {
  warnings: string[];
  detail?: JsonObject;
}

/** A write to the workspace's own state. All but `prepare` and `review` run inside one ledger transaction. */
export interface WriteHandler<Input, Result, Prepared = never, State extends Json = Json> {
  /** Slow work, such as hashing a file. Runs before the preview, and again before the write. */
  prepare?(input: Input): Promise<Prepared>;
  /** The part of the workspace that this write replaces. If it changes, the card is stale. */
  state(input: Input): State;
  /** Throws if the write cannot be done. The diff is part of the effect that is approved. */
  preview(
    input: Input,
    prepared: Prepared,
  ): { description: string; diff: DiffEntry[]; warnings?: string[] };
  /** Runs once, after the preview. For an undo, `restored` is the state that would be put back. */
  review?(input: Input, restored?: State): Promise<Review>;
  apply(input: Input, caller: Caller, prepared: Prepared): Result;
  /** For a reversible write: puts back what `state` returned before it. */
  restore?(input: Input, before: State, caller: Caller): void;
}

type Handler<Op extends Operation> = Op['kind'] extends 'write'
  ? WriteHandler<z.output<Op['input']>, z.input<Op['result']>, unknown>
  : (input: z.output<Op['input']>, caller: Caller) => Awaitable<z.input<Op['result']>>;

/** Pairs each operation of the `workspace` system with its one handler. */
export type Handlers<Operations extends Record<string, Operation>> = {
  [Name in keyof Operations]: Handler<Operations[Name]>;
};
