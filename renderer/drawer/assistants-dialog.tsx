import { useState } from 'react';
import { catalog } from '../../gateway/contract/catalog.ts';
import { operationsOf } from '../../gateway/contract/modes.ts';
import type { Assistant } from '../../gateway/contract/operations/drawer.ts';
import { Badge } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { CloseRow, Dialog, FormDialog } from '../components/dialog.tsx';
import { Exact } from '../components/exact.tsx';
import { CheckboxGroup, Select, TextField } from '../components/fields.tsx';
import { Loaded } from '../components/states.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { propose } from '../gateway/propose.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { MODE_OPTIONS } from './tools-select.tsx';

const BLANK: Assistant = { name: '', instructions: '', mode: 'explore' };

function Editor({ kb, initial, onClose }: { kb: string; initial: Assistant; onClose: () => void }) {
  const [draft, setDraft] = useState(initial);
  const change = (fields: Partial<Assistant>) => setDraft({ ...draft, ...fields });
  const outside = useOperation('connector.tools', {}).data?.tools;
  const offered = operationsOf(draft.mode, outside);
  return (
    <FormDialog
      wide
      title="Draft an assistant"
      submitLabel="Save the draft"
      onSubmit={() => propose('assistant.save', { kb, ...draft })}
      onClose={onClose}
    >
      <TextField label="Name" isRequired value={draft.name} onChange={(name) => change({ name })} />
      <TextField
        label="Instructions"
        isRequired
        rows={4}
        value={draft.instructions}
        onChange={(instructions) => change({ instructions })}
      />
      <Select
        label="Mode"
        options={MODE_OPTIONS}
        value={draft.mode}
        onChange={(mode) => change({ mode, operations: undefined })}
      />
      <CheckboxGroup
        label="Tools"
        options={offered.map((id) => ({ id, label: id, description: catalog.get(id)?.summary }))}
        value={draft.operations ?? offered}
        onChange={(operations) => change({ operations })}
      />
    </FormDialog>
  );
}

export function AssistantsDialog({ kb, onClose }: { kb: string; onClose: () => void }) {
  const list = useOperation('assistant.list', { kb });
  const [editing, setEditing] = useState<Assistant>();

  function brought({ name, instructions }: Assistant) {
    return (
      <div key={`extension:${name}`} className="panel stack-tight">
        <h3 className="wrap">
          <Exact>{name}</Exact>
        </h3>
        <p className="muted wrap">
          <Exact>{instructions}</Exact>
        </p>
      </div>
    );
  }

  function panel(assistant: Assistant, isDraft: boolean) {
    const { name, instructions } = assistant;
    return (
      <div key={`${isDraft}:${name}`} className="panel stack-tight">
        <div className="row">
          <h3 className="wrap">
            <Exact>{name}</Exact>
          </h3>
          {isDraft ? <Badge>Draft</Badge> : <Badge tone="good">Published</Badge>}
          <span className="grow" />
          <Button onPress={() => setEditing(assistant)}>Edit…</Button>
          {isDraft && (
            <TaskButton task={() => propose('assistant.publish', { kb, name })}>
              Publish…
            </TaskButton>
          )}
          <TaskButton task={() => propose('assistant.remove', { kb, name })}>Remove…</TaskButton>
        </div>
        <p className="muted wrap">
          <Exact>{instructions}</Exact>
        </p>
      </div>
    );
  }

  return (
    <Dialog title="Assistants" wide onClose={onClose}>
      <p className="muted">
        Instructions, a mode and a narrower set of tools. Once one is published, it is offered under
        the message box.
      </p>
      <Loaded query={list}>
        {({ drafts, published, fromExtensions }) => [
          ...drafts.map((one) => panel(one, true)),
          ...published.map((one) => panel(one, false)),
          ...fromExtensions.map(brought),
        ]}
      </Loaded>
      <CloseRow onClose={onClose}>
        <Button onPress={() => setEditing(BLANK)}>New assistant…</Button>
      </CloseRow>
      {editing && <Editor kb={kb} initial={editing} onClose={() => setEditing(undefined)} />}
    </Dialog>
  );
}
