import { SallyportError } from '../../contract/errors.ts';
import type { Backfill, Extracted } from '../../contract/knowledge/extraction.ts';
import type { TypeShape } from '../../contract/knowledge/ontology.ts';
import type { ColumnType } from '../../contract/knowledge/reading.ts';
import type { Source } from '../../contract/knowledge/sources.ts';
import { foldName } from '../../contract/names.ts';
import type { WriteContext } from '../handler.ts';
import { makeEdit } from '../ontology/edit.ts';
import {
  currentLoads,
  type Load,
  type ObjectType,
  type Property,
  sourcesOf,
  stableId,
} from '../ontology/model.ts';
import type { Scope } from '../ontology/scope.ts';
import { columnsSql } from '../sources/stage-table.ts';
import { labelIndex, nextLabelRevision, shownToAgents, strictest } from '../store/labels.ts';
import { loadTable, takeRowNumbers } from '../store/layout.ts';

/** Every row says which passage its values were copied from. */
const CITATION: { name: string; type: ColumnType }[] = [
  { name: 'Document', type: 'text' },
  { name: 'Passage', type: 'integer' },
];

/** A column is numeric only if no value would lose a character by it. */
function typeOf(values: (string | null | undefined)[]): ColumnType {
  const texts = values.filter((value) => typeof value === 'string');
  const isNumber = (text: string) => Number.isFinite(Number(text)) && String(Number(text)) === text;
  if (texts.length === 0 || !texts.every(isNumber)) return 'text';
  return texts.every((text) => Number.isSafeInteger(Number(text))) ? 'integer' : 'number';
}

/** Where the rows of an extracted type came from. Nothing for any other type. */
export function extractionOf({ store }: Scope, type: ObjectType): TypeShape['extracted'] {
  const [load] = currentLoads(type);
  const [document, passage] = CITATION.map(({ name }) => {
    const [id] =
      Object.entries(load?.columns ?? {}).find(([, { header }]) => header === name) ?? [];
    return id && type.properties[id]?.name;
  });
  if (!load || !document || !passage) return undefined;
  const sources = sourcesOf(type);
  const known = labelIndex(store).sources;
  const areDocuments = sources.every((id) => known.get(id)?.kind === 'document');
  return areDocuments ? { sources, document, passage } : undefined;
}

/** The type that this fills again, if there is one. */
export function earlierType(scope: Scope, name: string): ObjectType | undefined {
  const type = Object.values(scope.ontology.types).find(
    (each) => foldName(each.name) === foldName(name),
  );
  const { sources } = labelIndex(scope.store);
  if (
    !type ||
    (scope.mayRead(type) && sourcesOf(type).every((id) => sources.get(id)?.kind === 'document'))
  )
    return type;
  throw new SallyportError(
    'conflict',
    `The name "${name}" is taken by a type that extraction did not make. Choose another.`,
  );
}

function propertiesFor(
  id: string,
  input: Backfill,
  found: Extracted[],
  was?: ObjectType,
): Property[] {
  const wanted = input.properties.map((property, index) => ({
    ...property,
    type: typeOf(found.map(({ values }) => values[index])),
  }));
  const columns = [...wanted, ...CITATION];
  if (new Set(columns.map(({ name }) => foldName(name))).size < columns.length) {
    throw new SallyportError(
      'invalid_input',
      'Each property needs a name of its own, other than Document and Passage.',
    );
  }
  return columns.map((column, index) => {
    const earlier = Object.values(was?.properties ?? {}).find(
      ({ name }) => foldName(name) === foldName(column.name),
    );
    if (!earlier)
      return { ...column, id: stableId(id, index), origin: { imported: column.type }, steps: {} };
    if ('formula' in earlier.origin) {
      throw new SallyportError(
        'conflict',
        `${earlier.name} is a derived property, so it cannot be extracted.`,
      );
    }
    const isWider =
      earlier.origin.imported !== 'text' &&
      earlier.origin.imported !== column.type &&
      found.length > 0;
    return isWider ? { ...earlier, type: column.type, origin: { imported: column.type } } : earlier;
  });
}

/**
 * One load for each document, so that the rows follow their document's readers, withdrawal and
 * purge. The values are untrusted text, and keep any stricter label that their column had.
 */
export function extractedType(
  context: WriteContext,
  scope: Scope,
  input: Backfill,
  documents: Source[],
  found: Extracted[],
) {
  const { store, stepId } = context;
  const was = earlierType(scope, input.type);
  const id = was?.id ?? stableId(stepId);
  const properties = propertiesFor(stableId(stepId), input, found, was);
  const columns = properties.map(({ name, origin }) => ({
    name,
    type: 'imported' in origin ? origin.imported : 'text',
  }));
  const earlierFields = [...labelIndex(store).fields.values()].filter(({ type }) => type === id);
  const bySource = Map.groupBy(found, ({ source }) => source);
  nextLabelRevision(store);

  function load(document: Source, position: number): Load {
    const loadId = stableId(stepId, 'load', position);
    const rows = bySource.get(document.id) ?? [];
    store.db.exec(`CREATE TABLE main.${loadTable(loadId)} ${columnsSql(columns)}`);
    const insert = store.db.prepare(
      `INSERT INTO ${loadTable(loadId)} VALUES (NULL${', ?'.repeat(columns.length)})`,
    );
    for (const { values, passage } of rows) insert.run(...values, document.name, passage);

    const fields = columns.map(({ name, type }, index) => {
      const property = properties[index]?.id ?? '';
      const earlier = earlierFields.filter((field) => field.property === property);
      const visibility = strictest(earlier.map(shownToAgents));
      const isValue = Number(index < input.properties.length);
      const field = store.number(
        'INSERT INTO field VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, 0, ?, 0, 0) RETURNING id',
        ...[document.id, input.type, name, loadId, id, property, visibility, isValue],
      );
      return [property, { index, header: name, field, type }] as const;
    });
    return {
      id: loadId,
      source: document.id,
      mode: position === 0 ? 'replace' : 'append',
      rows: rows.length,
      firstRow: takeRowNumbers(store, rows.length),
      key: [],
      choices: {},
      columns: Object.fromEntries(fields),
    };
  }

  const loads = documents.map(load);
  const summary = {
    text: `Extract ${input.type} from documents`,
    sources: documents.map((document) => document.id),
    fields: [],
  };
  return makeEdit(scope.ontology, summary, (draft) => {
    const type = (draft.types[id] ??= {
      id,
      name: input.type,
      key: [],
      properties: {},
      loads: {},
      removals: {},
    });
    for (const each of loads) type.loads[each.id] = each;
    for (const property of properties) {
      if (was?.properties[property.id] !== property) type.properties[property.id] = property;
    }
  });
}
