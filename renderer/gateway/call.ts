import type { Action } from '../../gateway/contract/action.ts';
import type { InputOf, OperationName, ResultOf } from '../../gateway/contract/catalog.ts';
import { SallyportError } from '../../gateway/contract/errors.ts';
import type { JsonObject } from '../../gateway/contract/json.ts';
import { GATE_LIMITS } from '../../gateway/contract/limits.ts';
import { request } from './bridge.ts';

export interface CallOptions {
  dryRun?: boolean;
  /** Call as the second person who has signed in to decide cards. */
  asGuest?: boolean;
}

/** Submits one operation, and answers with the action whatever became of it. */
export function submit<Name extends OperationName>(
  operation: Name,
  input: InputOf<Name>,
  { dryRun, asGuest }: CallOptions = {},
): Promise<Action> {
  // A form leaves optional fields `undefined`, which IPC would carry and the gate would refuse.
  const json = JSON.parse(JSON.stringify(input)) as JsonObject;
  return request('submit', {
    proposal: { operation, input: json, ...(dryRun && { dryRun }) },
    asGuest,
  });
}

export function isRunning({ status }: Action): boolean {
  return status === 'resume_pending' || status === 'dispatching';
}

/** Follows an action until it is no longer running. */
export async function finished(action: Action): Promise<Action> {
  let latest = action;
  while (isRunning(latest)) {
    latest = await request('action', { id: latest.id, waitSeconds: GATE_LIMITS.waitSeconds });
  }
  return latest;
}

/** The result of an action that ran. Otherwise throws the reason why it did not. */
export function resultOf<Name extends OperationName>(action: Action): ResultOf<Name> {
  if (action.status === 'executed') return action.result as ResultOf<Name>;
  const { code, message } = action.error ?? {
    code: 'conflict',
    message: `${action.operation} has not run. Look for its card in the inbox.`,
  };
  throw new SallyportError(code, message, { actionId: action.id });
}

/** For a read or an act, which never parks. For a write, use `propose`. */
export async function call<Name extends OperationName>(
  operation: Name,
  input: InputOf<Name>,
  options?: CallOptions,
): Promise<ResultOf<Name>> {
  return resultOf<Name>(await finished(await submit(operation, input, options)));
}
