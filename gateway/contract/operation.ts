import type { z } from 'zod';
import type { Role, Scope } from './roles.ts';
import type { Effect } from './world.ts';

export type Tier = 1 | 2 | 3;

/** Who carries an operation out. Policy rules call this its system. */
export type System = 'workspace' | 'knowledge' | 'connector';

/** What a review says of an outside tool. All that the tool returns is third-party output. */
export interface Outside {
  /** A policy rule can name it as a system. */
  connector: string;
  tool: string;
  /** The hash of its name, description and schema. */
  pin: string;
  /** Stands for the connector where releases and taints name their sources. */
  source: number;
  readers: string[];
  trusted: boolean;
  /** As its reviewer declared them. They inform cards and the policy checker, and decide nothing. */
  effects?: Effect[];
  canBeTakenBack: boolean;
  suspended: boolean;
}

export interface Operation<
  Input extends z.ZodType = z.ZodType,
  Result extends z.ZodType = z.ZodType,
> {
  /**
   * `read` changes nothing. `write` is previewed, and parks at tier 3. `act` is done in person and
   * runs at once. `plan` stands for a list of writes, and takes the highest tier among them.
   */
  kind: 'read' | 'write' | 'act' | 'plan';
  summary: string;
  input: Input;
  result: Result;
  system: System;
  /** The lowest tier. The payload, policy and a caller's claim can only raise it. */
  tier: Tier;
  /** A caller needs one of these; for a key, its owner does. */
  roles: readonly Role[];
  /** What a key needs, or `any` if every key will do. With no scope it is for people only. */
  scope?: Scope | 'any';
  /** The kind of change, as cards and pre-approvals name it. */
  commitClass?: string;
  /** Returns a commit class when this input makes a draft a live change. */
  escalate?(input: z.output<Input>): string | undefined;
  /** The commit classes that `escalate` may return. Only these can be pre-approved. */
  escalatesTo?: readonly string[];
  /** Running it again with the same idempotency key is safe. */
  idempotent: boolean;
  /** `action.undo` can take it back. */
  reversible: boolean;
  /** Changes users, policy, labels, models or trust, so no pre-approval covers it. */
  administration?: true;
  /** Passes the emergency stop and deny rules, so that nobody is ever locked out. */
  exempt?: true;
  /** Only takes power away, so it acts in memory first, even when the ledger cannot be written. */
  urgent?: true;
  /** Once it has run, the ledger forgets the values that its knowledgebase's cards showed. */
  erases?: true;
  /** Takes the recovery code as its credential, and nothing else. */
  recovery?: true;
  /** Keys of the result that hold lists of data. The rest of a result is metadata. */
  data?: readonly string[];
  /** Keys of the input that are file paths. The gate keeps them clear of the workspace. */
  paths?: readonly string[];
  /** Keys of the input that are sealed in the vault, and never shown or logged. */
  secrets?: readonly string[];
  outside?: Outside;
}

type Entry<Input extends z.ZodType, Result extends z.ZodType, Given extends keyof Operation> = Omit<
  Operation<Input, Result>,
  'kind' | 'tier' | 'idempotent' | Given
> & { idempotent?: boolean };

export function read<Input extends z.ZodType, Result extends z.ZodType>(
  entry: Entry<Input, Result, 'reversible'>,
) {
  return { kind: 'read', tier: 1, idempotent: true, reversible: false, ...entry } as const;
}

/** A write that changes nothing live, unless its `escalate` says so. */
export function draft<Input extends z.ZodType, Result extends z.ZodType>(
  entry: Entry<Input, Result, never> & { commitClass: string },
) {
  return { kind: 'write', tier: 2, idempotent: true, ...entry } as const;
}

export function live<Input extends z.ZodType, Result extends z.ZodType>(
  entry: Entry<Input, Result, never> & { commitClass: string },
) {
  return { kind: 'write', tier: 3, idempotent: true, ...entry } as const;
}

/** The `workspace` system never stores an act's result, so it may hold a secret. */
export function inPerson<Input extends z.ZodType, Result extends z.ZodType>(
  entry: Entry<Input, Result, 'reversible' | 'scope'>,
) {
  return { kind: 'act', tier: 2, idempotent: true, reversible: false, ...entry } as const;
}

/** Its steps are its input's `steps`, or else what its system's `read` returns as `steps`. */
export function plan<Input extends z.ZodType, Result extends z.ZodType>(
  entry: Entry<Input, Result, 'reversible'>,
) {
  return { kind: 'plan', tier: 2, idempotent: true, reversible: true, ...entry } as const;
}
