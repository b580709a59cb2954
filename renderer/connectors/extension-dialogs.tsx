import { useState } from 'react';
import { FormDialog } from '../components/dialog.tsx';
import { TextField } from '../components/fields.tsx';
import { LinesField } from '../components/lines-field.tsx';
import { PathField } from '../components/path-field.tsx';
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

function nameAndPath(line: string): [string, string] {
  const [name = '', ...rest] = line.split('=');
  return [name.trim(), rest.join('=').trim()];
}

export function InstallDialog({ onClose }: { onClose: () => void }) {
  const [path, setPath] = useState('');
  const [lines, setLines] = useState<string[]>([]);
  const folders = Object.fromEntries(lines.map(nameAndPath));
  return (
    <FormDialog
      title="Install an extension"
      submitLabel="Review…"
      onSubmit={() => propose('extension.install', { path, folders })}
      onClose={onClose}
    >
      <PathField label="Bundle" kind="file" value={path} onChange={setPath} />
      <LinesField
        label="Folders that it asks for"
        description="One to a line, such as: notes = /srv/notes"
        initial={lines}
        onChange={setLines}
      />
    </FormDialog>
  );
}
