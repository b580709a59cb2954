import { useState } from 'react';
import type { ContextItem } from '../../gateway/contract/operations/drawer.ts';
import { FormDialog } from '../components/dialog.tsx';
import { CheckboxGroup, TextField } from '../components/fields.tsx';
import { useOperation } from '../gateway/use-operation.ts';

interface Props {
  kb: string;
  items: ContextItem[];
  onSave: (items: ContextItem[]) => Promise<unknown>;
  onClose: () => void;
}

export function describeItem(item: ContextItem): string {
  return item.kind === 'note' ? 'a note' : item.name;
}

export function ContextDialog({ kb, items, onSave, onClose }: Props) {
  const chosen = (kind: ContextItem['kind']) =>
    items.filter((item) => item.kind === kind).map(describeItem);
  const [types, setTypes] = useState(chosen('type'));
  const [documents, setDocuments] = useState(chosen('document'));
  const [note, setNote] = useState(
    items.flatMap((item) => (item.kind === 'note' ? item.text : [])).join('\n'),
  );
  const allTypes = useOperation('kb.describe', { kb }).data?.types ?? [];
  const sources = useOperation('source.list', { kb }).data?.sources ?? [];
  const allDocuments = sources.filter(
    ({ kind, status }) => kind === 'document' && status === 'ready',
  );
  // What was chosen stays on offer after a rename, so that it can be taken out.
  const options = (all: { name: string }[], kept: string[]) =>
    [...new Set([...all.map(({ name }) => name), ...kept])].map((id) => ({ id, label: id }));

  const save = () =>
    onSave([
      ...types.map((name) => ({ kind: 'type' as const, name })),
      ...documents.map((name) => ({ kind: 'document' as const, name })),
      ...(note.trim() ? [{ kind: 'note' as const, text: note }] : []),
    ]);
  return (
    <FormDialog
      title="What the agent keeps in view"
      submitLabel="Save"
      onSubmit={save}
      onClose={onClose}
    >
      <TextField label="A note" rows={3} value={note} onChange={setNote} />
      <CheckboxGroup
        label="Tables"
        description="Each with its columns and three rows, as agents may see them."
        options={options(allTypes, chosen('type'))}
        value={types}
        onChange={setTypes}
      />
      {allDocuments.length + documents.length > 0 && (
        <CheckboxGroup
          label="Documents"
          description="By name only. The agent searches them when it needs to."
          options={options(allDocuments, chosen('document'))}
          value={documents}
          onChange={setDocuments}
        />
      )}
    </FormDialog>
  );
}
