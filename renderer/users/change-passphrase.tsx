import { useState } from 'react';
import { FormDialog } from '../components/dialog.tsx';
import { TextField } from '../components/fields.tsx';
import { NewPassphraseFields } from '../components/newcomer-fields.tsx';
import { showDone } from '../components/toasts.tsx';
import { call } from '../gateway/call.ts';

export function ChangePassphrase({ onClose }: { onClose: () => void }) {
  const [current, setCurrent] = useState('');
  const [passphrase, setPassphrase] = useState('');
  async function change() {
    await call('user.change_passphrase', { current, passphrase });
    showDone('Your passphrase is changed, and your other sign-ins have ended.');
  }
  return (
    <FormDialog
      title="Change your passphrase"
      submitLabel="Change"
      onSubmit={change}
      onClose={onClose}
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
    </FormDialog>
  );
}
