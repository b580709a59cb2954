import { scopeOn } from '../branches/branch.ts';
import type { Read } from '../handler.ts';
import { ORIGIN, toCell } from '../ontology/expression.ts';
import { type Fix, type ObjectType, present, type Property } from '../ontology/model.ts';
import { anyOf } from '../ontology/sql.ts';
import { matchSql, mayMatchSql, objectsSql, rowsOf, valueSql } from '../ontology/value-sql.ts';
import type { Value } from '../reading/content.ts';
import type { Store } from '../store/store.ts';

export interface FixState {
  property: Property;
  step: string;
  fix: Fix;
  /** The value beneath the fix now. Absent if its object is gone. */
  source?: Value;
}

/** A run of fixes stands on one value, so one pass over the rows finds all of their objects. */
function statesOf(
  store: Store,
  type: ObjectType,
  property: Property,
  beneath: string,
  run: [string, Fix][],
): FixState[] {
  const rows = rowsOf(store, type);
  const matches = run.map(([, { match }]) => match);
  const tests = matches.map((match) => matchSql(rows, match));
  const hits = `${tests.map((test, index) => `WHEN ${test} THEN ${index}`).join(' ')}`;
  const found = new Map(
    store.arrays<[number, Value]>(
      `SELECT CASE ${hits} END, ${valueSql(rows, property.id, beneath)}
       ${objectsSql(rows, mayMatchSql(rows, matches), anyOf(tests))}`,
    ),
  );
  return run.map(([step, fix], index) => ({ property, step, fix, source: found.get(index) }));
}

/** The latest fix to each value of a type, and what lies beneath it. */
export function fixStates(store: Store, type: ObjectType): FixState[] {
  return Object.values(type.properties).flatMap((property) => {
    const latest = new Map<string, { beneath: string; entry: [string, Fix] }>();
    let beneath = ORIGIN;
    for (const [id, step] of Object.entries(property.steps)) {
      if ('rule' in step) beneath = id;
      else if (!step.fix.dropped)
        latest.set(JSON.stringify(step.fix.match), { beneath, entry: [id, step.fix] });
    }
    return [...Map.groupBy(latest.values(), (each) => each.beneath)].flatMap(([after, run]) =>
      statesOf(
        store,
        type,
        property,
        after,
        run.map(({ entry }) => entry),
      ),
    );
  });
}

export function conflictingFixes(store: Store, type: ObjectType): FixState[] {
  return fixStates(store, type).filter(
    ({ fix, source }) => source !== fix.replaced && source !== fix.value,
  );
}

export const listConflicts: Read<'ontology.conflicts'> = ({ branch }, context) => {
  const scope = scopeOn(context, branch, { includeHidden: true });
  const conflicts = scope.types().flatMap((type) =>
    conflictingFixes(scope.store, type).map(({ property, fix, source }) => {
      const object = Object.entries(fix.match).map(([id, value]) => {
        const { name, type: valueType } = present(type.properties[id]);
        return [name, toCell(value, valueType)] as const;
      });
      return {
        type: type.name,
        property: property.name,
        object: Object.fromEntries(object),
        replaced: toCell(fix.replaced, property.type),
        fix: toCell(fix.value, property.type),
        ...(source !== undefined && { source: toCell(source, property.type) }),
      };
    }),
  );
  return { result: { conflicts } };
};
