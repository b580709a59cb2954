import { LOCK_LABELS, lockName } from '../../gateway/contract/locks.ts';
import { Facts } from '../components/facts.tsx';
import { Section } from '../components/screen.tsx';
import { useOperation } from '../gateway/use-operation.ts';

export function LocksSection() {
  const locks = useOperation('workspace.status', {}).data?.locks;
  if (!locks) return null;
  const facts = lockName.options.map((name) => {
    const lockedBy = (
      <>
        <strong>Locked off</strong> by <code>{locks[name]}</code>
      </>
    );
    return [LOCK_LABELS[name], locks[name] ? lockedBy : 'Not locked'] as const;
  });
  return (
    <Section
      title="Locks"
      description="Set outside the workspace, by whoever administers this machine. No card can lift one."
    >
      <Facts facts={Object.fromEntries(facts)} />
    </Section>
  );
}
