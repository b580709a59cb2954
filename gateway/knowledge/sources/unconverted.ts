import { counted } from '../../formats/wording.ts';
import { ORIGIN } from '../ontology/expression.ts';
import type { ObjectType, Property } from '../ontology/model.ts';
import { objectsSql, rowsOf, valueSql } from '../ontology/value-sql.ts';
import type { Store } from '../store/store.ts';

/** How many objects have a value that a retype of this property leaves empty. */
function countUnconverted(store: Store, type: ObjectType, property: Property): number {
  const rows = rowsOf(store, type);
  const steps = Object.entries(property.steps);
  const at = (step?: string) => valueSql(rows, property.id, step);
  const losses = steps.flatMap(([id, step], index) => {
    const converts = 'rule' in step && 'call' in step.rule && step.rule.call === 'convert';
    return converts ? `${at(id)} IS NULL AND ${at(steps[index - 1]?.[0] ?? ORIGIN)} NOTNULL` : [];
  });
  if (losses.length === 0) return 0;
  return store.number(
    `SELECT count(*) ${objectsSql(rows, `${at()} IS NULL`, `(${losses.join(' OR ')})`)}`,
  );
}

/** A retype carries over to new rows, which it may not fit. `kept` is the type, if its rows stay. */
export function conversionWarnings(
  store: Store,
  kept: ObjectType | undefined,
  type: ObjectType,
): string[] {
  return Object.values(type.properties).flatMap((property) => {
    const earlier = kept?.properties[property.id];
    const before = kept && earlier ? countUnconverted(store, kept, earlier) : 0;
    const more = countUnconverted(store, type, property) - before;
    if (more <= 0) return [];
    const values = `${counted(more, 'new value')} of ${type.name}.${property.name}`;
    return `${values} would not convert to ${property.type}, and would be empty.`;
  });
}
