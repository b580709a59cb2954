import { SallyportError } from '../../contract/errors.ts';
import type { ColumnType } from '../../contract/knowledge/reading.ts';
import type { ImportMode } from '../../contract/knowledge/sources.ts';
import { KNOWLEDGE_LIMITS } from '../../contract/limits.ts';
import { foldName } from '../../contract/names.ts';
import { listed } from '../../formats/wording.ts';
import { isDate, isNumeric } from '../ontology/convert.ts';
import { referencesIn } from '../ontology/expression.ts';
import {
  currentLoads,
  type ObjectType,
  present,
  type Property,
  stableId,
} from '../ontology/model.ts';
import type { Scope } from '../ontology/scope.ts';
import type { ProfiledColumn } from '../reading/content.ts';
import type { StagedTable } from './stage-table.ts';
import { type FileChoices, matchColumns } from './target.ts';

interface Fit {
  /** For each column, its property as it will be. */
  properties: Property[];
  warnings: string[];
}

export function freeName(wanted: string, taken: { name: string }[]): string {
  const folds = new Set(taken.map(({ name }) => foldName(name)));
  let name = wanted;
  for (let copy = 2; folds.has(foldName(name)); copy++) name = `${wanted} (${copy})`;
  return name;
}

export function newProperty(table: StagedTable, index: number, name?: string): Property {
  const { name: header, type } = present(table.columns[index]);
  return {
    id: stableId(table.id, index),
    name: name ?? header,
    type,
    origin: { imported: type },
    steps: {},
  };
}

export function isEmpty(table: StagedTable, column: ProfiledColumn): boolean {
  return column.profile.nulls === table.rows;
}

/** Whether a correction was written for the values as they are imported now. */
function isBuiltOn(type: ObjectType, { id, steps }: Property): boolean {
  const uses = Object.values(type.properties).flatMap((other) => Object.values(other.steps));
  return (
    Object.keys(steps).length > 0 ||
    uses.some((step) =>
      'fix' in step
        ? id in step.fix.match
        : referencesIn(step.rule).some((each) => each.property === id),
    )
  );
}

function widerOf(a: ColumnType, b: ColumnType): ColumnType | undefined {
  if (a === b || a === 'text') return a;
  if (isNumeric(a) && isNumeric(b)) return 'number';
  return isDate(a) && isDate(b) ? 'datetime' : undefined;
}

/** A column may widen by itself. Any other change of type needs asking for, as it changes answers. */
function fitColumn(
  type: ObjectType,
  property: Property,
  table: StagedTable,
  column: ProfiledColumn,
  choices: FileChoices,
) {
  if (!('imported' in property.origin) || isEmpty(table, column)) return property;
  const had = property.origin.imported;
  const hadValues = currentLoads(type).some(({ columns }) => columns[property.id]?.type);
  const isChosen = choices.types?.[column.name] === 'text';
  const isFree = !isBuiltOn(type, property);
  const wanted = (!hadValues || isChosen) && isFree ? column.type : widerOf(had, column.type);
  if (wanted === had) return property;
  if (wanted && (isFree || wanted === 'number')) {
    return {
      ...property,
      type: property.type === had ? wanted : property.type,
      origin: { imported: wanted },
    };
  }
  const question = table.questions.find(({ columns }) => columns.includes(column.name));
  const advice = isFree
    ? `Correct the file, or choose to read ${column.name} as text ("types").`
    : 'Corrections were made to it as it was, so correct the file, or import it as a new type.';
  throw new SallyportError(
    'conflict',
    `Its column ${column.name} holds ${column.type}, where ${type.name} has ${had}. ${question?.message ?? advice}`,
  );
}

function assertCanTake(
  scope: Scope,
  type: ObjectType,
  mode: ImportMode,
  missing: Property[],
): void {
  if (mode !== 'replace' && currentLoads(type).length >= KNOWLEDGE_LIMITS.loadsPerType) {
    throw new SallyportError(
      'too_large',
      `${type.name} already combines ${KNOWLEDGE_LIMITS.loadsPerType} files. Replace it with one whole file.`,
    );
  }
  const key = type.key.map((id) => present(type.properties[id]));
  // Counts of matches and of repeats would tell the caller about a key that it may not compare.
  if (!scope.mayJoin({ type: type.id, properties: type.key })) {
    throw new SallyportError(
      'denied',
      `The key of ${type.name} is not visible to you. Ask a person to import this.`,
    );
  }
  if (mode !== 'upsert') return;
  if (key.length === 0 || key.some(({ origin }) => 'formula' in origin)) {
    throw new SallyportError(
      'conflict',
      `An upsert needs ${type.name} to have a key of imported properties. Set one first.`,
    );
  }
  if (missing.length > 0) {
    throw new SallyportError(
      'conflict',
      `An upsert replaces whole objects, and the file lacks some columns of ${type.name}. Export it with all of them.`,
    );
  }
}

/** How a table's columns map onto an existing type. */
export function fitTable(
  scope: Scope,
  type: ObjectType,
  table: StagedTable,
  mode: ImportMode,
  choices: FileChoices,
): Fit {
  const matched = matchColumns(type, table.columns);
  if (!matched.some(Boolean)) {
    throw new SallyportError(
      'conflict',
      `Its table ${table.name} shares no column with ${type.name}. Check "into", or give only ` +
        '"mode", which sends each table to the type that has its headers.',
    );
  }
  const latest = Object.keys(present(currentLoads(type).at(-1)).columns);
  const missing = latest
    .flatMap((id) => type.properties[id] ?? [])
    .filter((each) => !matched.includes(each));
  assertCanTake(scope, type, mode, missing);

  const warnings: string[] = [];
  const taken = Object.values(type.properties);
  const properties = table.columns.map((column, index) => {
    const existing = matched[index];
    const property = existing
      ? fitColumn(type, existing, table, column, choices)
      : newProperty(table, index, freeName(column.name, taken));
    taken.push(property);
    if (!existing) warnings.push(`${type.name} gains the property ${property.name}.`);
    else if (existing.type !== property.type) {
      warnings.push(
        `${type.name}.${property.name} changes from ${existing.type} to ${property.type}.`,
      );
    }
    return property;
  });
  if (missing.length > 0) {
    // An earlier file of this import may have added the property, and its labels are not loaded.
    const known = present(scope.ontology.types[type.id]);
    const isHidden = (id: string) =>
      known.properties[id] ? scope.access(known, id) === 'hidden' : scope.view.agent;
    const names = missing.map(({ id, name }) => (isHidden(id) ? 'a hidden property' : name));
    warnings.push(
      `${table.name} lacks ${listed(names)}, which would be empty in its rows of ${type.name}.`,
    );
  }
  return { properties, warnings };
}
