import { READING_LIMITS } from '../../contract/limits.ts';
import { isDate } from '../ontology/convert.ts';
import { likeness, namesAnOrdinal, namesAQuantity } from './names.ts';
import type { SurveyedColumn, SurveyedType } from './surveyed-type.ts';

/** A likeness from which a name is taken to mean the other. */
export const SURE = 0.7;
const COLUMNS_TRIED = 8;
const MOST_PARTS = 5;
/** Each of these may read every row. */
const MOST_ATTEMPTS = 8;

export function holdsIdentifiers(column: SurveyedColumn): boolean {
  const { property, sample } = column;
  if (property.type === 'integer') return true;
  const isShort = (value: unknown) =>
    typeof value !== 'string' || value.length <= READING_LIMITS.freeTextChars;
  return property.type === 'text' && sample.every(isShort);
}

export function holdsQuantities({ property, name }: SurveyedColumn): boolean {
  return property.type === 'integer' && namesAQuantity(name);
}

function mayBeInKey(column: SurveyedColumn): boolean {
  const fits = holdsIdentifiers(column) || isDate(column.property.type);
  const isMeasure = holdsQuantities(column) && !namesAnOrdinal(column.name);
  return fits && !isMeasure && !column.sample.includes(null);
}

function namesItsOwnType({ name, owner }: SurveyedColumn): boolean {
  if (name.stem.length === 0) return name.marksIdentifier;
  return likeness(name.stem, owner.name.stem) >= SURE;
}

function namesAnotherType({ name, owner }: SurveyedColumn, types: SurveyedType[]): boolean {
  const own = likeness(name.stem, owner.name.stem);
  return types.some((other) => {
    const theirs = other === owner ? 0 : likeness(name.stem, other.name.stem);
    return theirs >= SURE && theirs > own;
  });
}

function subsets<Item>(items: Item[], size: number): Item[][] {
  if (size === 0) return [[]];
  return items.flatMap((item, at) =>
    subsets(items.slice(at + 1), size - 1).map((rest) => [item, ...rest]),
  );
}

/** Keys stand at the left of a table and are made of references, so those are tried first. */
function compositeCandidates(type: SurveyedType, isReference: (column: SurveyedColumn) => boolean) {
  const cost = (column: SurveyedColumn) => 2 + column.position + (isReference(column) ? 0 : 2);
  const total = (columns: SurveyedColumn[]) => columns.reduce((sum, each) => sum + cost(each), 0);
  const eligible = type.columns.filter(mayBeInKey);
  const tried = eligible.toSorted((a, b) => cost(a) - cost(b)).slice(0, COLUMNS_TRIED);
  const parts = eligible.filter((column) => tried.includes(column) && !type.isUnique([column]));
  const sizes = Array.from({ length: MOST_PARTS - 1 }, (_unused, at) => at + 2);
  return sizes
    .flatMap((size) => subsets(parts, size))
    .filter((columns) => columns.some((column) => isReference(column) || column.position === 0))
    .sort((a, b) => total(a) - total(b));
}

/** A type that only pairs others is keyed by the pair, even if one side happens to be unique. */
function pairingKeys(type: SurveyedType, references: SurveyedColumn[]): SurveyedColumn[][] {
  const glued = type.name.stem.join('');
  const inItsName = references.filter(({ name }) => glued.includes(name.stem.join('')));
  const hasNothingElse = references.length === Object.keys(type.type.properties).length;
  const parts = hasNothingElse ? references : inItsName;
  return parts.length > 1 && parts.length <= MOST_PARTS ? [parts] : [];
}

/** Many columns are unique by chance, so candidates are tried in the order that people make keys. */
export function findKey(type: SurveyedType, types: SurveyedType[]): SurveyedColumn[] {
  const eligible = type.columns.filter(mayBeInKey);
  const references = eligible.filter((column) => namesAnotherType(column, types));
  const isReference = (column: SurveyedColumn) =>
    column.name.marksIdentifier || references.includes(column);
  const ids = eligible.filter(
    (column) => column.name.marksIdentifier && !references.includes(column),
  );
  const first = eligible.filter(({ position }) => position === 0);
  const isOwnName = (column: SurveyedColumn) =>
    namesItsOwnType(column) && column.name.stem.length <= type.name.stem.length;
  const alone = (columns: SurveyedColumn[]) => columns.map((column) => [column]);
  function* candidates() {
    yield* alone(ids.filter(isOwnName));
    yield* pairingKeys(type, references);
    yield* alone([...new Set([...first.filter(isReference), ...ids, ...first])]);
    yield* compositeCandidates(type, isReference);
    yield* alone([...references, ...eligible.filter(isOwnName)]);
  }
  const promising = candidates().filter((columns) => type.looksUnique(columns));
  return promising.take(MOST_ATTEMPTS).find((columns) => type.isUnique(columns)) ?? [];
}
