import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { create } from 'zustand';
import type { InputOf } from '../../gateway/contract/catalog.ts';
import { ANALYSIS_LIMITS } from '../../gateway/contract/limits.ts';
import type { Policy } from '../../gateway/contract/policy.ts';
import { ADMINS } from '../../gateway/contract/roles.ts';
import { Button } from '../components/button.tsx';
import { ErrorCallout } from '../components/callout.tsx';
import { NumberField, TextField } from '../components/fields.tsx';
import { Page, Section } from '../components/screen.tsx';
import { Loaded, Loading } from '../components/states.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { call } from '../gateway/call.ts';
import { propose } from '../gateway/propose.ts';
import { useHolds } from '../gateway/use-holds.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { formatCount } from '../text/format.ts';
import { ImportDialog } from './import-dialog.tsx';
import { Report } from './report.tsx';

const EXAMPLE = `invariants:
  No agent promotes a branch:
    forbids: ['called:branch.promote']`;

/** Outside the page, so that looking at another one loses no edit. */
const useWorldEdit = create<{ text?: string }>(() => ({}));

interface Props {
  /** Edits that are not in force yet. They are checked too. */
  edits: Partial<Policy>;
  change: (changes: Partial<Policy>) => void;
}

function Checker({ edits, kept }: Pick<Props, 'edits'> & { kept: string }) {
  const world = useWorldEdit(({ text }) => text) ?? kept;
  const [depth, setDepth] = useState<number>(ANALYSIS_LIMITS.defaultDepth);
  const [importing, setImporting] = useState(false);
  const isAdmin = useHolds(ADMINS);
  const check = useMutation({
    mutationFn: (input: InputOf<'policy.check'>) => call('policy.check', input),
  });
  const input = { policy: edits, world, depth };
  // A result for what has since been edited would be taken for a result of the edit.
  const isCurrent =
    JSON.stringify({ ...check.variables, replay: undefined }) === JSON.stringify(input);
  const report = isCurrent ? check.data : undefined;
  const mayReplay = report?.invariants.some(({ trace }) => trace && !trace.replay);

  const actions = (
    <>
      {mayReplay && (
        <Button onPress={() => check.mutate({ ...input, replay: true })}>
          Replay on a scratch gate
        </Button>
      )}
      <Button variant="primary" isPending={check.isPending} onPress={() => check.mutate(input)}>
        Check
      </Button>
    </>
  );
  const keep = world !== kept && (
    <TaskButton task={() => propose('policy.set_world', { world })}>Keep for cards…</TaskButton>
  );
  return (
    <>
      <Section
        title="Can an agent break an invariant without a person?"
        description="Searches the sequences of calls that this policy, with your edits, lets through."
        actions={actions}
      >
        {check.isPending && <Loading>Searching</Loading>}
        {isCurrent && <ErrorCallout error={check.error} />}
        {report && <Report report={report} />}
      </Section>
      <Section
        title="World"
        description="Invariants of your own, and other systems and their tools, in YAML or JSON. It may be empty."
        actions={
          isAdmin && (
            <>
              <Button onPress={() => setImporting(true)}>Add from files…</Button>
              {keep}
            </>
          )
        }
      >
        {importing && (
          <ImportDialog
            world={world}
            onImported={(text) => useWorldEdit.setState({ text })}
            onClose={() => setImporting(false)}
          />
        )}
        <div className="world-editor">
          <TextField
            rows={10}
            hideLabel
            label="World"
            placeholder={EXAMPLE}
            value={world}
            onChange={(text) => useWorldEdit.setState({ text })}
          />
        </div>
        <div className="row">
          <NumberField
            label="Longest sequence to try"
            minValue={1}
            maxValue={ANALYSIS_LIMITS.depth}
            step={1}
            value={depth}
            onChange={(steps) => setDepth(steps || ANALYSIS_LIMITS.defaultDepth)}
          />
        </div>
      </Section>
    </>
  );
}

function LeastPrivilege({ change }: Pick<Props, 'change'>) {
  const draft = useMutation({
    mutationFn: () => call('policy.draft', {}),
    onSuccess: (result) => change(result.draft),
  });
  return (
    <Section
      title="Least privilege"
      description="Turns what agents did in the last 30 days into an allow list, in place of your edits to the rules."
      actions={
        <Button isPending={draft.isPending} onPress={() => draft.mutate()}>
          Draft from history
        </Button>
      }
    >
      <ErrorCallout error={draft.error} />
      {draft.data && (
        <p role="status">
          Drafted from {formatCount(draft.data.calls, 'call')}. {draft.data.notes.join(' ')} Nothing
          changes until you review it.
        </p>
      )}
    </Section>
  );
}

export function CheckPage({ edits, change }: Props) {
  const isAdmin = useHolds(ADMINS);
  return (
    <Page>
      <Loaded query={useOperation('policy.get_world', {})}>
        {({ world }) => <Checker edits={edits} kept={world} />}
      </Loaded>
      {isAdmin && <LeastPrivilege change={change} />}
    </Page>
  );
}
