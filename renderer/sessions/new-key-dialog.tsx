import { useState } from 'react';
import { ADMINS, type Scope } from '../../gateway/contract/roles.ts';
import { Button } from '../components/button.tsx';
import { Callout } from '../components/callout.tsx';
import { Copyable } from '../components/copyable.tsx';
import { Dialog } from '../components/dialog.tsx';
import {
  CheckboxGroup,
  NumberField,
  type Option,
  Select,
  TextField,
} from '../components/fields.tsx';
import { TaskForm } from '../components/task-form.tsx';
import { call } from '../gateway/call.ts';
import { useHolds } from '../gateway/use-holds.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { formatInstant } from '../text/format.ts';
import { McpConfiguration } from './mcp-configuration.tsx';

const SCOPES: Option<Scope>[] = [
  { id: 'read', label: 'Read', description: 'Query and search what you may read.' },
  { id: 'draft', label: 'Draft', description: 'Work on branches, and ask for live changes.' },
  { id: 'workflow_author', label: 'Write workflows' },
  { id: 'workflow_runner', label: 'Run workflows' },
];

export function NewKeyDialog({ onClose }: { onClose: () => void }) {
  const admin = useHolds(ADMINS);
  const kbs = useOperation('kb.list', {}).data?.kbs ?? [];
  const [chosenKb, setKb] = useState<string>();
  const [scopes, setScopes] = useState<Scope[]>(['read']);
  const [name, setName] = useState('');
  const [days, setDays] = useState(30);
  const [made, setMade] = useState<{ key: string; expiresAt: string }>();
  const kb = chosenKb ?? kbs[0]?.name;

  async function mint() {
    if (kb === undefined) return;
    const named = { kb, scopes, name: name.trim(), days };
    setMade(await (admin ? call('key.create', named) : call('session.open', { kb, scopes })));
  }

  if (made) {
    return (
      <Dialog wide title="Copy the key now" onClose={onClose}>
        <Copyable label="Key">{made.key}</Copyable>
        <p className="muted">
          It is not shown again. It works until {formatInstant(made.expiresAt)}, or until you close
          its session.
        </p>
        <McpConfiguration sessionKey={made.key} />
        <div className="row row-end form-foot">
          <Button variant="primary" onPress={onClose}>
            Done
          </Button>
        </div>
      </Dialog>
    );
  }
  return (
    <Dialog title="New key for an outside agent" onClose={onClose}>
      <TaskForm
        submitLabel="Make the key"
        onSubmit={mint}
        otherActions={<Button onPress={onClose}>Cancel</Button>}
      >
        <p className="muted">A key can do no more than you can, and can never approve.</p>
        <Callout title="Rows given to this agent may leave the machine with it.">
          An agent that has a shell under this OS account can also read the workspace without the
          gate.
        </Callout>
        {admin && (
          <div className="columns">
            <TextField label="Name" isRequired autoFocus value={name} onChange={setName} />
            <NumberField
              label="Days that it lasts"
              isRequired
              minValue={1}
              maxValue={365}
              step={1}
              value={days}
              onChange={setDays}
            />
          </div>
        )}
        <Select
          label="Knowledgebase"
          isRequired
          options={kbs.map(({ name }) => ({ id: name, label: name }))}
          value={kb}
          onChange={setKb}
        />
        <CheckboxGroup
          label="It may"
          isRequired
          options={SCOPES}
          value={scopes}
          onChange={setScopes}
        />
      </TaskForm>
    </Dialog>
  );
}
