import { useState } from 'react';
import type { ResultOf } from '../../gateway/contract/catalog.ts';
import { Button } from '../components/button.tsx';
import { Dialog, FormDialog } from '../components/dialog.tsx';
import { Exact } from '../components/exact.tsx';
import { CheckboxGroup } from '../components/fields.tsx';
import { PathField } from '../components/path-field.tsx';
import { Loaded } from '../components/states.tsx';
import { TaskForm } from '../components/task-form.tsx';
import { call } from '../gateway/call.ts';
import { propose } from '../gateway/propose.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { ManifestFacts } from './manifest-facts.tsx';

type Bundle = ResultOf<'extension.inspect'> & { path: string };

function KbsField(props: { value: string[]; onChange: (kbs: string[]) => void }) {
  return (
    <Loaded query={useOperation('kb.list', {})}>
      {({ kbs }) => (
        <CheckboxGroup
          label="Knowledgebases that its retriever ranks"
          description={
            kbs.length > 0 ? 'It is given their documents, in its sandbox.' : 'Create one first.'
          }
          isRequired
          options={kbs.map(({ name }) => ({ id: name, label: name }))}
          {...props}
        />
      )}
    </Loaded>
  );
}

function GrantDialog({ bundle, onClose }: { bundle: Bundle; onClose: () => void }) {
  const { path, manifest, publisher } = bundle;
  const [folders, setFolders] = useState<Record<string, string>>({});
  const [kbs, setKbs] = useState<string[]>([]);
  return (
    <FormDialog
      title={`Install ${manifest.name}`}
      submitLabel="Review…"
      onSubmit={() => propose('extension.install', { path, folders, kbs })}
      onClose={onClose}
    >
      <p className="muted wrap">
        <Exact>{`Version ${manifest.version}, from ${publisher ?? ''}. ${manifest.description}`}</Exact>
      </p>
      <ManifestFacts manifest={manifest} />
      {Object.entries(manifest.server?.folders ?? {}).map(([name, access]) => (
        <PathField
          key={name}
          label={`Folder "${name}", which it may ${access === 'write' ? 'change' : 'read'}`}
          kind="folder"
          value={Object.hasOwn(folders, name) ? (folders[name] ?? '') : ''}
          onChange={(at) => setFolders({ ...folders, [name]: at })}
        />
      ))}
      {manifest.retriever && <KbsField value={kbs} onChange={setKbs} />}
    </FormDialog>
  );
}

/** First the bundle, and then whatever its manifest asks for. */
export function InstallDialog({ onClose }: { onClose: () => void }) {
  const [path, setPath] = useState('');
  const [bundle, setBundle] = useState<Bundle>();
  async function inspect() {
    const found = await call('extension.inspect', { path });
    if (found.publisher === undefined) {
      throw new Error(
        `Trust its publisher first. Their key's fingerprint is ${found.fingerprint}.`,
      );
    }
    setBundle({ ...found, path });
  }
  if (bundle) return <GrantDialog {...{ bundle, onClose }} />;
  return (
    <Dialog title="Install an extension" onClose={onClose}>
      <TaskForm
        submitLabel="Next"
        onSubmit={inspect}
        otherActions={<Button onPress={onClose}>Cancel</Button>}
      >
        <PathField label="Bundle" kind="file" value={path} onChange={setPath} />
      </TaskForm>
    </Dialog>
  );
}
