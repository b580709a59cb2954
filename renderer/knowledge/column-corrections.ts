import type { TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import type { ColumnType } from '../../gateway/contract/knowledge/reading.ts';
import { optionsOf } from '../query-builder/options-of.ts';
import { formatCount } from '../text/format.ts';
import type { Correction } from './correction.ts';
import { describeFilter, type Filter } from './filter-dialog.tsx';
import type { Ask } from './questions.ts';

export const TYPE_WORDS: Record<ColumnType, string> = {
  text: 'Text',
  integer: 'Whole number',
  number: 'Number',
  boolean: 'True or false',
  date: 'Date',
  datetime: 'Date and time',
};
const UNSAID = 'As the values show';
export const DATE_ORDERS = optionsOf({
  unsaid: UNSAID,
  dmy: 'Day, month, year',
  mdy: 'Month, day, year',
  ymd: 'Year, month, day',
});
export const DECIMAL_MARKS = optionsOf({
  unsaid: UNSAID,
  '.': 'Point: 1,234.5',
  ',': 'Comma: 1.234,5',
});

function retyping(ask: Ask, from: ColumnType) {
  const others = optionsOf(TYPE_WORDS).filter(({ id }) => id !== from);
  const to = ask.choice('New type', others) ?? from;
  if (from !== 'text' || to === 'text' || to === 'boolean') return { to };
  if (to === 'date' || to === 'datetime') {
    const dateOrder = ask.choice('Dates are written', DATE_ORDERS, 'unsaid');
    return dateOrder === 'unsaid' ? { to } : { to, dateOrder };
  }
  const decimalMark = ask.choice('Decimal mark', DECIMAL_MARKS, 'unsaid');
  return decimalMark === 'unsaid' ? { to } : { to, decimalMark };
}

interface Subject {
  table: TypeShape;
  column: TypeShape['properties'][number];
  filters: Filter[];
  /** How many rows pass the filters. */
  total: number;
}

function ofColumn({ table, column }: Subject): Correction[] {
  const { name, description } = column;
  const at = { type: table.name, property: name };
  return [
    {
      label: 'Rename…',
      startsGroup: true,
      form: { title: `Rename ${name}`, submitLabel: 'Rename' },
      change: (ask) => ({
        kind: 'rename_property',
        ...at,
        to: ask.name('New name', { initial: name }),
      }),
    },
    {
      label: 'Describe…',
      form: { title: `Describe ${name}`, submitLabel: 'Save', about: 'Agents read this too.' },
      change: (ask) => ({
        kind: 'describe_property',
        ...at,
        description: ask.text('Description', { initial: description, optional: true }),
      }),
    },
    {
      label: 'Change the type…',
      form: {
        title: `Change the type of ${name}`,
        submitLabel: 'Change',
        about: `Its type now: ${TYPE_WORDS[column.type]}. A value that does not convert shows as empty.`,
      },
      change: (ask) => ({ kind: 'retype_property', ...at, ...retyping(ask, column.type) }),
    },
    {
      label: 'Use as the key',
      offered: table.key.length !== 1 || table.key[0] !== name,
      change: () => ({ kind: 'set_key', type: table.name, properties: [name] }),
    },
    {
      label: 'Hide',
      offered: !table.key.includes(name),
      change: () => ({ kind: 'hide_property', ...at }),
    },
    {
      label: 'Remove this calculated column',
      offered: column.formula !== undefined,
      change: () => ({ kind: 'remove_property', ...at }),
    },
  ];
}

function ofValues({ table, column: { name, type }, filters, total }: Subject): Correction[] {
  const at = { type: table.name, property: name };
  const which = filters.length
    ? `where ${filters.map(describeFilter).join(' and ')}`
    : 'in the table, as no filter is set';
  return [
    {
      label: 'Set in every row shown…',
      startsGroup: true,
      form: {
        title: `Set ${name} in ${formatCount(total, 'row')}`,
        submitLabel: 'Set',
        about: `That is every row ${which}.`,
      },
      change: (ask) => ({
        kind: 'fix_matching',
        ...at,
        where: filters,
        value: ask.cell('New value', type, { description: 'Leave it blank to empty them.' }),
      }),
    },
    {
      label: 'Map values…',
      form: {
        title: `Map values of ${name}`,
        submitLabel: 'Map',
        about: 'Each whole value becomes another. A blank field stands for an empty value.',
      },
      change: (ask) => ({
        kind: 'map_values',
        ...at,
        mapping: ask
          .rows('value', [
            { name: 'From', type },
            { name: 'To', type },
          ])
          .map(({ From = null, To = null }) => ({ from: From, to: To })),
      }),
    },
    {
      label: 'Replace text…',
      offered: type === 'text',
      form: { title: `Replace text in ${name}`, submitLabel: 'Replace' },
      change: (ask) => ({
        kind: 'replace_text',
        ...at,
        find: ask.text('Find'),
        replacement: ask.text('Replace with', { optional: true }),
      }),
    },
    {
      label: 'Split…',
      offered: type === 'text',
      form: { title: `Split ${name}`, submitLabel: 'Split' },
      change: (ask) => ({
        kind: 'split_property',
        ...at,
        separator: ask.text('Split at', { description: 'Such as a comma or a space.' }),
        into: ask.lines(
          'New columns',
          'Two or more names, one to a line. The last takes the rest.',
        ),
      }),
    },
    {
      label: 'Trim spaces',
      offered: type === 'text',
      change: () => ({ kind: 'trim_values', ...at }),
    },
  ];
}

export function columnCorrections(subject: Subject): Correction[] {
  return [...ofColumn(subject), ...ofValues(subject)];
}
