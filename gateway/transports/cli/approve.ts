import type { Action } from '../../contract/action.ts';
import type { Client } from '../client.ts';

const RECHECK_SECONDS = 1;

/** Holds until the action is parked or over, since closing the workspace would interrupt it. */
export async function runToRest(client: Client, action: Action): Promise<Action> {
  action = await client.settle(action);
  // During an emergency stop, an approved action stays queued until the stop is lifted.
  while (action.status === 'resume_pending') {
    if ((await client.call('workspace.status', {})).stopped) break;
    action = await client.settle(await client.wait(action, RECHECK_SECONDS));
  }
  return action;
}

export async function approve(client: Client, { id, digest = '' }: Action): Promise<Action> {
  return runToRest(client, await client.submit('approval.approve', { id, digest }));
}
