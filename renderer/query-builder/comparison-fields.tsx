import type { Comparison, Period } from '../../gateway/contract/knowledge/query.ts';
import { OPERATOR_WORDS } from '../../gateway/formats/query-wording.ts';
import { NumberField, Select } from '../components/fields.tsx';
import { ItemList } from './item-list.tsx';
import { NameField } from './name-field.tsx';
import { optionsOf } from './options-of.ts';
import { isDate, type PropertyPath, typeOf } from './paths.ts';
import { ValueField } from './value-field.tsx';

type Side = 'value' | 'values' | 'other' | 'relative';
type Relative = NonNullable<Comparison['relative']>;

const BLANKS = { value: '', values: [''], other: '', relative: { amount: 0, unit: 'day' } };
const SIDE_WORDS = { value: 'a value', other: 'a property', relative: 'today, plus' };
const UNITS = optionsOf<Period>({
  day: 'days',
  week: 'weeks',
  month: 'months',
  quarter: 'quarters',
  year: 'years',
});

function sidesFor(op: Comparison['op']): Side[] {
  if (op === 'is_empty' || op === 'not_empty') return [];
  if (op === 'in' || op === 'not_in') return ['values'];
  if (op === 'contains' || op === 'starts_with' || op === 'ends_with') return ['value'];
  return ['value', 'other', 'relative'];
}

/** A comparison takes exactly one right-hand side, and only one that suits its test. */
function reshaped(test: Comparison, op: Comparison['op'], wanted?: Side): Comparison {
  const sides = sidesFor(op);
  const side = wanted ?? sides.find((each) => test[each] !== undefined) ?? sides[0];
  return { property: test.property, op, ...(side && { [side]: test[side] ?? BLANKS[side] }) };
}

function RelativeFields({
  value,
  onChange,
}: {
  value: Relative;
  onChange: (value: Relative) => void;
}) {
  return (
    <div className="item-fields">
      <NumberField
        isRequired
        hideLabel
        label="Amount"
        step={1}
        value={value.amount}
        onChange={(amount) => onChange({ ...value, amount })}
      />
      <Select
        hideLabel
        label="Unit"
        options={UNITS}
        value={value.unit}
        onChange={(unit) => onChange({ ...value, unit })}
      />
    </div>
  );
}

interface Props {
  among: PropertyPath[];
  value: Comparison;
  onChange: (value: Comparison) => void;
}

export function ComparisonFields({ among, value: test, onChange }: Props) {
  const { property, op, value, values, other, relative } = test;
  const type = typeOf(among, property);
  const sides = sidesFor(op).filter(
    (side) => side !== 'relative' || relative || !type || isDate(type),
  );
  const set = (change: Partial<Comparison>) => onChange({ ...test, ...change });
  return (
    <>
      <NameField
        label="Property"
        among={among}
        value={property}
        onChange={(property) => set({ property })}
      />
      <Select
        hideLabel
        label="Test"
        options={optionsOf(OPERATOR_WORDS)}
        value={op}
        onChange={(op) => onChange(reshaped(test, op))}
      />
      {sides.length > 1 && (
        <Select<Side>
          hideLabel
          label="Compare with"
          options={optionsOf<Side>(SIDE_WORDS).filter(({ id }) => sides.includes(id))}
          value={sides.find((side) => test[side] !== undefined)}
          onChange={(side) => onChange(reshaped(test, op, side))}
        />
      )}
      {value !== undefined && (
        <ValueField label="Value" type={type} value={value} onChange={(value) => set({ value })} />
      )}
      {other !== undefined && (
        <NameField
          label="Other property"
          among={among}
          value={other}
          onChange={(other) => set({ other })}
        />
      )}
      {relative && <RelativeFields value={relative} onChange={(relative) => set({ relative })} />}
      {values && (
        <ItemList
          noun="value"
          items={values}
          blanks={{ value: '' }}
          onChange={(values) => set({ values })}
        >
          {(item, onChange) => (
            <ValueField label="Value" type={type} value={item} onChange={onChange} />
          )}
        </ItemList>
      )}
    </>
  );
}
