import { useState } from 'react';
import { Button } from '../components/button.tsx';
import { CredentialsForm } from '../components/credentials-form.tsx';
import { Checkbox } from '../components/fields.tsx';
import type { Newcomer } from '../components/newcomer-fields.tsx';
import { PathField } from '../components/path-field.tsx';
import { request } from '../gateway/bridge.ts';
import { Porch } from './porch.tsx';

export function Restore({ replaces, onBack }: { replaces: boolean; onBack: () => void }) {
  const [backup, setBackup] = useState('');

  async function restore(admin: Newcomer) {
    await request('restore', { backup, ...admin });
    await request('signIn', admin);
  }

  return (
    <Porch
      title="Restore a backup"
      description="The workspace starts stopped, with every key revoked and unfinished actions in manual review. Auditors see the restore. Sign as an admin, with the passphrase that you had when the backup was made."
    >
      <CredentialsForm
        submitLabel="Restore"
        onSubmit={restore}
        otherActions={<Button onPress={onBack}>Back</Button>}
      >
        <PathField label="Backup folder" kind="folder" value={backup} onChange={setBackup} />
        {replaces && (
          <Checkbox
            isRequired
            label="Replace this workspace with the backup"
            description="Changes made since the backup will no longer be live. Their audit log is kept."
          />
        )}
      </CredentialsForm>
    </Porch>
  );
}
