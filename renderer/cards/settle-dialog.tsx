import { useState } from 'react';
import { FormDialog } from '../components/dialog.tsx';
import { RadioGroup, TextField } from '../components/fields.tsx';
import { submit } from '../gateway/call.ts';
import { useAsGuest } from '../gateway/use-action.ts';

const OUTCOMES = [
  { id: 'executed', label: 'It happened' },
  { id: 'failed', label: 'It did not happen' },
] as const;

export function SettleDialog({ id, onClose }: { id: string; onClose: () => void }) {
  const [outcome, setOutcome] = useState<'executed' | 'failed'>();
  const [note, setNote] = useState('');
  const asGuest = useAsGuest();
  async function settle() {
    if (outcome) await submit('action.settle', { id, outcome, note }, { asGuest });
  }
  return (
    <FormDialog title="Record the outcome" submitLabel="Record" onSubmit={settle} onClose={onClose}>
      <RadioGroup
        label="What you found"
        isRequired
        options={OUTCOMES}
        value={outcome}
        onChange={setOutcome}
      />
      <TextField label="How you know" isRequired rows={3} value={note} onChange={setNote} />
    </FormDialog>
  );
}
