import { useQuery } from '@tanstack/react-query';
import type { Action } from '../../gateway/contract/action.ts';
import { request } from './bridge.ts';
import { useWindowState } from './window-state.ts';

/** While a second approver is signed in, cards are read and decided as them. */
export function useAsGuest(): boolean {
  return useWindowState((state) => state.window?.guest !== undefined);
}

/** An action as the ledger has it now. `known` is shown until that has been read. */
export function useAction(id: string, known?: Action) {
  const asGuest = useAsGuest();
  return useQuery({
    queryKey: ['action', id, asGuest],
    queryFn: () => request('action', { id, asGuest }),
    placeholderData: (earlier) => (earlier?.id === id ? earlier : known),
  });
}
