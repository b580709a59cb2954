import { CircleDot, GitBranch, GitMerge, Plus } from 'lucide-react';
import { useState } from 'react';
import type { ResultOf } from '../../gateway/contract/catalog.ts';
import { SallyportError } from '../../gateway/contract/errors.ts';
import { OPERATORS } from '../../gateway/contract/roles.ts';
import { Button } from '../components/button.tsx';
import { ConfirmButton } from '../components/confirm-button.tsx';
import { Menu } from '../components/menu.tsx';
import { NameDialog } from '../components/name-dialog.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { call } from '../gateway/call.ts';
import { propose } from '../gateway/propose.ts';
import { refresh } from '../gateway/query-client.ts';
import { useHolds } from '../gateway/use-holds.ts';
import { formatCount } from '../text/format.ts';
import { type KnowledgeTab, type Place, useChosen } from './place.ts';

type Branch = ResultOf<'branch.list'>['branches'][number];

/** A branch holds tables alone, so these tabs must not pass for part of it. */
const WHAT_IS_MAIN: Partial<Record<KnowledgeTab, string>> = {
  search: 'Documents belong to main.',
  sources: 'Sources belong to main: a change here is live.',
  versions: 'These are the versions of main.',
  monitors: 'Monitors are edited on main.',
  dashboards: 'Dashboards are edited on main.',
  workflows: 'Workflows are edited on main.',
};

function switchTo(branch: string | undefined) {
  useChosen.setState({ branch });
}

export function BranchSwitcher({
  place: { kb, branch },
  names,
}: {
  place: Place;
  names: string[];
}) {
  const [creating, setCreating] = useState(false);
  const entries = [
    { label: 'main (live)', icon: CircleDot, onAction: () => switchTo(undefined) },
    ...names.map((name) => ({ label: name, icon: GitBranch, onAction: () => switchTo(name) })),
  ];
  if (useHolds(OPERATORS))
    entries.push({ label: 'New branch…', icon: Plus, onAction: () => setCreating(true) });

  async function create(name: string) {
    const made = await propose('branch.create', { kb, name });
    await refresh();
    if (made) switchTo(made.branch);
  }

  const shown = branch ?? 'main (live)';
  return (
    <>
      <Menu entries={entries}>
        <Button icon={branch === undefined ? CircleDot : GitBranch} aria-label={`Branch: ${shown}`}>
          <span className="truncate branch-name">{shown}</span>
        </Button>
      </Menu>
      {creating && (
        <NameDialog
          title="New branch"
          description="Try changes here without touching main, then promote them on one card."
          submitLabel="Create"
          onSubmit={create}
          onClose={() => setCreating(false)}
        />
      )}
    </>
  );
}

/** The gate would refuse a branch with conflicts. Its Changes tab names them and offers the choice. */
async function promote(input: Required<Place>) {
  const { conflicts } = await call('branch.diff', input);
  if (conflicts.length === 0) await propose('branch.promote', input);
  else if (useChosen.getState().tab !== 'changes') useChosen.setState({ tab: 'changes' });
  else
    throw new SallyportError('conflict', 'First choose below which side of the conflicts to keep.');
}

export function BranchBar({ kb, name, branch }: { kb: string; name: string; branch?: Branch }) {
  const operator = useHolds(OPERATORS);
  const tab = useChosen((chosen) => chosen.tab);
  const input = { kb, branch: name };
  const changes = formatCount(branch?.changes ?? 0, 'change');
  return (
    <div className="branch-bar row" role="status">
      <GitBranch aria-hidden />
      <p className="grow wrap">
        You are on the branch <strong>{name}</strong>, with{' '}
        <Button variant="link" onPress={() => useChosen.setState({ tab: 'changes' })}>
          {changes}
        </Button>
        . {WHAT_IS_MAIN[tab] ?? 'Nothing here is live.'} {branch?.warning}
      </p>
      {operator && (
        <div className="row">
          <ConfirmButton verb="Discard" name={name} task={() => propose('branch.discard', input)}>
            The branch closes and its {changes} will be dropped. You can undo this from History.
          </ConfirmButton>
          <TaskButton
            variant="primary"
            icon={GitMerge}
            isDisabled={!branch?.changes}
            task={() => promote(input)}
          >
            Promote…
          </TaskButton>
        </div>
      )}
    </div>
  );
}
