import { touchesNothing, type Step } from '../../contract/action.ts';
import type { Actuator, Dispatch, Effect } from '../../contract/actuator.ts';
import { SallyportError } from '../../contract/errors.ts';
import type { Caller, Review } from '../../contract/handlers.ts';
import type { Json, JsonObject } from '../../contract/json.ts';
import { digestOf } from '../../formats/digest.ts';
import type { Core } from '../core.ts';
import { undoneId } from '../gate/resolve-call.ts';
import { requesterOf } from '../identity/identify.ts';

type Description = Pick<Effect, 'description' | 'warnings'> & Pick<Effect['preview'], 'diff'>;

/** What a reversible write leaves behind for its undo. */
interface Undo extends Pick<Description, 'description' | 'diff'> {
  step: Step;
  before: Json;
  after: Json;
}

/** A write as it would run now, against the ledger as it stands. */
interface Planned extends Description {
  state: Json;
  review(): Promise<Review> | undefined;
  run(caller: Caller): { result: JsonObject; undo?: Undo };
}

/** Carries out writes to the workspace's own state, under the same rules as any other actuator. */
export function createWorkspaceActuator(core: Core): Actuator {
  const { ledger, handlers } = core;
  const select = (column: string, key: string) =>
    ledger.db
      .prepare<[string], string | null>(`SELECT ${column} FROM workspace_writes WHERE ${key} = ?`)
      .pluck();
  const selectResult = select('result', 'idempotency_key');
  const selectUndo = select('undo', 'action');
  const insert = ledger.db.prepare('INSERT INTO workspace_writes VALUES (?, ?, ?, ?)');

  function planWrite(step: Step, prepared: unknown): Planned {
    const handler = handlers.write(step.operation);
    const state = handler.state(step.input);
    const { description, diff, warnings = [] } = handler.preview(step.input, prepared);
    function run(caller: Caller) {
      const result = handler.apply(step.input, caller, prepared);
      if (!handler.restore) return { result };
      const after = handler.state(step.input);
      return { result, undo: { step, description, diff, before: state, after } };
    }
    return { state, description, diff, warnings, run, review: () => handler.review?.(step.input) };
  }

  function planUndo(actionId: string): Planned {
    const stored = selectUndo.get(actionId);
    if (!stored) throw new SallyportError('conflict', `${actionId} left nothing to undo.`);
    const { step, description, diff, before, after } = JSON.parse(stored) as Undo;
    const handler = handlers.write(step.operation);
    if (digestOf(handler.state(step.input)) !== digestOf(after)) {
      throw new SallyportError('conflict', 'What it changed has been changed again since.');
    }
    return {
      state: after,
      description: `Undo this: ${description}`,
      diff: diff.map((entry) => ({ ...entry, before: entry.after, after: entry.before })),
      warnings: [],
      review: () => handler.review?.(step.input, before),
      run(caller) {
        handler.restore?.(step.input, before, caller);
        return { result: {} };
      },
    };
  }

  /** Does the slow part, and returns the part that must see the ledger as it is at the write. */
  async function prepare([step, ...more]: Step[]): Promise<() => Planned> {
    if (!step || more.length > 0) throw new TypeError('The workspace takes one write at a time.');
    const undone = undoneId(step);
    if (undone !== undefined) return () => planUndo(undone);
    const prepared = await handlers.write(step.operation).prepare?.(step.input);
    return () => planWrite(step, prepared);
  }

  const effectDigestOf = ({ state, diff }: Planned) => digestOf({ state, diff });

  function resultsOf(idempotencyKey: string): JsonObject[] | undefined {
    const stored = selectResult.get(idempotencyKey);
    return stored ? [JSON.parse(stored) as JsonObject] : undefined;
  }

  function replan(plan: () => Planned, { effectDigest }: Dispatch): Planned {
    if (effectDigest === undefined) return plan();
    const stale = (why: string) => new SallyportError('stale', `${why} Resubmit it to see.`);
    let planned;
    try {
      planned = plan();
    } catch (error) {
      throw error instanceof SallyportError ? stale(error.message) : error;
    }
    if (effectDigestOf(planned) === effectDigest) return planned;
    throw stale('Its effect is no longer the one that was approved.');
  }

  return {
    read: () => Promise.reject(new TypeError('The gate calls workspace reads directly.')),
    discard: () => Promise.resolve(),
    landed: (_, idempotencyKey) => Promise.resolve(resultsOf(idempotencyKey)),

    async preview(steps) {
      const planned = (await prepare(steps))();
      const { description, diff } = planned;
      const review = await planned.review();
      const warnings = [...planned.warnings, ...(review?.warnings ?? [])];
      const touches = touchesNothing();
      const preview = {
        diff,
        touches,
        detail: review?.detail,
        effectDigest: effectDigestOf(planned),
      };
      return { description, warnings, cost: {}, preview };
    },

    async apply(steps, dispatch) {
      const { actionId, idempotencyKey, signal } = dispatch;
      const plan = await prepare(steps);
      return ledger.commit(() => {
        const earlier = resultsOf(idempotencyKey);
        if (earlier) return earlier;
        if (signal?.aborted) throw new SallyportError('cancelled', 'It was interrupted.');
        const { result, undo } = replan(plan, dispatch).run(requesterOf(core, actionId));
        insert.run(idempotencyKey, actionId, JSON.stringify(result), undo && JSON.stringify(undo));
        return [result];
      });
    },
  };
}
