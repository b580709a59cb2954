import { Workflow as WorkflowIcon } from 'lucide-react';
import { lazy, Suspense } from 'react';
import type { Workflow } from '../../gateway/contract/knowledge/workflows.ts';
import { Badge } from '../components/badge.tsx';
import { Loaded, Loading } from '../components/states.tsx';
import { SavedBrowser } from '../definitions/saved-browser.tsx';
import { SavedEditor } from '../definitions/saved-editor.tsx';
import { useWorkbench } from '../definitions/use-workbench.ts';
import { propose } from '../gateway/propose.ts';
import { useOperation } from '../gateway/use-operation.ts';
import type { Place } from '../knowledge/place.ts';
import { WorkflowDetail } from './workflow-detail.tsx';

const WorkflowFields = lazy(() => import('./workflow-fields.tsx'));

export function Workflows({ place }: { place: Place }) {
  const { kb } = place;
  const bench = useWorkbench<Workflow>('workflow', place);
  const { editing } = bench;
  return (
    <Loaded query={useOperation('workflow.list', place)}>
      {({ workflows }) => {
        if (editing) {
          const { draft } = editing;
          return (
            <SavedEditor
              {...{ bench, editing, existing: workflows }}
              submitLabel="Save"
              save={(heading) => propose('workflow.save', { kb, ...draft, ...heading })}
            >
              <Suspense fallback={<Loading />}>
                <WorkflowFields {...{ kb, draft }} onChange={bench.change} />
              </Suspense>
            </SavedEditor>
          );
        }
        const entries = workflows.map((workflow) => ({
          id: workflow.name,
          label: workflow.name,
          badge: workflow.problem && <Badge tone="failed">Broken</Badge>,
          content: <WorkflowDetail {...{ kb, workflow, bench }} />,
        }));
        return (
          <SavedBrowser
            noun="workflow"
            icon={WorkflowIcon}
            purpose="A workflow saves steps that you repeat, such as each week's import and its corrections, and runs them on one card."
            entries={entries}
            chosen={bench.chosen}
            onChoose={bench.choose}
            onNew={bench.mayEdit ? () => bench.begin({ name: '', steps: [] }, true) : undefined}
          />
        );
      }}
    </Loaded>
  );
}
