import { READING_LIMITS } from '../../contract/limits.ts';
import { likeness, namesAQuantity } from './names.ts';
import type { SurveyedColumn, SurveyedType } from './surveyed-type.ts';

/** A likeness from which a name is taken to mean the other. */
export const SURE = 0.7;
const COLUMNS_TRIED = 8;
const MOST_PARTS = 4;
/** Each of these may read every row. */
const MOST_ATTEMPTS = 8;

export function holdsIdentifiers(column: SurveyedColumn): boolean {
  const { property, sample } = column;
  if (property.type === 'integer') return true;
  const isShort = (value: unknown) =>
    typeof value !== 'string' || value.length <= READING_LIMITS.freeTextChars;
  return property.type === 'text' && sample.every(isShort);
}

function namesItsOwnType({ name, owner }: SurveyedColumn): boolean {
  return name.stem.length === 0 || likeness(name.stem, owner.name.stem) >= SURE;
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
  const eligible = type.columns.filter((column) => {
    const isPeriodOrOrdinal = /^(?:year|quarter|month|week|day|line|seq|position|version)/.test(
      column.name.stem.at(-1) ?? '',
    );
    const fits = holdsIdentifiers(column) || column.property.type.startsWith('date');
    return (
      fits && (isPeriodOrOrdinal || !namesAQuantity(column.name)) && !column.sample.includes(null)
    );
  });
  const tried = eligible.toSorted((a, b) => cost(a) - cost(b)).slice(0, COLUMNS_TRIED);
  const parts = eligible.filter((column) => tried.includes(column) && !type.looksUnique([column]));
  const sizes = Array.from({ length: MOST_PARTS - 1 }, (_unused, at) => at + 2);
  return sizes
    .flatMap((size) => subsets(parts, size))
    .filter((columns) => columns.some((column) => isReference(column) || column.position === 0))
    .sort((a, b) => total(a) - total(b));
}

/** Many columns are unique by chance, so candidates are tried in the order that people make keys. */
export function findKey(type: SurveyedType, types: SurveyedType[]): SurveyedColumn[] {
  const isReference = (column: SurveyedColumn) =>
    column.name.marksIdentifier || namesAnotherType(column, types);
  const singles = type.columns.filter(
    (column) => holdsIdentifiers(column) && !namesAQuantity(column.name),
  );
  const own = singles.filter((column) => !namesAnotherType(column, types));
  const named = own.filter((column) => column.name.marksIdentifier && namesItsOwnType(column));
  const likely = [
    ...named.filter(({ name }) => name.stem.length <= type.name.stem.length),
    ...type.columns.slice(0, 1).filter((first) => singles.includes(first) && isReference(first)),
    ...own.filter(({ name }) => name.marksIdentifier),
    ...type.columns
      .slice(0, 1)
      .filter((first) => singles.includes(first) || first.property.type.startsWith('date')),
  ];
  const fallback = singles.filter(
    (column) => isReference(column) || (column.property.type === 'text' && namesItsOwnType(column)),
  );
  const candidates = [
    ...likely.map((column) => [column]),
    ...compositeCandidates(type, isReference),
    ...fallback.map((column) => [column]),
  ];
  const promising = candidates.values().filter((columns) => type.looksUnique(columns));
  return promising.take(MOST_ATTEMPTS).find((columns) => type.isUnique(columns)) ?? [];
}
