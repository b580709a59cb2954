import { scopeOn } from '../branches/branch.ts';
import type { Read } from '../handler.ts';
import { isNumeric } from '../ontology/convert.ts';
import { toCell } from '../ontology/expression.ts';
import { present } from '../ontology/model.ts';
import { countObjects, objectsSql, rowsOf, valueSql } from '../ontology/value-sql.ts';
import type { Value } from '../reading/content.ts';
import { outputCell, provenanceOf } from './run-query.ts';

const COMMONEST = 10;

export const profileProperty: Read<'ontology.profile'> = (input, context) => {
  const scope = scopeOn(context, input.branch);
  const type = scope.type(input.type);
  const property = scope.openProperty(type, input.property);
  const rows = rowsOf(scope.store, type);
  const sql = valueSql(rows, property.id);
  const mean = isNumeric(property.type) ? 'total(v * n) / sum(n)' : 'NULL';
  // The first row sums up the tally, and the rest are the top of it.
  const [summary, ...top] = scope.store.arrays<[Value, number, Value, Value, Value, number | null]>(
    `WITH tally AS MATERIALIZED (
       SELECT ${sql} AS v, count(*) AS n ${objectsSql(rows, `${sql} IS NOT NULL`)} GROUP BY v)
     SELECT NULL, count(*), min(v), max(v), ${mean}, sum(n) FROM tally
     UNION ALL
     SELECT *, NULL, NULL, NULL, NULL FROM (SELECT v, n FROM tally ORDER BY n DESC, v LIMIT ${COMMONEST})`,
  );
  const [, distinct, min, max, average, filled] = present(summary);
  const objects = countObjects(scope.store, type);
  const fields = scope.fields(type, property.id);
  const cell = (value: Value) => toCell(value, property.type);
  return {
    result: {
      type: property.type,
      objects,
      empty: objects - (filled ?? 0),
      distinct,
      range: [
        {
          min: cell(min),
          max: cell(max),
          mean: outputCell(average, { form: 'calculated', type: 'number' }),
        },
      ],
      commonest: top.map(([value, count]) => ({ value: cell(value), count })),
    },
    provenance: {
      range: provenanceOf([type], { min: fields, max: fields, mean: fields }),
      commonest: provenanceOf([type], { value: fields, count: [] }),
    },
  };
};
