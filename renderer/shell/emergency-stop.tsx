import { useState } from 'react';
import { Button } from '../components/button.tsx';
import { Dialog } from '../components/dialog.tsx';
import { TextField } from '../components/fields.tsx';
import { TaskForm } from '../components/task-form.tsx';
import { call } from '../gateway/call.ts';

export function StopForm({ onClose }: { onClose: () => void }) {
  const [reason, setReason] = useState('');
  return (
    <TaskForm
      variant="danger"
      submitLabel="Stop everything"
      onSubmit={() => call('emergency.stop', { reason: reason.trim() || undefined }).then(onClose)}
      otherActions={<Button onPress={onClose}>Cancel</Button>}
    >
      <p>
        Every key is revoked, the model stops and nothing more is sent. Approved actions that have
        not started go back to the inbox. The stop holds through a restart, until an admin lifts it.
      </p>
      <TextField label="Reason (optional)" autoFocus value={reason} onChange={setReason} />
    </TaskForm>
  );
}

export function StopDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Emergency stop" onClose={onClose}>
      <StopForm onClose={onClose} />
    </Dialog>
  );
}
