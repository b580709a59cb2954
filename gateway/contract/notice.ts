import type { ActionStatus } from './action.ts';
import type { Progress } from './actuator.ts';
import type { DrawerEvent } from './operations/drawer.ts';

/** Tells a signed-in person that something changed. The ledger, not a notice, is the truth. */
export type Notice =
  | {
      type: 'action';
      id: string;
      operation: string;
      status: ActionStatus;
      kb?: string;
      session?: string;
    }
  | ({ type: 'progress'; id: string } & Progress)
  | { type: 'drawer'; session: string; event: DrawerEvent }
  | { type: 'session'; session: string; change: 'tainted' | 'closed' | 'asked_for_preapproval' }
  | { type: 'alert'; kb: string; sources: number[] }
  | { type: 'stop'; stopped: boolean };
