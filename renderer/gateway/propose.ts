import { create } from 'zustand';
import { type Action, isPending } from '../../gateway/contract/action.ts';
import type { InputOf, OperationName, ResultOf } from '../../gateway/contract/catalog.ts';
import { finished, isRunning, resultOf, submit } from './call.ts';

interface OpenCard {
  action: Action;
  /** Takes the action as it stood when the person left the card. */
  onClose: (latest: Action) => void;
}

export const useOpenCard = create<{ card?: OpenCard; preparing: number }>(() => ({ preparing: 0 }));

/** Shows an action's card over the current screen, until the person leaves it. */
export function openCard(action: Action): Promise<Action> {
  const earlier = useOpenCard.getState().card;
  earlier?.onClose(earlier.action);
  return new Promise((resolve) => {
    function onClose(latest: Action) {
      useOpenCard.setState({ card: undefined });
      resolve(latest);
    }
    useOpenCard.setState({ card: { action, onClose } });
  });
}

function countPreparing(change: number) {
  useOpenCard.setState(({ preparing }) => ({ preparing: preparing + change }));
}

/** Submits a write. If it parks, its card opens at once. Resolves to the action as it was left. */
export async function proposeAction<Name extends OperationName>(
  operation: Name,
  input: InputOf<Name>,
): Promise<{ action: Action; wasShown: boolean }> {
  countPreparing(1);
  const action = await submit(operation, input).finally(() => countPreparing(-1));
  const isWaiting = isPending(action.status) && !isRunning(action);
  const wasShown = isWaiting || action.status === 'cancelled';
  return { action: await (wasShown ? openCard(action) : finished(action)), wasShown };
}

/** Resolves to a write's result, or to `undefined` when the person left its card unrun. */
export async function propose<Name extends OperationName>(
  operation: Name,
  input: InputOf<Name>,
): Promise<ResultOf<Name> | undefined> {
  const { action, wasShown } = await proposeAction(operation, input);
  return wasShown && action.status !== 'executed' ? undefined : resultOf<Name>(action);
}
