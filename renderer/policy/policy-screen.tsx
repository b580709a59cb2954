import { create } from 'zustand';
import type { ResultOf } from '../../gateway/contract/catalog.ts';
import { policyDiff } from '../../gateway/formats/policy-diff.ts';
import type { Policy } from '../../gateway/contract/policy.ts';
import { Button } from '../components/button.tsx';
import { Page, Screen } from '../components/screen.tsx';
import { Loaded } from '../components/states.tsx';
import { Tabs } from '../components/tabs.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { propose } from '../gateway/propose.ts';
import { refresh } from '../gateway/query-client.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { CheckPage } from '../policy-check/check-page.tsx';
import { formatCount } from '../text/format.ts';
import { PolicyForm } from './policy-form.tsx';
import { Revisions } from './revisions.tsx';

/** Outside the screen, so that looking at another one loses no edit. */
const useEdits = create<Partial<Policy>>(() => ({}));
const change = (changes: Partial<Policy>) => useEdits.setState(changes);
const discard = () => useEdits.setState({}, true);

function Editor({ latest }: { latest: ResultOf<'policy.get'> }) {
  const edits = useEdits();
  const policy = { ...latest.policy, ...edits };
  const changed = policyDiff(latest.policy, policy).length;

  async function review() {
    if (!(await propose('policy.set', edits))) return;
    await refresh();
    discard();
  }

  const form = (
    <Page>
      <PolicyForm policy={policy} change={change} />
    </Page>
  );
  const actions = changed > 0 && (
    <>
      <span className="muted">{formatCount(changed, 'edit')} not in force</span>
      <Button onPress={discard}>Discard</Button>
      <TaskButton variant="primary" task={review}>
        Review…
      </TaskButton>
    </>
  );
  return (
    <Screen fill title="Policy" actions={actions}>
      <Tabs
        label="Views"
        tabs={[
          { id: 'edit', label: 'Settings and rules', content: form },
          {
            id: 'check',
            label: 'Check',
            content: <CheckPage key={latest.revision} edits={edits} change={change} />,
          },
          { id: 'revisions', label: 'Revisions', content: <Revisions latest={latest} /> },
        ]}
      />
    </Screen>
  );
}

export function PolicyScreen() {
  return (
    <Loaded query={useOperation('policy.get', {})}>{(latest) => <Editor latest={latest} />}</Loaded>
  );
}
