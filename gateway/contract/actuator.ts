import type { Manifest, Step } from './action.ts';
import type { JsonObject } from './json.ts';
import type { Provenance, View } from './labels.ts';

export interface Progress {
  label: string;
  done: number;
  total: number;
}

export interface ActuatorCall {
  actionId: string;
  /** A person's name, or `system:fde:<session id>`. */
  requester: string;
  /** For an outside tool: the name of the person who asked, or who owns the session. */
  owner?: string;
  /** For an outside tool, which may be slow to start or be sent twice: ask just before sending. */
  isStillAllowed?: () => boolean;
  /** For an outside read: settles once the call is on record. Until then it is not allowed. */
  recorded?: Promise<unknown>;
  reason?: string;
  view: View;
  nowMs: number;
  /** On abort the work must end, and only then may its promise settle. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface Dispatch extends ActuatorCall {
  /** `workspace:action`, the same on every attempt. */
  idempotencyKey: string;
  attempt: number;
  catalogHash: string;
  deadlineMs: number;
  approver?: string;
  /** The effect that was previewed. Absent for a write that ran with no preview. */
  effectDigest?: string;
}

export interface Reading {
  result: JsonObject;
  /** For each key that the operation declares as `data`. */
  provenance?: Record<string, Provenance>;
}

export type Effect = Pick<Manifest, 'description' | 'warnings' | 'cost' | 'preview'>;

/**
 * Carries out one system's operations, and decides nothing. Inputs are already parsed. The steps of
 * one call are all on one knowledgebase. To undo an earlier action, it gets the single step
 * `action.undo` with `{id, kb}`. Messages, descriptions and warnings reach agents, so they hold no
 * values from the data.
 */
export interface Actuator {
  read(step: Step, call: ActuatorCall): Promise<Reading>;
  /** Tries the steps in order and keeps nothing, except bytes staged under the action's id. */
  preview(steps: Step[], call: ActuatorCall): Promise<Effect>;
  /**
   * Runs the steps, all or nothing, and returns one result for each. It returns the first results
   * again if it has seen the idempotency key, and throws `stale` if the effect differs from
   * `effectDigest`. It throws `outcome_unknown` when the write may have landed, once that attempt
   * is dead; any other `SallyportError`, except `internal`, means that nothing changed.
   */
  apply(steps: Step[], dispatch: Dispatch): Promise<JsonObject[]>;
  /** The results of the write with this key, if it landed. Called only once its attempt is dead. */
  landed(steps: Step[], idempotencyKey: string): Promise<JsonObject[] | undefined>;
  /** Drops whatever was staged for an action that is over. */
  discard(actionId: string): Promise<void>;
}
