import { useState } from 'react';
import { parseInput } from '../../gateway/contract/errors.ts';
import { service } from '../../gateway/contract/operations/connectors.ts';
import { parseStrictJson } from '../../gateway/formats/strict-json.ts';
import { FormDialog } from '../components/dialog.tsx';
import { Checkbox, TextField } from '../components/fields.tsx';
import { LinesField } from '../components/lines-field.tsx';
import { propose } from '../gateway/propose.ts';

const EXAMPLE = '[{"name": "close", "method": "POST", "path": "/tickets/*/close", "tier": 3}]';
const BLANK = { name: '', port: '', routes: '', credential: '', jwtSecret: '' };

export function AddServiceDialog({ onClose }: { onClose: () => void }) {
  const [typed, setTyped] = useState(BLANK);
  const [readers, setReaders] = useState<string[]>([]);
  const [getsOnlyRead, setGetsOnlyRead] = useState(false);
  const field = (key: keyof typeof BLANK) => ({
    value: typed[key],
    onChange: (value: string) => setTyped({ ...typed, [key]: value }),
  });
  async function add() {
    const { name, port, credential, jwtSecret } = typed;
    const routes = parseStrictJson(typed.routes.trim() || '[]', 'The list of routes');
    const table = parseInput(service, { port: Number(port), routes, getsOnlyRead }, 'The service');
    const input = { connector: name.trim(), ...table, readers, credential, jwtSecret };
    return propose('connector.add_service', input);
  }
  return (
    <FormDialog
      wide
      title="Add an HTTP service"
      submitLabel="Review…"
      onSubmit={add}
      onClose={onClose}
    >
      <div className="columns">
        <TextField label="Name" isRequired {...field('name')} />
        <TextField label="Port on 127.0.0.1" isRequired {...field('port')} />
      </div>
      <TextField
        label="Routes"
        description="A JSON list. The first that matches a request wins."
        placeholder={EXAMPLE}
        rows={3}
        {...field('routes')}
      />
      <Checkbox
        label="Its other GETs only read"
        isSelected={getsOnlyRead}
        onChange={setGetsOnlyRead}
      />
      <LinesField
        label="Reader groups"
        description="Empty means everyone."
        initial={readers}
        onChange={setReaders}
      />
      <div className="columns">
        <TextField label="JWT secret" type="password" isRequired {...field('jwtSecret')} />
        <TextField label="Bearer token, if it needs one" type="password" {...field('credential')} />
      </div>
    </FormDialog>
  );
}
