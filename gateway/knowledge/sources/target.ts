import { SallyportError } from '../../contract/errors.ts';
import type { ImportInput } from '../../contract/knowledge/sources.ts';
import { foldName } from '../../contract/names.ts';
import {
  currentLoads,
  importedProperties,
  oldestFirst,
  type ObjectType,
  type Property,
} from '../ontology/model.ts';
import type { Scope } from '../ontology/scope.ts';
import type { Column } from '../reading/content.ts';

export type FileChoices = Omit<ImportInput, 'kb' | 'path' | 'files' | 'columns'> & {
  skip?: boolean;
};

export function choicesFor(input: ImportInput, file: string): FileChoices {
  const { kb, path, files, columns, ...common } = input;
  return { ...common, ...files?.find((each) => each.file === file) };
}

/**
 * The property that each column fills. A header that an earlier file used comes before a
 * property's own name, so renames do not disturb next week's file.
 */
export function matchColumns(type: ObjectType, columns: Column[]): (Property | undefined)[] {
  const byHeader = new Map(importedProperties(type).map((each) => [foldName(each.name), each]));
  for (const load of oldestFirst(type.loads)) {
    for (const [id, { header }] of Object.entries(load.columns)) {
      const property = type.properties[id];
      if (property) byHeader.set(foldName(header), property);
    }
  }
  const taken = new Set<Property>();
  return columns.map(({ name }) => {
    const property = byHeader.get(foldName(name));
    if (!property || taken.has(property)) return undefined;
    taken.add(property);
    return property;
  });
}

/** An existing type whose latest file had the same headers. One of the same name comes first. */
export function suggestTarget(
  scope: Scope,
  table: { name: string; columns: Column[] },
): ObjectType | undefined {
  const alike = scope.types().filter((type) => {
    const had = Object.keys(currentLoads(type).at(-1)?.columns ?? {});
    return had.length === table.columns.length && matchColumns(type, table.columns).every(Boolean);
  });
  const named = alike.find(({ name }) => foldName(name) === foldName(table.name));
  return named ?? (alike.length === 1 ? alike[0] : undefined);
}

/** The type that a table goes into, if any. A `mode` with no `into` asks for the suggested one. */
export function findTarget(
  scope: Scope,
  { into, mode }: FileChoices,
  table: { name: string; columns: Column[] },
) {
  if (into !== undefined) return scope.type(into);
  if (!mode) return undefined;
  const target =
    suggestTarget(scope, table) ?? scope.types().find(({ name }) => name === table.name);
  if (target) return target;
  throw new SallyportError(
    'not_found',
    `No one type has the name or the columns of ${table.name}. Choose the table that takes its rows ("into"), or make a new one (no "mode").`,
  );
}
