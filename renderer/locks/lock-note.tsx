import { LOCK_LABELS, type LockName } from '../../gateway/contract/locks.ts';
import { Callout } from '../components/callout.tsx';
import { useOperation } from '../gateway/use-operation.ts';

/** Where the lock comes from, if it is on. */
export function useLock(lock: LockName): string | undefined {
  return useOperation('workspace.status', {}).data?.locks[lock];
}

export function LockNote({ lock }: { lock: LockName }) {
  const source = useLock(lock);
  if (!source) return null;
  return (
    <Callout title={`${LOCK_LABELS[lock]} is locked off`}>
      on this machine by <code>{source}</code>. No card can change that.
    </Callout>
  );
}
