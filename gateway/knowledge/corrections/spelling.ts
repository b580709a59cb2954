import { SallyportError } from '../../contract/errors.ts';
import type { ChangeOf } from '../../contract/knowledge/changes.ts';
import { convert, isDate, isNumeric, type Spelling } from '../ontology/convert.ts';
import type { ObjectType, Property } from '../ontology/model.ts';
import { objectsSql, rowsOf, valueSql } from '../ontology/value-sql.ts';
import type { Store } from '../store/store.ts';

type Retype = ChangeOf<'retype_property'>;

const DATE_ORDERS: Spelling[] = [{ dateOrder: 'dmy' }, { dateOrder: 'mdy' }, { dateOrder: 'ymd' }];
const DECIMAL_MARKS: Spelling[] = [{ decimalMark: '.' }, { decimalMark: ',' }];

function openSpellings({ to, dateOrder, decimalMark }: Retype): Spelling[] {
  if (isDate(to) && !dateOrder) return DATE_ORDERS;
  return isNumeric(to) && !decimalMark ? DECIMAL_MARKS : [];
}

/**
 * As in an import, the property's other values settle how `01/02/2024` or `1,234` is read. If they
 * do not, the user is asked: such values would otherwise become empty.
 */
export function settleSpelling(
  store: Store,
  type: ObjectType,
  property: Property,
  change: Retype,
): Spelling {
  const open = openSpellings(change);
  if (property.type !== 'text' || open.length === 0) return change;
  const rows = rowsOf(store, type);
  const texts = store.db
    .prepare<[], string | null>(
      `SELECT DISTINCT ${valueSql(rows, property.id)} ${objectsSql(rows)}`,
    )
    .pluck();
  // As an integer, 1.234 has one reading only, and it need not be the right one.
  const readAs = isNumeric(change.to) ? 'number' : change.to;
  let fitting = open;
  let isDisputed = false;
  for (const text of texts.iterate()) {
    const readings = open.map((spelling) => convert(text, 'text', readAs, spelling));
    const different = new Set(readings.filter((reading) => reading !== null));
    if (different.size === 0) continue;
    fitting = fitting.filter((spelling) => readings[open.indexOf(spelling)] !== null);
    isDisputed ||= different.size > 1;
  }
  const [only, second] = fitting;
  if (only && !second) return only;
  if (!isDisputed) return change;
  const offered = (only ? fitting : open).map((each) => `"${each.dateOrder ?? each.decimalMark}"`);
  const doubt = isDate(change.to)
    ? 'as 01/02/2024 can. Choose how its dates are written (dateOrder'
    : 'as 1,234 can. Choose its decimal mark (decimalMark';
  throw new SallyportError(
    'invalid_input',
    `Some values of ${type.name}.${property.name} can be read in two ways, ` +
      `${doubt}: ${offered.join(' or ')}).`,
  );
}
