import { useState } from 'react';
import { FormDialog } from '../components/dialog.tsx';
import { TextField } from '../components/fields.tsx';
import { LinesField } from '../components/lines-field.tsx';
import { propose } from '../gateway/propose.ts';
import { TimeoutField, USUAL_TIMEOUT_SECONDS } from './timeout-field.tsx';

export function AddConnectorDialog({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState('');
  const [typed, setTyped] = useState('');
  const [readable, setReadable] = useState<string[]>([]);
  const [writable, setWritable] = useState<string[]>([]);
  const [timeoutSeconds, setTimeoutSeconds] = useState(USUAL_TIMEOUT_SECONDS);
  const lines = typed.split('\n').map((line) => line.trim());
  const input = {
    connector: name.trim(),
    command: lines.filter(Boolean),
    readable,
    writable,
    timeoutSeconds,
  };
  return (
    <FormDialog
      wide
      title="Add an MCP server"
      submitLabel="Review…"
      onSubmit={() => propose('connector.add', input)}
      onClose={onClose}
    >
      <div className="columns">
        <TextField
          label="Name"
          description="Small letters, digits and hyphens."
          isRequired
          autoFocus
          value={name}
          onChange={setName}
        />
        <TimeoutField value={timeoutSeconds} onChange={setTimeoutSeconds} />
      </div>
      <TextField
        label="Command"
        description="The program, and then each argument on a line of its own."
        isRequired
        rows={3}
        value={typed}
        onChange={setTyped}
      />
      <LinesField
        label="Folders it may read"
        description="Whole paths, one to a line. Include the folder of its own code."
        initial={readable}
        onChange={setReadable}
      />
      <LinesField label="Folders it may change" initial={writable} onChange={setWritable} />
    </FormDialog>
  );
}
