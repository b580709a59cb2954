import { scopeOn } from '../branches/branch.ts';
import type { Read } from '../handler.ts';
import { ORIGIN, toCell } from '../ontology/expression.ts';
import { type Fix, type ObjectType, present, type Property } from '../ontology/model.ts';
import { keptSql, mayMatchSql, rowsOf, valueSql } from '../ontology/value-sql.ts';
import type { Value } from '../reading/content.ts';
import { importedSql } from '../store/layout.ts';
import type { Store } from '../store/store.ts';

export interface FixState {
  property: Property;
  step: string;
  fix: Fix;
  /** The step that its run of fixes stands on. */
  beneath: string;
  /** Its object's row and the value beneath the fix now. Absent if the object is gone. */
  found?: { row: number; source: Value; isMerged: boolean };
}

function fixesOf(property: Property): FixState[] {
  let beneath = ORIGIN;
  return Object.entries(property.steps).flatMap(([step, content]) => {
    if ('rule' in content) beneath = step;
    return 'fix' in content && !content.fix.dropped
      ? { property, step, fix: content.fix, beneath }
      : [];
  });
}

/** Fixes that stand on the same value and match by the same properties take one pass together. */
function findObjects(store: Store, type: ObjectType, alike: FixState[]): void {
  const { property, beneath, fix } = present(alike[0]);
  const rows = rowsOf(store, type);
  const matched = Object.keys(fix.match).map((id) => importedSql(type, id, 't'));
  const found = store.arrays<[number, Value, number, ...Value[]]>(
    `SELECT t.r, ${valueSql(rows, property.id, beneath)}, ${keptSql(rows)} AS kept, ${matched.join()}
     FROM ${rows.table} t WHERE ${mayMatchSql(
       rows,
       alike.map((each) => each.fix.match),
     )} ORDER BY 3`,
  );
  const byMatch = new Map(
    found.map(([row, source, kept, ...values]) => [
      JSON.stringify(values),
      { row, source, isMerged: !kept },
    ]),
  );
  for (const each of alike) each.found = byMatch.get(JSON.stringify(Object.values(each.fix.match)));
}

/** Each fix of a type that has not been dropped, oldest first, and what lies beneath it now. */
export function fixStates(store: Store, type: ObjectType): FixState[] {
  const states = Object.values(type.properties).flatMap(fixesOf);
  const passes = Map.groupBy(states, ({ property, beneath, fix }) =>
    [property.id, beneath, ...Object.keys(fix.match)].join(),
  );
  for (const alike of passes.values()) findObjects(store, type, alike);
  return states;
}

export function conflictingFixes(store: Store, type: ObjectType): FixState[] {
  const latest = new Map(
    fixStates(store, type).map((state) => [
      JSON.stringify([state.property.id, state.found?.row ?? state.fix.match]),
      state,
    ]),
  );
  return [...latest.values()].filter(
    ({ fix, found }) =>
      !found || !(found.isMerged || [fix.replaced, fix.value].includes(found.source)),
  );
}

export const listConflicts: Read<'ontology.conflicts'> = ({ branch }, context) => {
  const scope = scopeOn(context, branch, { includeHidden: true });
  const conflicts = scope.types().flatMap((type) =>
    conflictingFixes(scope.store, type).map(({ property, fix, found }) => {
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
        ...(found && { source: toCell(found.source, property.type) }),
      };
    }),
  );
  return { result: { conflicts } };
};
