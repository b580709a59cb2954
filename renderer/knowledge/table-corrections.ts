import type { LinkShape, TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import type { Row } from '../../gateway/contract/knowledge/query.ts';
import { type Correction, named } from './correction.ts';
import { describeLink } from './describe-link.ts';
import type { Ask } from './questions.ts';

interface Subject {
  table: TypeShape;
  tables: TypeShape[];
  links: LinkShape[];
  /** The row that the cursor is in. */
  row: Row | undefined;
}

const shownOf = ({ properties }: TypeShape) => properties.filter(({ hidden }) => !hidden);

/** A link to a key of several columns needs one column here for each. */
function linking(ask: Ask, { table, tables }: Subject) {
  const chosen = ask.choice('Table that it refers to', named(tables));
  const target = tables.find(({ name }) => name === chosen);
  let there = target?.key ?? [];
  if (target && there.length < 2) {
    const column = ask.choice(`Column of ${target.name}`, named(shownOf(target)), there[0]);
    there = column === undefined ? [] : [column];
  }
  const here = there.map(
    (name) => ask.choice(`Column here that holds ${name}`, named(shownOf(table)), name) ?? '',
  );
  return {
    from: { type: table.name, properties: here },
    to: { type: chosen ?? '', properties: there },
  };
}

function merging(ask: Ask, { table, row }: Subject) {
  const names = table.key.length
    ? table.key
    : [ask.choice('Tell the rows apart by', named(shownOf(table)))];
  const columns = table.properties.filter(({ name }) => names.includes(name));
  if (columns.length === 0) return { keep: {}, duplicates: [] };
  const keep = columns.map(({ name, type }) => {
    const initial = String(row?.[name] ?? '');
    return [name, ask.cell(`${name} of the row to keep`, type, { initial })] as const;
  });
  const labelOf = (name: string) => `${name} of a duplicate`;
  const duplicates = ask
    .rows(
      'duplicate',
      columns.map(({ name, type }) => ({ name: labelOf(name), type })),
    )
    .map((typed) => columns.map(({ name }) => [name, typed[labelOf(name)] ?? null] as const));
  return {
    keep: Object.fromEntries(keep),
    duplicates: duplicates.map((values) => Object.fromEntries(values)),
  };
}

function linkRemoval({ table, links }: Subject): Correction[] {
  const own = links.filter(({ from, to }) => from.type === table.name || to.type === table.name);
  const [first] = own;
  if (!first) return [];
  const options = own.map((link, index) => ({ id: String(index), label: describeLink(link) }));
  return [
    {
      label: 'Remove a link…',
      form: { title: `Remove a link of ${table.name}`, submitLabel: 'Remove' },
      change(ask) {
        const { from, to } = own[Number(ask.choice('Link', options, '0'))] ?? first;
        return { kind: 'remove_link', from, to };
      },
    },
  ];
}

export function tableCorrections(subject: Subject): Correction[] {
  const { name: type, description, key, properties } = subject.table;
  const shown = named(shownOf(subject.table));
  const hidden = named(properties.filter(({ hidden }) => hidden));
  return [
    {
      label: 'Rename…',
      form: { title: `Rename ${type}`, submitLabel: 'Rename' },
      change: (ask) => ({ kind: 'rename_type', type, to: ask.name('New name', { initial: type }) }),
    },
    {
      label: 'Describe…',
      form: { title: `Describe ${type}`, submitLabel: 'Save', about: 'Agents read this too.' },
      change: (ask) => ({
        kind: 'describe_type',
        type,
        description: ask.text('Description', { initial: description, optional: true }),
      }),
    },
    { label: 'Hide the table', change: () => ({ kind: 'hide_type', type }) },
    {
      label: 'Add a calculated column…',
      startsGroup: true,
      form: { title: `Add a calculated column to ${type}`, submitLabel: 'Add' },
      change: (ask) => ({
        kind: 'derive_property',
        type,
        name: ask.name('Name'),
        formula: ask.text('Formula', {
          description: 'Such as Price * [Units sold]. Put a name with spaces in square brackets.',
        }),
      }),
    },
    {
      label: 'Show a hidden column…',
      offered: hidden.length > 0,
      form: { title: `Show a hidden column of ${type}`, submitLabel: 'Show' },
      change: (ask) => ({
        kind: 'show_property',
        type,
        property: ask.choice('Column', hidden, hidden[0]?.id) ?? '',
      }),
    },
    {
      label: 'Set the key…',
      startsGroup: true,
      form: {
        title: `Set the key of ${type}`,
        submitLabel: 'Set',
        about: 'Together, its columns must tell every row from every other.',
      },
      change: (ask) => ({ kind: 'set_key', type, properties: ask.several('Key', shown, key) }),
    },
    {
      label: 'Add a link…',
      form: { title: `Link ${type} to a table`, submitLabel: 'Link' },
      change: (ask) => ({ kind: 'add_link', ...linking(ask, subject) }),
    },
    ...linkRemoval(subject),
    {
      label: 'Merge duplicates…',
      startsGroup: true,
      form: {
        title: `Merge duplicates in ${type}`,
        submitLabel: 'Merge',
        about: 'The row that stays fills its gaps from the duplicates, and takes over their links.',
      },
      change: (ask) => ({ kind: 'merge_objects', type, ...merging(ask, subject) }),
    },
    {
      label: 'Remove repeated rows…',
      form: {
        title: `Remove repeated rows of ${type}`,
        submitLabel: 'Remove',
        about: 'Of the rows that agree on every ticked column, the first stays.',
      },
      change: (ask) => ({ kind: 'remove_duplicates', type, by: ask.several('Compare', shown) }),
    },
  ];
}
