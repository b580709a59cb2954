import { useState } from 'react';
import { parseInput } from '../../gateway/contract/errors.ts';
import { type Route, service } from '../../gateway/contract/operations/connectors.ts';
import { FormDialog } from '../components/dialog.tsx';
import { Checkbox, TextField } from '../components/fields.tsx';
import { propose } from '../gateway/propose.ts';
import { RouteDialog } from './route-dialog.tsx';
import { RouteList } from './route-list.tsx';
import { OutputFields } from './terms-fields.tsx';
import { TimeoutField, USUAL_TIMEOUT_SECONDS } from './timeout-field.tsx';

const BLANK = { name: '', port: '', credential: '', jwtSecret: '' };

export function AddServiceDialog({ onClose }: { onClose: () => void }) {
  const [typed, setTyped] = useState(BLANK);
  const [routes, setRoutes] = useState<Route[]>([]);
  const [editing, setEditing] = useState<number>();
  const [output, setOutput] = useState({ readers: [] as string[], trusted: false });
  const [getsOnlyRead, setGetsOnlyRead] = useState(false);
  const [timeoutSeconds, setTimeoutSeconds] = useState(USUAL_TIMEOUT_SECONDS);
  const field = (key: keyof typeof BLANK) => ({
    value: typed[key],
    onChange: (value: string) => setTyped({ ...typed, [key]: value }),
  });
  async function add() {
    const { name, port, ...secrets } = typed;
    const given = { port: Number(port), routes, getsOnlyRead, timeoutSeconds };
    const table = parseInput(service, given, 'The service');
    return propose('connector.add_service', {
      connector: name.trim(),
      ...table,
      ...output,
      ...secrets,
    });
  }
  const keep = (at: number, route: Route) =>
    setRoutes(parseInput(service.shape.routes, routes.toSpliced(at, 1, route), 'The routes'));
  return (
    <>
      <FormDialog
        wide
        title="Add an HTTP service"
        submitLabel="Review…"
        onSubmit={add}
        onClose={onClose}
      >
        <div className="columns">
          <TextField
            label="Name"
            description="Small letters, digits and hyphens."
            isRequired
            autoFocus
            {...field('name')}
          />
          <TextField label="Port on 127.0.0.1" isRequired {...field('port')} />
          <TimeoutField value={timeoutSeconds} onChange={setTimeoutSeconds} />
        </div>
        <RouteList routes={routes} onChange={setRoutes} onEdit={setEditing} />
        <Checkbox
          label="Its other GETs only read"
          description="Then a GET that matches no route runs at once."
          isSelected={getsOnlyRead}
          onChange={setGetsOnlyRead}
        />
        <div className="columns">
          <div className="stack">
            <OutputFields terms={output} set={(change) => setOutput({ ...output, ...change })} />
          </div>
          <div className="stack">
            <TextField
              label="JWT secret"
              description="32 characters or more. With it, the service can check each request."
              type="password"
              isRequired
              {...field('jwtSecret')}
            />
            <TextField
              label="Bearer token, if it needs one"
              type="password"
              {...field('credential')}
            />
          </div>
        </div>
      </FormDialog>
      {editing !== undefined && (
        <RouteDialog
          initial={routes[editing]}
          output={output}
          onSave={(route) => keep(editing, route)}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}
