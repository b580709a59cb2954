import type { CardTable, ImportInput, ImportMode } from '../../contract/knowledge/sources.ts';
import type { WriteContext } from '../handler.ts';
import { type Edit, makeEdit } from '../ontology/edit.ts';
import { rowsDigest } from '../ontology/lineage.ts';
import {
  currentLoads,
  type Load,
  type ObjectType,
  type Ontology,
  present,
  type Property,
  sourcesOf,
} from '../ontology/model.ts';
import type { Scope } from '../ontology/scope.ts';
import { loadTable, takeRowNumbers } from '../store/layout.ts';
import { fitTable, freeName, isEmpty, newProperty } from './fit-table.ts';
import { labelColumns, type LabelledColumn } from './label-columns.ts';
import type { StagedFile } from './stage-import.ts';
import { columnsSql, type StagedTable } from './stage-table.ts';
import type { FileChoices } from './target.ts';

export interface TableImport {
  context: WriteContext;
  input: ImportInput;
  file: StagedFile;
  choices: FileChoices;
  /** Main as it was before this import, for finding types and the labels to inherit. */
  start: Scope;
  ontology: Ontology;
  table: StagedTable;
  /** The type that it goes into, or without a `mode` one that has the same columns. */
  like: ObjectType | undefined;
  mode: ImportMode | undefined;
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

/** Returns the number that its rows count on from. A preview reads staged rows where they lie. */
function bringRows({ store, isPreview }: WriteContext, table: StagedTable): number {
  const name = loadTable(table.id);
  if (isPreview) store.db.exec(`CREATE TEMP VIEW ${name} AS SELECT * FROM staged.${table.id}`);
  else {
    store.db.exec(`CREATE TABLE main.${name} ${columnsSql(table.columns)}`);
    store.db.exec(`INSERT INTO main.${name} SELECT * FROM staged.${table.id}`);
  }
  return takeRowNumbers(store, table.rows);
}

function storeLoad(
  job: TableImport,
  type: ObjectType,
  properties: Property[],
  labelled: LabelledColumn[],
): Load {
  const { context, file, choices, table, mode = 'replace' } = job;
  const columns = table.columns.map((column, index) => {
    const { card, startedMasked } = present(labelled[index]);
    const { id } = present(properties[index]);
    const place = [file.source, table.name, column.name, table.id, type.id, id];
    const flags = [card.special, card.freeText, card.trusted, startedMasked].map(Number);
    const field = context.store.number(
      'INSERT INTO field VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id',
      ...place,
      card.visibility,
      ...flags,
    );
    return [
      id,
      { index, header: column.name, field, ...(!isEmpty(table, column) && { type: column.type }) },
    ] as const;
  });
  const { dateOrder, decimalMark } = {
    ...currentLoads(type).at(-1)?.choices,
    ...table.conventions.proven,
    ...choices,
  };
  return {
    id: table.id,
    source: file.source,
    mode,
    rows: table.rows,
    firstRow: bringRows(context, table),
    key: mode === 'upsert' ? [...type.key] : [],
    choices: { ...(dateOrder && { dateOrder }), ...(decimalMark && { decimalMark }) },
    columns: Object.fromEntries(columns),
  };
}

function newType({ table, ontology }: TableImport): ObjectType {
  const name = freeName(table.name, Object.values(ontology.types));
  return { id: table.id, name, key: [], properties: {}, loads: {}, removals: {} };
}

function addLoad(draft: Ontology, type: ObjectType, load: Load, properties: Property[]): void {
  const changed = (draft.types[type.id] ??= structuredClone(type));
  changed.loads[load.id] = load;
  for (const property of properties) {
    if (type.properties[property.id] === property) continue;
    const existing = (changed.properties[property.id] ??= property);
    existing.type = property.type;
    existing.origin = property.origin;
  }
}

export function importTable(job: TableImport): ImportedTable {
  const { file, choices, start, table, like, mode } = job;
  const was = like && mode && present(job.ontology.types[like.id]);
  const type = was ?? newType(job);
  const fit = was && fitTable(start, was, table, mode, choices);
  const properties =
    fit?.properties ?? table.columns.map((_column, index) => newProperty(table, index));
  const labelled = labelColumns(job);
  const load = storeLoad(job, type, properties, labelled);

  const text = `Import ${file.name} ${was ? `into ${type.name} (${mode})` : `as ${type.name}`}`;
  const summary = { text, sources: [file.source, ...sourcesOf(type)], fields: [] };
  const { ontology, edit } = makeEdit(job.ontology, summary, (draft) =>
    addLoad(draft, type, load, properties),
  );

  const suggestedInto = was ? undefined : like?.name;
  const columns = labelled.map(({ card }) => card);
  const card: CardTable = {
    table: table.name,
    ...(table.caption && { caption: table.caption }),
    questions: table.questions,
    type: type.name,
    ...(mode && { mode }),
    rows: table.rows,
    ...(suggestedInto && { suggestedInto }),
    columns,
  };
  const warnings = [
    ...labelled.flatMap((column) => column.warnings),
    ...table.questions.map(({ message }) => `${table.name}: ${message}`),
    ...(fit?.warnings ?? []),
  ];
  if (suggestedInto) {
    warnings.push(
      `${table.name} has the same columns as ${suggestedInto}, and would become the separate type ` +
        `${type.name}. To update ${suggestedInto}, choose it as their table ("into"), and whether they replace, add to or update its rows ("mode").`,
    );
  }
  const shape = properties.map((property) => [property.id, property.type]);
  const basis = [type.name, columns, shape, was && [mode, rowsDigest(was), was.key]];
  return { ontology, edit, card, warnings, was, now: present(ontology.types[type.id]), basis };
}
