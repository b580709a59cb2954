import { useQueries } from '@tanstack/react-query';
import { operationQuery, useOperation } from '../gateway/use-operation.ts';
import { useWindowState } from '../gateway/window-state.ts';
import { isLive } from '../sessions/describe.ts';

/** This person's open sessions whose agents have asked for a pre-approval. */
export function useAskingSessions() {
  const user = useWindowState((state) => state.window?.user);
  const sessions = useOperation('session.list', {}).data?.sessions ?? [];
  const mine = sessions.filter((session) => session.owner === user && isLive(session));
  const lists = useQueries({
    queries: mine.map(({ id }) => operationQuery('preapproval.list', { session: id })),
  });
  return mine.filter((_, index) => lists[index]?.data?.requests.length);
}
