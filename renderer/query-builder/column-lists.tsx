import type { Aggregate, Period, Query } from '../../gateway/contract/knowledge/query.ts';
import { AGGREGATE_WORDS, type Column, spelledOut } from '../../gateway/formats/query-wording.ts';
import { Select, TextField } from '../components/fields.tsx';
import { ItemList } from './item-list.tsx';
import { NameField } from './name-field.tsx';
import { optionsOf } from './options-of.ts';
import { isDate, isNumeric, type PropertyPath, typeOf } from './paths.ts';

interface Props<Item> {
  among: PropertyPath[];
  value: Item[] | undefined;
  onChange: (value: Item[]) => void;
}

const PERIODS = optionsOf<Period | 'exact'>({
  exact: 'as it is',
  day: 'by day',
  week: 'by week',
  month: 'by month',
  quarter: 'by quarter',
  year: 'by year',
});
const DIRECTIONS = optionsOf({ asc: 'ascending', desc: 'descending' });

function Heading<Item extends { as?: string }>({
  item,
  onChange,
}: {
  item: Item;
  onChange: (item: Item) => void;
}) {
  return (
    <TextField
      hideLabel
      label="Heading"
      placeholder="Heading (optional)"
      value={item.as ?? ''}
      onChange={(as) => onChange({ ...item, as: as || undefined })}
    />
  );
}

export function ColumnList({
  noun,
  among,
  value = [],
  onChange,
}: Props<string | Column> & { noun: 'column' | 'group' }) {
  const plain = (column: Column) => (column.as || column.by ? column : column.property);
  return (
    <ItemList
      noun={noun}
      items={value.map(spelledOut)}
      blanks={{ column: { property: '' } }}
      onChange={(items) => onChange(items.map(plain))}
    >
      {(item, onChange) => (
        <>
          <NameField
            label="Property"
            placeholder="Property, or a formula"
            among={among}
            value={item.property}
            onChange={(property) => onChange({ ...item, property })}
          />
          {noun === 'group' && (item.by || isDate(typeOf(among, item.property))) && (
            <Select
              hideLabel
              label="Period"
              options={PERIODS}
              value={item.by ?? 'exact'}
              onChange={(by) => onChange({ ...item, by: by === 'exact' ? undefined : by })}
            />
          )}
          <Heading {...{ item, onChange }} />
        </>
      )}
    </ItemList>
  );
}

export function AggregateList({
  among,
  links,
  value = [],
  onChange,
}: Props<Aggregate> & { links: { name: string }[] }) {
  function choicesFor({ fn }: Aggregate) {
    if (fn === 'sum' || fn === 'avg') return among.filter(({ type }) => isNumeric(type));
    return fn === 'count' ? [...links, ...among] : among;
  }
  return (
    <ItemList<Aggregate>
      noun="total"
      items={value}
      blanks={{ count: { fn: 'count' } }}
      onChange={onChange}
    >
      {(item, onChange) => (
        <>
          <Select
            hideLabel
            label="Function"
            options={optionsOf(AGGREGATE_WORDS)}
            value={item.fn}
            onChange={(fn) => onChange({ ...item, fn })}
          />
          <NameField
            label="Property"
            placeholder={item.fn === 'count' ? 'of all objects' : 'Property, or a formula'}
            among={choicesFor(item)}
            value={item.property ?? ''}
            onChange={(property) => onChange({ ...item, property: property || undefined })}
          />
          <Heading {...{ item, onChange }} />
        </>
      )}
    </ItemList>
  );
}

export function SortList({
  among,
  value = [],
  onChange,
}: Props<NonNullable<Query['sort']>[number]>) {
  return (
    <ItemList noun="sort" items={value} blanks={{ sort: { by: '' } }} onChange={onChange}>
      {(item, onChange) => (
        <>
          <NameField
            label="Sort by"
            among={among}
            value={item.by}
            onChange={(by) => onChange({ ...item, by })}
          />
          <Select
            hideLabel
            label="Direction"
            options={DIRECTIONS}
            value={item.direction ?? 'asc'}
            onChange={(direction) => onChange({ ...item, direction })}
          />
        </>
      )}
    </ItemList>
  );
}
