import { useState } from 'react';
import type { Change } from '../../gateway/contract/knowledge/changes.ts';
import type { TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import type { Row } from '../../gateway/contract/knowledge/query.ts';
import { FormDialog } from '../components/dialog.tsx';
import { Select, TextField } from '../components/fields.tsx';
import { typedValue } from './typed-value.ts';

const TRUTHS = [
  { id: 'true', label: 'true' },
  { id: 'false', label: 'false' },
  { id: 'null', label: 'Empty' },
];

interface Props {
  type: TypeShape;
  row: Row;
  property: string;
  consequence: string;
  correct: (change: Change) => Promise<unknown>;
  onClose: () => void;
}

export function FixValueDialog({ type, row, property, consequence, correct, onClose }: Props) {
  const valueType = type.properties.find(({ name }) => name === property)?.type;
  const before = String(row[property] ?? '');
  const [typed, setTyped] = useState(before);
  // With no key, only the whole row can say which object is meant.
  const object = type.key.length
    ? Object.fromEntries(type.key.map((name) => [name, row[name] ?? null]))
    : row;
  const fix = async () =>
    correct({
      kind: 'fix_object',
      type: type.name,
      object,
      property,
      value: typedValue(typed, valueType),
    });
  const field = { label: 'New value', description: consequence, onChange: setTyped };
  return (
    <FormDialog
      title={`Correct ${property}`}
      submitLabel="Correct"
      onSubmit={fix}
      onClose={onClose}
    >
      {valueType === 'boolean' ? (
        <Select {...field} options={TRUTHS} value={typed || 'null'} />
      ) : (
        <TextField
          {...field}
          autoFocus
          value={typed}
          rows={before.length > 50 || before.includes('\n') ? 5 : undefined}
        />
      )}
    </FormDialog>
  );
}
