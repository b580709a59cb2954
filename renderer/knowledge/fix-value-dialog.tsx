import { useState } from 'react';
import type { TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import type { Row } from '../../gateway/contract/knowledge/query.ts';
import { FormDialog } from '../components/dialog.tsx';
import { consequenceOn, correct } from './correction.ts';
import type { Place } from './place.ts';
import { CellField } from './question-field.tsx';
import { typedValue } from './typed-value.ts';

interface Props {
  type: TypeShape;
  row: Row;
  property: string;
  place: Place;
  onClose: () => void;
}

export function FixValueDialog({ type, row, property, place, onClose }: Props) {
  const valueType = type.properties.find(({ name }) => name === property)?.type ?? 'text';
  const before = String(row[property] ?? '');
  const [typed, setTyped] = useState(before);
  // With no key in view, only the whole row can say which object is meant.
  const object =
    type.key.length > 0 && type.key.every((name) => Object.hasOwn(row, name))
      ? Object.fromEntries(type.key.map((name) => [name, row[name] ?? null]))
      : row;
  const fix = async () =>
    correct(place, {
      kind: 'fix_object',
      type: type.name,
      object,
      property,
      value: typedValue(typed, valueType),
    });
  return (
    <FormDialog
      title={`Correct ${property}`}
      submitLabel="Correct"
      onSubmit={fix}
      onClose={onClose}
    >
      <CellField
        label="New value"
        description={consequenceOn(place)}
        autoFocus
        type={valueType}
        value={typed}
        onChange={setTyped}
        rows={before.length > 50 || before.includes('\n') ? 5 : undefined}
      />
    </FormDialog>
  );
}
