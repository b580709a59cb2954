import { Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { Condition } from '../../gateway/contract/policy.ts';
import { Button, IconButton } from '../components/button.tsx';
import { NumberField, Select, TextField } from '../components/fields.tsx';
import { LinesField } from '../components/lines-field.tsx';
import { cellsFor } from './cells-for.ts';

const TESTS: Record<Condition['is'], string> = {
  one_of: 'is one of',
  none_of: 'is none of',
  starting_with: 'starts with',
  above: 'is above',
  below: 'is below',
  present: 'is given',
  absent: 'is not given',
};
const TEST_OPTIONS = Object.entries(TESTS).map(([id, label]) => ({
  id: id as Condition['is'],
  label,
}));

function withTest(before: Condition, is: Condition['is']): Condition {
  const { argument } = before;
  switch (is) {
    case 'one_of':
    case 'none_of':
      return { argument, is, values: 'values' in before ? before.values : [] };
    case 'starting_with':
      return { argument, is, value: '' };
    case 'above':
    case 'below':
      return { argument, is, value: 0 };
    default:
      return { argument, is };
  }
}

function Operand({
  condition,
  onChange,
}: {
  condition: Condition;
  onChange: (condition: Condition) => void;
}) {
  switch (condition.is) {
    case 'one_of':
    case 'none_of':
      return (
        <LinesField
          label="Values, one to a line"
          isRequired
          initial={[...new Set(condition.values.map(String))]}
          onChange={(lines) => onChange({ ...condition, values: lines.flatMap(cellsFor) })}
        />
      );
    case 'starting_with':
      return (
        <TextField
          label="Text"
          isRequired
          value={condition.value}
          onChange={(value) => onChange({ ...condition, value })}
        />
      );
    case 'above':
    case 'below':
      return (
        <NumberField
          label="Number"
          isRequired
          value={condition.value}
          onChange={(value) => onChange({ ...condition, value })}
        />
      );
    default:
      return <span />;
  }
}

/** Conditions on a call's input, all of which must hold. */
export function Conditions({
  initial,
  hint = 'An argument is named as in a card’s exact call.',
  onChange,
}: {
  initial: Condition[];
  hint?: string;
  onChange: (when: Condition[]) => void;
}) {
  const [rows, setRows] = useState(() =>
    initial.map((condition) => ({ key: crypto.randomUUID(), condition })),
  );
  function update(next: typeof rows) {
    setRows(next);
    onChange(next.map(({ condition }) => condition));
  }
  const add = () =>
    update([
      ...rows,
      { key: crypto.randomUUID(), condition: { argument: '', is: 'one_of', values: [] } },
    ]);
  return (
    <div className="stack-tight">
      {rows.map(({ key, condition }, index) => {
        const set = (condition: Condition) => update(rows.with(index, { key, condition }));
        return (
          <div key={key} className="condition" role="group" aria-label={`Condition ${index + 1}`}>
            <TextField
              label="Argument"
              placeholder="changes.*.type"
              isRequired
              value={condition.argument}
              onChange={(argument) => set({ ...condition, argument: argument.trim() })}
            />
            <Select
              label="Test"
              options={TEST_OPTIONS}
              value={condition.is}
              onChange={(is) => set(withTest(condition, is))}
            />
            <Operand condition={condition} onChange={set} />
            <IconButton
              icon={Trash2}
              label="Remove this condition"
              onPress={() => update(rows.toSpliced(index, 1))}
            />
          </div>
        );
      })}
      <div className="row">
        <Button icon={Plus} onPress={add}>
          Add a condition
        </Button>
        <span className="field-description">{hint} * stands for each item of a list.</span>
      </div>
    </div>
  );
}
