import { useState } from 'react';
import { Button } from '../components/button.tsx';
import { RadioGroup, TextField } from '../components/fields.tsx';
import { NewcomerFields, NOBODY, tidied } from '../components/newcomer-fields.tsx';
import { TaskForm } from '../components/task-form.tsx';
import { request } from '../gateway/bridge.ts';
import { resultOf } from '../gateway/call.ts';
import { KeepCode } from './keep-code.tsx';
import { Porch } from './porch.tsx';

const PURPOSES = [
  { id: 'recovery.reset_passphrase', label: 'Reset a forgotten passphrase' },
  { id: 'recovery.enrol_approver', label: 'Add the missing second approver' },
] as const;
type Purpose = (typeof PURPOSES)[number]['id'];

export function Recover({ onBack }: { onBack: () => void }) {
  const [operation, setOperation] = useState<Purpose>('recovery.reset_passphrase');
  const [code, setCode] = useState('');
  const [person, setPerson] = useState(NOBODY);
  const [newCode, setNewCode] = useState<string>();

  async function recover() {
    const proposal = { operation, input: { ...tidied(person) } };
    const action = await request('recover', { recoveryCode: code.trim(), proposal });
    setNewCode(resultOf<Purpose>(action).recoveryCode);
  }

  if (newCode) {
    return (
      <Porch title="Keep the new recovery code" description="The old code no longer works.">
        <KeepCode code={newCode} onKept={() => request('signIn', tidied(person))} />
      </Porch>
    );
  }
  return (
    <Porch title="Use the recovery code" description="Each use is recorded, and auditors see it.">
      <TaskForm
        submitLabel="Continue"
        onSubmit={recover}
        otherActions={<Button onPress={onBack}>Back</Button>}
      >
        <RadioGroup
          label="What for"
          hideLabel
          options={PURPOSES}
          value={operation}
          onChange={setOperation}
        />
        <NewcomerFields value={person} onChange={setPerson} />
        <TextField label="Recovery code" isRequired value={code} onChange={setCode} />
      </TaskForm>
    </Porch>
  );
}
