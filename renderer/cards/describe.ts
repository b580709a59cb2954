import type { Action } from '../../gateway/contract/action.ts';
import { humanise } from '../text/format.ts';

export function titleOf(action: Action): string {
  return action.manifest?.description ?? humanise(action.operation);
}

export function askerOf({ session, owner, requester }: Action): string {
  return session ? `${owner ?? 'Someone'}’s agent` : (requester ?? 'Someone');
}
