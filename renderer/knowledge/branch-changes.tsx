import { GitBranch } from 'lucide-react';
import { Diff } from '../cards/diff.tsx';
import { Callout } from '../components/callout.tsx';
import { Exact } from '../components/exact.tsx';
import { Page } from '../components/screen.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { propose } from '../gateway/propose.ts';
import { useOperation } from '../gateway/use-operation.ts';

export function BranchChanges(input: { kb: string; branch: string }) {
  const query = useOperation('branch.diff', input);
  const promote = (onConflict: 'keep_main' | 'keep_branch') =>
    propose('branch.promote', { ...input, onConflict });
  return (
    <Loaded query={query}>
      {({ diff, conflicts }) =>
        diff.length + conflicts.length === 0 ? (
          <Empty icon={GitBranch} title="The same as main">
            Rename a column or correct a value, and the difference shows here.
          </Empty>
        ) : (
          <Page>
            {conflicts.length > 0 && (
              <div className="stack-tight">
                {conflicts.map((conflict, index) => (
                  <Callout key={index} tone="waiting" title="Conflict.">
                    <Exact>{conflict}</Exact>
                  </Callout>
                ))}
                <div className="row">
                  <TaskButton task={() => promote('keep_main')}>
                    Promote, keeping main’s…
                  </TaskButton>
                  <TaskButton task={() => promote('keep_branch')}>
                    Promote, keeping the branch’s…
                  </TaskButton>
                </div>
              </div>
            )}
            <Diff entries={diff} />
          </Page>
        )
      }
    </Loaded>
  );
}
