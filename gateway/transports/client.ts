import { setTimeout as sleep } from 'node:timers/promises';
import { isPending, type Action, type Proposal } from '../contract/action.ts';
import type { InputOf, OperationName, ResultOf } from '../contract/catalog.ts';
import type { Connection } from '../contract/connection.ts';
import { SallyportError } from '../contract/errors.ts';
import { GATE_LIMITS, TRANSPORT_LIMITS } from '../contract/limits.ts';

type Extras = Omit<Proposal, 'operation' | 'input'>;
export type Client = ReturnType<typeof createClient>;

/** Typed calls for one token or key, over any connection. */
export function createClient(
  connection: Pick<Connection, 'submit' | 'action'>,
  credential: string,
) {
  function submit<Name extends OperationName>(name: Name, input: InputOf<Name>, extras?: Extras) {
    return connection.submit(credential, { operation: name, input, ...extras });
  }

  /** Holds while the gateway is working on the action, but not while a person has to decide. */
  async function settle(action: Action): Promise<Action> {
    while (action.status === 'preparing' || action.status === 'dispatching') {
      // The gateway's own wait would go on holding once the action has parked.
      await sleep(TRANSPORT_LIMITS.pollMs);
      action = await connection.action(credential, action.id);
    }
    return action;
  }

  return {
    submit,
    settle,

    /** The result of an operation that runs at once. Throws if it fails or parks. */
    async call<Name extends OperationName>(name: Name, input: InputOf<Name>) {
      return resultOf(await settle(await submit(name, input))) as ResultOf<Name>;
    },

    /** What the operation would do, as an action with a manifest. Nothing changes. */
    async dryRun<Name extends OperationName>(name: Name, input: InputOf<Name>) {
      return settle(await submit(name, input, { dryRun: true }));
    },

    /** Holds until the action has been decided and has run, or until the time is up. */
    async wait(action: Action, timeoutSeconds = Infinity): Promise<Action> {
      const deadlineMs = performance.now() + timeoutSeconds * 1000;
      while (isPending(action.status) && performance.now() < deadlineMs) {
        const seconds = Math.min((deadlineMs - performance.now()) / 1000, GATE_LIMITS.waitSeconds);
        action = await connection.action(credential, action.id, Math.max(seconds, 0));
      }
      return action;
    },
  };
}

/** The result of an action that ran. For any other, throws the reason that it did not. */
export function resultOf({ id, operation, status, result, error }: Action): unknown {
  if (status === 'executed') return result ?? {};
  const advice = isPending(status) ? ` Do not send it again: follow the action ${id}.` : '';
  const message = error?.message ?? `${operation} has not run: its status is ${status}.${advice}`;
  throw new SallyportError(error?.code ?? 'conflict', message, { actionId: id });
}
