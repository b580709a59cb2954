import type { Catalog } from '../contract/catalog.ts';
import type { Operation } from '../contract/operation.ts';

export function isGrantable({ reversible, administration }: Operation, commitClass?: string) {
  return reversible && !administration && commitClass !== 'uncatalogued';
}

/** The commit classes that a person may pre-approve. */
export function grantableClasses(catalog: Catalog): string[] {
  const classes = [...catalog.values()].flatMap((operation) =>
    [operation.commitClass ?? [], operation.escalatesTo ?? []]
      .flat()
      .filter((commitClass) => operation.scope && isGrantable(operation, commitClass)),
  );
  return [...new Set(classes)].sort();
}
