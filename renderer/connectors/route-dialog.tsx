import { useState } from 'react';
import { parseInput } from '../../gateway/contract/errors.ts';
import {
  httpMethod,
  type Route,
  route as routeSchema,
  type ToolTerms,
} from '../../gateway/contract/operations/connectors.ts';
import { FormDialog } from '../components/dialog.tsx';
import { Select, TextField } from '../components/fields.tsx';
import { Conditions } from '../policy/conditions.tsx';
import { EffectsField } from './effects-field.tsx';
import { TierField, WriteFields } from './terms-fields.tsx';

const METHODS = httpMethod.options.map((id) => ({ id, label: id }));
const BLANK = { ...routeSchema.parse({ name: 'any', method: 'POST', path: '' }), name: '' };

interface Props {
  /** With none, it makes a new route. */
  initial?: Route;
  output: Pick<ToolTerms, 'readers' | 'trusted'>;
  onSave: (route: Route) => void;
  onClose: () => void;
}

export function RouteDialog({ initial, output, onSave, onClose }: Props) {
  const [route, setRoute] = useState(initial ?? BLANK);
  const set = (change: Partial<Route>) => setRoute({ ...route, ...change });
  const save = () => Promise.resolve(onSave(parseInput(routeSchema, route, 'The route')));
  return (
    <FormDialog
      wide
      title={initial ? 'Edit the route' : 'Add a route'}
      submitLabel="Keep the route"
      onSubmit={save}
      onClose={onClose}
    >
      <div className="columns">
        <TextField
          label="Name"
          description="It becomes a tool of this name."
          isRequired
          autoFocus
          value={route.name}
          onChange={(name) => set({ name: name.trim() })}
        />
        <Select
          label="Method"
          options={METHODS}
          value={route.method}
          onChange={(method) => set({ method })}
        />
        <TextField
          label="Path"
          description="* is any one part, and a final ** any number."
          placeholder="/tickets/*/close"
          isRequired
          value={route.path}
          onChange={(path) => set({ path: path.trim() })}
        />
      </div>
      <div className="columns">
        <TierField terms={route} set={set} />
        <div className="stack">{route.tier > 1 && <WriteFields terms={route} set={set} />}</div>
        <EffectsField terms={{ ...route, ...output }} onChange={(effects) => set({ effects })} />
      </div>
      <Conditions
        initial={route.when ?? []}
        hint="An argument is a field of the request’s JSON body."
        onChange={(when) => set({ when })}
      />
    </FormDialog>
  );
}
