import { Button } from '../components/button.tsx';
import { TaskForm } from '../components/task-form.tsx';
import { Porch } from '../entrance/porch.tsx';
import { propose } from '../gateway/propose.ts';
import { FirstData } from '../knowledge/first-data.tsx';
import { ModelChoices } from '../models/model-choices.tsx';
import { finishFirstRun, goToStep, Steps, useFirstRun } from './steps.tsx';

function Skip({ to }: { to?: 'Data' }) {
  return (
    <Button variant="link" onPress={() => goToStep(to)}>
      Skip this for now
    </Button>
  );
}

async function enableAgent() {
  if (await propose('agent.enable', {})) goToStep('Data');
}

/** The steps after the first sign-in. Each is a real card, which is how the app is learnt. */
export function FirstRun() {
  const step = useFirstRun((state) => state.step);
  if (step === 'Model') {
    return (
      <Porch
        lead={<Steps current={step} />}
        title="Choose a model"
        description="It runs on this machine. Like every live change, adding it shows you a card to approve."
        footer={<Skip to="Data" />}
      >
        <ModelChoices onAdded={() => goToStep('Agent')} />
      </Porch>
    );
  }
  if (step === 'Agent') {
    return (
      <Porch
        lead={<Steps current={step} />}
        title="Switch the agent on"
        description="The agent is off until you say so. Once on, it can read and draft. It can never approve, and all that it sees is recorded."
        footer={<Skip to="Data" />}
      >
        <TaskForm submitLabel="Switch the agent on" onSubmit={enableAgent} />
      </Porch>
    );
  }
  return (
    <Porch
      lead={<Steps current="Data" />}
      title="Bring in some data"
      description="Files are copied into a knowledgebase. The originals are never changed."
      footer={<Skip />}
    >
      <FirstData onImported={finishFirstRun} />
    </Porch>
  );
}
