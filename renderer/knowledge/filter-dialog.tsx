import { useState } from 'react';
import type { Comparison } from '../../gateway/contract/knowledge/query.ts';
import type { ColumnType } from '../../gateway/contract/knowledge/reading.ts';
import { FormDialog } from '../components/dialog.tsx';
import { Select, TextField } from '../components/fields.tsx';
import { typedValue } from './typed-value.ts';

const WORDS = {
  contains: 'contains',
  starts_with: 'starts with',
  eq: 'is',
  ne: 'is not',
  gte: 'is at least',
  lte: 'is at most',
  is_empty: 'is empty',
  not_empty: 'is not empty',
};
type Test = keyof typeof WORDS;
export type Filter = Pick<Comparison, 'property' | 'value'> & { op: Test };

const TRUTHS = ['true', 'false'].map((id) => ({ id, label: id }));

function testsFor(type: ColumnType): [Test, ...Test[]] {
  if (type === 'text') return ['contains', 'starts_with', 'eq', 'ne', 'is_empty', 'not_empty'];
  if (type === 'boolean') return ['eq', 'is_empty', 'not_empty'];
  return ['eq', 'ne', 'gte', 'lte', 'is_empty', 'not_empty'];
}

export function describeFilter({ property, op, value }: Filter): string {
  return [property, WORDS[op], value].filter((part) => part !== undefined).join(' ');
}

interface Props {
  property: { name: string; type: ColumnType };
  /** What it throws is shown in the dialog. */
  onFilter: (filter: Filter) => Promise<void>;
  onClose: () => void;
}

export function FilterDialog({ property: { name, type }, onFilter, onClose }: Props) {
  const tests = testsFor(type);
  const [op, setOp] = useState(tests[0]);
  const [typed, setTyped] = useState(type === 'boolean' ? 'true' : '');
  const needsValue = op !== 'is_empty' && op !== 'not_empty';
  const filter = async () =>
    onFilter({ property: name, op, value: needsValue ? typedValue(typed, type) : undefined });
  const field = { label: 'Value', value: typed, onChange: setTyped };
  return (
    <FormDialog
      title={`Filter by ${name}`}
      submitLabel="Filter"
      onSubmit={filter}
      onClose={onClose}
    >
      <div className="columns">
        <Select
          label="Test"
          options={tests.map((id) => ({ id, label: WORDS[id] }))}
          value={op}
          onChange={setOp}
        />
        {needsValue &&
          (type === 'boolean' ? (
            <Select {...field} options={TRUTHS} />
          ) : (
            <TextField
              {...field}
              isRequired
              autoFocus
              placeholder={type.startsWith('date') ? 'YYYY-MM-DD' : undefined}
            />
          ))}
      </div>
    </FormDialog>
  );
}
