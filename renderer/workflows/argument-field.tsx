import type { Cell } from '../../gateway/contract/json.ts';
import type { Parameter } from '../../gateway/contract/knowledge/workflows.ts';
import { Button } from '../components/button.tsx';
import { NumberField, Select, TextField } from '../components/fields.tsx';
import { pickPath } from '../gateway/files.ts';
import { optionsOf } from '../query-builder/options-of.ts';

interface Props {
  label: string;
  description?: string;
  type: Parameter['type'];
  isRequired?: boolean;
  value: Cell | undefined;
  onChange: (value: Cell | undefined) => void;
}

/** A value for a parameter. A blank field is no value. */
export function ArgumentField({ type, value, onChange, ...field }: Props) {
  if (type === 'number') {
    return (
      <NumberField
        {...field}
        formatOptions={{ maximumFractionDigits: 15, useGrouping: false }}
        value={typeof value === 'number' ? value : NaN}
        onChange={(number) => onChange(Number.isNaN(number) ? undefined : number)}
      />
    );
  }
  if (type === 'boolean') {
    return (
      <Select
        {...field}
        options={optionsOf<string>({ true: 'Yes', false: 'No' })}
        value={value?.toString()}
        onChange={(id) => onChange(id === 'true')}
      />
    );
  }
  const text = (
    <TextField
      {...field}
      placeholder={type === 'date' ? 'YYYY-MM-DD' : ''}
      value={String(value ?? '')}
      onChange={(typed) => onChange(typed || undefined)}
    />
  );
  if (type !== 'path') return text;
  const choose = async () =>
    onChange((await pickPath({ kind: 'file', title: field.label })) ?? value);
  return (
    <div className="path-field">
      {text}
      <Button onPress={() => void choose()}>Choose…</Button>
    </div>
  );
}
