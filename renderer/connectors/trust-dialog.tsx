import { useState } from 'react';
import { FormDialog } from '../components/dialog.tsx';
import { TextField } from '../components/fields.tsx';
import { propose } from '../gateway/propose.ts';

export function TrustDialog({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState('');
  const [publicKey, setPublicKey] = useState('');
  return (
    <FormDialog
      title="Trust a publisher"
      submitLabel="Review…"
      onSubmit={() => propose('publisher.trust', { publisher: name.trim(), publicKey })}
      onClose={onClose}
    >
      <TextField label="Name" isRequired value={name} onChange={setName} />
      <TextField
        label="Public key"
        description="Paste the whole of their PEM file."
        isRequired
        rows={4}
        value={publicKey}
        onChange={setPublicKey}
      />
    </FormDialog>
  );
}
