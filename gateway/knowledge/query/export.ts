import path from 'node:path';
import { SallyportError } from '../../contract/errors.ts';
import { scopeOn } from '../branches/branch.ts';
import type { Read } from '../handler.ts';
import type { Value } from '../reading/content.ts';
import { outputValue, pageSql, planQuery } from './run-query.ts';

export const exportQuery: Read<'ontology.export'> = async (input, context) => {
  const format = path.extname(input.path).slice(1).toLowerCase();
  if (format !== 'csv' && format !== 'xlsx') {
    throw new SallyportError('invalid_input', 'The name of the file must end in .csv or .xlsx.');
  }
  const plan = planQuery(scopeOn(context, input.branch), input, context.call.nowMs);
  const statement = context.store.db
    .prepare<[], Value[]>(pageSql(plan, input.limit, input.offset))
    .raw();

  function* rows(): Generator<Value[]> {
    for (const row of statement.iterate()) {
      yield plan.columns.map((column, index) => outputValue(row[index] ?? null, column));
    }
  }

  const { writeTable } = await import('../writing/write-table.ts');
  const written = await writeTable(input.path, format, {
    name: input.type,
    columns: plan.columns,
    rows: rows(),
  });
  return { result: { path: input.path, rows: written.rows } };
};
