import './workflows.css';
import { Play } from 'lucide-react';
import { useState } from 'react';
import type { ResultOf } from '../../gateway/contract/catalog.ts';
import type { Cell } from '../../gateway/contract/json.ts';
import type { Workflow } from '../../gateway/contract/knowledge/workflows.ts';
import { Button } from '../components/button.tsx';
import { Callout } from '../components/callout.tsx';
import { FormDialog } from '../components/dialog.tsx';
import { Exact } from '../components/exact.tsx';
import { Facts } from '../components/facts.tsx';
import { Page } from '../components/screen.tsx';
import { showDone } from '../components/toasts.tsx';
import { SavedHeading } from '../definitions/saved-heading.tsx';
import type { Workbench } from '../definitions/use-workbench.ts';
import { propose } from '../gateway/propose.ts';
import { ArgumentField } from './argument-field.tsx';
import { linesOf, stepTitle } from './step-wording.ts';

function RunDialog({
  kb,
  workflow,
  onClose,
}: {
  kb: string;
  workflow: Workflow;
  onClose: () => void;
}) {
  const { name, parameters = [] } = workflow;
  const [values, setValues] = useState<Map<string, Cell | undefined>>(
    new Map(parameters.map((each) => [each.name, each.default])),
  );
  async function run() {
    const given = [...values].filter((entry): entry is [string, Cell] => entry[1] !== undefined);
    const ran = await propose('workflow.run', { kb, name, arguments: Object.fromEntries(given) });
    if (ran) showDone(`${name} has run.`);
  }
  return (
    <FormDialog title={`Run ${name}`} submitLabel="Run" onSubmit={run} onClose={onClose}>
      <p className="muted">Its steps run all or nothing. Any live change waits for approval.</p>
      {parameters.map(({ name, type, description }) => (
        <ArgumentField
          key={name}
          isRequired
          label={name}
          {...{ type, description }}
          value={values.get(name)}
          onChange={(value) => setValues((all) => new Map(all).set(name, value))}
        />
      ))}
    </FormDialog>
  );
}

interface Props {
  kb: string;
  workflow: ResultOf<'workflow.list'>['workflows'][number];
  bench: Workbench<Workflow>;
}

export function WorkflowDetail({ kb, workflow, bench }: Props) {
  const { author, savedAt, problem, ...draft } = workflow;
  const { name, parameters = [], steps } = draft;
  const [running, setRunning] = useState(false);
  return (
    <Page>
      <SavedHeading
        bench={bench}
        saved={workflow}
        drafts={{ edit: draft, copy: draft }}
        remove={() => propose('workflow.delete', { kb, name })}
        action={
          <Button
            variant="primary"
            icon={Play}
            isDisabled={Boolean(problem)}
            onPress={() => setRunning(true)}
          >
            Run…
          </Button>
        }
      >
        {problem && (
          <Callout tone="failed" title="It cannot run.">
            <Exact>{problem}</Exact>
          </Callout>
        )}
        {parameters.length > 0 && (
          <Facts
            facts={{
              'Asks for': parameters.map(({ name, type }) => `${name} (${type})`).join(', '),
            }}
          />
        )}
        <ol className="workflow-steps" aria-label="Steps">
          {steps.map(({ operation, input }, index) => (
            <li key={index} className="wrap">
              <strong>{stepTitle(operation)}</strong>
              {linesOf(input).map((line, at) => (
                <p key={at} className="muted">
                  <Exact>{line}</Exact>
                </p>
              ))}
            </li>
          ))}
        </ol>
        {running && <RunDialog kb={kb} workflow={draft} onClose={() => setRunning(false)} />}
      </SavedHeading>
    </Page>
  );
}
