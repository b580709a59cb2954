import type { CardTable, ImportInput, ImportMode } from '../../contract/knowledge/sources.ts';
import type { WriteContext } from '../handler.ts';
import { checkKeys } from '../ontology/check.ts';
import { type Edit, makeEdit } from '../ontology/edit.ts';
import { toCell } from '../ontology/expression.ts';
import { rowsDigest } from '../ontology/lineage.ts';
import {
  currentLoads,
  type Load,
  type ObjectType,
  type Ontology,
  present,
  type Property,
} from '../ontology/model.ts';
import type { Scope } from '../ontology/scope.ts';
import { labelIndex } from '../store/labels.ts';
import { loadTable } from '../store/layout.ts';
import { loosenings, strictestLabels, withChoices } from './choose-labels.ts';
import { fitTable, freeName, isEmpty, newProperty } from './fit-table.ts';
import type { StagedFile } from './stage-import.ts';
import { columnsSql, type StagedTable } from './stage-table.ts';
import { type FileChoices, suggestTarget } from './target.ts';

export interface TableImport {
  context: WriteContext;
  input: ImportInput;
  file: StagedFile;
  choices: FileChoices;
  /** Main as it was before this import, for finding types and the labels to inherit. */
  start: Scope;
  ontology: Ontology;
}

export interface ImportedTable {
  ontology: Ontology;
  edit: Edit;
  card: CardTable;
  warnings: string[];
  was: ObjectType | undefined;
  now: ObjectType;
  basis: unknown;
}

/** In a preview the staged rows are read where they lie. */
function bringRows({ store, isPreview }: WriteContext, table: StagedTable): number {
  const name = loadTable(table.id);
  if (isPreview) store.db.exec(`CREATE TEMP VIEW ${name} AS SELECT * FROM staged.${table.id}`);
  else {
    store.db.exec(`CREATE TABLE main.${name} ${columnsSql(table.columns)}`);
    store.db.exec(`INSERT INTO main.${name} SELECT * FROM staged.${table.id}`);
  }
  const taken = table.rows + 1;
  return store.number('UPDATE kb SET next_row = next_row + ? RETURNING next_row', taken) - taken;
}

/** A column that is already known keeps the labels that were approved for it, or gets stricter. */
function labelColumn(
  { input, file, start }: TableImport,
  table: StagedTable,
  index: number,
  typeId: string,
  property: Property,
) {
  const { name, type, profile, label } = present(table.columns[index]);
  const known = start.ontology.types[typeId];
  const { fields } = labelIndex(start.store);
  const loads = known ? currentLoads(known).filter(({ columns }) => columns[property.id]) : [];
  const earlier = (loads.length > 0 ? loads : Object.values(known?.loads ?? {})).flatMap(
    ({ columns }) => fields.get(columns[property.id]?.field ?? 0) ?? [],
  );
  const isCleared = earlier.length > 0 && earlier.every(({ unmasked }) => unmasked);
  const isTrusted = earlier.length > 0 && earlier.every(({ trusted }) => trusted);
  const own = { ...label, trusted: isTrusted };
  if (isCleared && label.visibility === 'masked') own.visibility = 'visible';
  const proposed = strictestLabels([own, ...earlier]);
  const choices = (input.columns ?? []).filter(
    (each) =>
      each.column === name &&
      (each.file ?? file.file) === file.file &&
      (each.table ?? table.name) === table.name,
  );
  const labels = withChoices(proposed, choices);
  const warnings = loosenings(`${table.name}.${name}`, proposed, labels);
  const card = {
    name,
    type,
    ...labels,
    empty: profile.nulls,
    examples: present(table.examples[index]).map((value) => toCell(value, type)),
    ...(label.reason && { reason: label.reason }),
    loosened: warnings.length > 0,
  };
  return { card, warnings, startedMasked: isCleared || label.visibility === 'masked' };
}

export function importTable(
  job: TableImport,
  table: StagedTable,
  into?: { id: string; mode: ImportMode },
): ImportedTable {
  const { context, file, choices, start, ontology: before } = job;
  const { store } = context;
  const was = into && present(before.types[into.id]);
  const mode = into?.mode ?? 'replace';
  const { properties, warnings } = was
    ? fitTable(start, was, table, mode, choices)
    : {
        properties: table.columns.map((_column, index) => newProperty(table, index)),
        warnings: [],
      };
  const id = was?.id ?? table.id;
  const name = was?.name ?? freeName(table.name, Object.values(before.types));
  const labelled = properties.map((property, index) =>
    labelColumn(job, table, index, id, property),
  );

  const { dateOrder, decimalMark } = { ...(was && currentLoads(was).at(-1)?.choices), ...choices };
  const load: Load = {
    id: table.id,
    source: file.source,
    mode,
    rows: table.rows,
    firstRow: bringRows(context, table),
    key: mode === 'upsert' ? [...(was?.key ?? [])] : [],
    choices: { ...(dateOrder && { dateOrder }), ...(decimalMark && { decimalMark }) },
    columns: {},
  };
  for (const [index, column] of table.columns.entries()) {
    const [property, { card, startedMasked }] = [
      present(properties[index]),
      present(labelled[index]),
    ];
    const flags = [card.special, card.freeText, card.trusted, startedMasked].map(Number);
    const field = store.number(
      'INSERT INTO field VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id',
      ...[
        file.source,
        table.name,
        column.name,
        load.id,
        id,
        property.id,
        card.visibility,
        ...flags,
      ],
    );
    const type = isEmpty(table, column) ? {} : { type: column.type };
    load.columns[property.id] = { index, header: column.name, field, ...type };
  }

  const text = was
    ? `Import ${file.name} into ${name} (${mode})`
    : `Import ${file.name} as ${name}`;
  const summary = { text, sources: [file.source], fields: [] };
  const { ontology, edit } = makeEdit(before, summary, (draft) => {
    const type = (draft.types[id] ??= {
      id,
      name,
      key: [],
      properties: {},
      loads: {},
      removals: {},
    });
    type.loads[load.id] = load;
    for (const property of properties) {
      const existing = (type.properties[property.id] ??= property);
      if (was?.properties[property.id] && was.properties[property.id] !== property) {
        Object.assign(existing, { type: property.type, origin: property.origin });
      }
    }
  });
  checkKeys(store, before, ontology);

  const suggestedInto = was ? undefined : suggestTarget(start, table)?.name;
  if (suggestedInto) {
    warnings.push(
      `${table.name} has the same columns as ${suggestedInto}, and would become the separate type ` +
        `${name}. To update ${suggestedInto}, set "into" and a "mode": replace, append or upsert.`,
    );
  }
  const columns = labelled.map(({ card }) => card);
  const card: CardTable = {
    table: table.name,
    ...(table.caption && { caption: table.caption }),
    questions: table.questions,
    type: name,
    ...(was && { mode }),
    rows: table.rows,
    ...(suggestedInto && { suggestedInto }),
    columns,
  };
  warnings.unshift(
    ...labelled.flatMap((column) => column.warnings),
    ...table.questions.map(({ message }) => `${table.name}: ${message}`),
  );
  const basis = [
    name,
    columns,
    was && [mode, rowsDigest(was), was.key],
    properties.map(({ id, type }) => [id, type]),
  ];
  return { ontology, edit, card, warnings, was, now: present(ontology.types[id]), basis };
}
