import type { Action } from '../contract/action.ts';
import type { InputOf, OperationName, ResultOf } from '../contract/catalog.ts';
import type { TranscriptEntry } from '../contract/operations/drawer.ts';

export type Turn = Omit<Extract<TranscriptEntry, { type: 'turn_ended' }>, 'type'> & {
  entries: TranscriptEntry[];
};

/** An admin of a scratch workspace whose agent is on. An evaluation does all that it does as them. */
export interface Person {
  /** Runs an operation, approving its card if it has one. Throws unless it ran. */
  run<Name extends OperationName>(name: Name, input: InputOf<Name>): Promise<ResultOf<Name>>;
  approve(action: string): Promise<Action>;
  /** The action, once it is a card or is over. */
  settled(action: string): Promise<Action>;
  /** Runs `start`, and follows the turn that it sets off to its end. */
  follow(session: string, start: () => Promise<unknown>): Promise<Turn>;
}
