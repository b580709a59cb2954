import { SallyportError } from '../../contract/errors.ts';
import type { Cell } from '../../contract/json.ts';
import { toCell } from '../ontology/expression.ts';
import { currentLoads } from '../ontology/model.ts';
import { rowsOf, valueSql } from '../ontology/value-sql.ts';
import type { Value } from '../reading/content.ts';
import { labelIndex } from '../store/labels.ts';
import { rowOffset } from '../store/layout.ts';
import type { Store } from '../store/store.ts';
import { head } from '../store/versions.ts';

/** The value on main that a masked reference stands for. */
export function revealCell(store: Store, fieldId: number, rowNumber: number): Cell {
  const { fields, sources } = labelIndex(store);
  const field = fields.get(fieldId);
  const type = head(store).ontology.types[field?.type ?? ''];
  const property = type?.properties[field?.property ?? ''];
  const gone = new SallyportError(
    'not_found',
    'That value has since been replaced or withdrawn. Query it again.',
  );
  if (!field || !type || !property) throw gone;

  // The caller was cleared for the field's source, and the row may come from another.
  const load = currentLoads(type).findLast(({ firstRow }) => firstRow < rowNumber);
  const [cleared, needed] = [field.source, load?.source ?? 0].map((id) =>
    String(sources.get(id)?.readers),
  );
  if (needed !== '' && needed !== cleared) throw gone;

  const rows = rowsOf(store, type);
  const [found] = store.arrays<[Value]>(
    `SELECT ${valueSql(rows, property.id)} FROM ${rows.table} t WHERE t.r = ?`,
    rowNumber - rowOffset(type),
  );
  if (!found) throw gone;
  return toCell(found[0], property.type);
}
