import { useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import { Button } from '../components/button.tsx';
import { Dialog } from '../components/dialog.tsx';
import { TextField } from '../components/fields.tsx';
import { NewPassphraseFields } from '../components/newcomer-fields.tsx';
import { TaskForm } from '../components/task-form.tsx';
import { showDone } from '../components/toasts.tsx';
import { Porch } from '../entrance/porch.tsx';
import { request } from '../gateway/bridge.ts';
import { call } from '../gateway/call.ts';

const CHOOSE = 'Choose your own passphrase';
const WHY =
  'Someone else may know the one that you signed in with, and could sign in your name. A new one gives you a signing key that only you can open.';

interface FormProps {
  asGuest?: boolean;
  leaveLabel: string;
  onLeave: () => void;
  onDone?: () => void;
}

function PassphraseForm({ asGuest, leaveLabel, onLeave, onDone }: FormProps) {
  const [current, setCurrent] = useState('');
  const [passphrase, setPassphrase] = useState('');
  const queries = useQueryClient();
  async function change() {
    await call('user.change_passphrase', { current, passphrase }, { asGuest });
    await queries.invalidateQueries({ queryKey: ['user.current'] });
    showDone('Your passphrase is changed, and your other sign-ins have ended.');
    onDone?.();
  }
  return (
    <TaskForm
      submitLabel="Change"
      onSubmit={change}
      otherActions={<Button onPress={onLeave}>{leaveLabel}</Button>}
    >
      <TextField
        label="Current passphrase"
        type="password"
        isRequired
        autoFocus
        value={current}
        onChange={setCurrent}
      />
      <NewPassphraseFields label="New passphrase" value={passphrase} onChange={setPassphrase} />
    </TaskForm>
  );
}

export function ChangePassphrase({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Change your passphrase" onClose={onClose}>
      <PassphraseForm leaveLabel="Cancel" onLeave={onClose} onDone={onClose} />
    </Dialog>
  );
}

/** Stands in for a card's buttons while its guest approver's passphrase is provisional. */
export function GuestPassphrase({ onLeave }: { onLeave: () => void }) {
  return (
    <Dialog title={CHOOSE} onClose={onLeave}>
      <p className="muted">{WHY}</p>
      <PassphraseForm asGuest leaveLabel="Sign out" onLeave={onLeave} />
    </Dialog>
  );
}

/** Stands in for the whole window while the user's passphrase is provisional. */
export function ChoosePassphrase() {
  return (
    <Porch title={CHOOSE} description={WHY}>
      <PassphraseForm leaveLabel="Sign out" onLeave={() => void request('signOut', {})} />
    </Porch>
  );
}
