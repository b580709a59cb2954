import { Keyboard, Variable } from 'lucide-react';
import { createContext, type ReactNode, use } from 'react';
import type { Cell } from '../../gateway/contract/json.ts';
import type { ColumnType } from '../../gateway/contract/knowledge/reading.ts';
import { PARAMETER_KEY, parameterIn } from '../../gateway/formats/workflow-parameters.ts';
import { IconButton } from '../components/button.tsx';
import { Select, TextField } from '../components/fields.tsx';
import { Menu } from '../components/menu.tsx';
import { isDate } from './paths.ts';

/** Inside a workflow's editor, the names of its parameters. */
export const Parameters = createContext<string[]>([]);

interface SlotProps<Value> {
  label: string;
  showLabel?: boolean;
  value: Value;
  onChange: (value: Value) => void;
}

/** In a workflow, lets a parameter stand in for the field's value. Elsewhere it is just the field. */
export function ParameterSlot<Value>(
  props: SlotProps<Value> & { blank: Value; children: ReactNode },
) {
  const { label, showLabel, value, onChange, blank, children } = props;
  const parameters = use(Parameters);
  const chosen = parameterIn(value);
  if (chosen !== undefined) {
    return (
      <div className="slot">
        <TextField isReadOnly label={label} hideLabel={!showLabel} value={`‹${chosen}›`} />
        <IconButton
          icon={Keyboard}
          label={`Use no parameter for ${label}`}
          onPress={() => onChange(blank)}
        />
      </div>
    );
  }
  if (parameters.length === 0) return children;
  const entries = parameters.map((name) => ({
    label: name,
    onAction: () => onChange({ [PARAMETER_KEY]: name } as Value),
  }));
  return (
    <div className="slot">
      {children}
      <Menu entries={entries}>
        <IconButton icon={Variable} label={`Use a parameter for ${label}`} />
      </Menu>
    </div>
  );
}

const TRUTHS = ['true', 'false'].map((id) => ({ id, label: id }));

/** It keeps text as typed. The knowledgebase reads that by the property's type, or says why not. */
export function ValueField(props: SlotProps<Cell> & { type?: ColumnType }) {
  const { label, showLabel, type, value, onChange } = props;
  const text = String(value ?? '');
  const common = { label, hideLabel: !showLabel, value: text };
  return (
    <ParameterSlot {...props} blank="">
      {type === 'boolean' ? (
        <Select {...common} options={TRUTHS} onChange={(id) => onChange(id === 'true')} />
      ) : (
        <TextField
          {...common}
          placeholder={isDate(type) ? 'YYYY-MM-DD' : showLabel ? '' : label}
          onChange={onChange}
        />
      )}
    </ParameterSlot>
  );
}
