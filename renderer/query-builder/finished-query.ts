import { SallyportError } from '../../gateway/contract/errors.ts';
import type { Query, QueryCondition } from '../../gateway/contract/knowledge/query.ts';
import { spelledOut } from '../../gateway/formats/query-wording.ts';

function isFilled(condition: QueryCondition): boolean {
  if ('any' in condition) return condition.any.length > 0 && condition.any.every(isFilled);
  if ('link' in condition) return condition.link !== '' && (condition.where ?? []).every(isFilled);
  const { property, value, other, values = [] } = condition;
  return ![property, value, other, ...values].includes('');
}

/** Whether every field of the builder that must be filled in has been. */
export function isFinished(query: Query | undefined): query is Query {
  if (!query) return false;
  const { where = [], having = [], select = [], groupBy = [], aggregate = [], sort = [] } = query;
  return (
    [...where, ...having].every(isFilled) &&
    [...select, ...groupBy].every((column) => spelledOut(column).property !== '') &&
    aggregate.every(({ fn, property }) => fn === 'count' || property) &&
    sort.every(({ by }) => by !== '')
  );
}

/** For saving. A blank value is refused, as "is below nothing" would never match and never say so. */
export function finishedQuery(query: Query | undefined, subject = 'The query'): Query {
  if (isFinished(query)) return query;
  throw new SallyportError(
    'invalid_input',
    `${subject} has a blank field. Fill it in, or remove its line.`,
  );
}
