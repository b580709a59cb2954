import { counted } from '../../formats/wording.ts';
import { type Link, present } from './model.ts';
import type { Scope } from './scope.ts';
import { allFilled } from './sql.ts';
import { objectsSql, rowsOf, valueSql } from './value-sql.ts';

type Data = Pick<Scope, 'store' | 'ontology'>;

export function countUnmatched({ store, ontology }: Data, link: Link): number {
  const from = rowsOf(store, present(ontology.types[link.from.type]), 'a');
  const to = rowsOf(store, present(ontology.types[link.to.type]), 'b');
  const near = link.from.properties.map((id) => valueSql(from, id));
  const far = link.to.properties.map((id) => valueSql(to, id));
  const dangles = `(${near.join()}) NOT IN (SELECT ${far.join()} ${objectsSql(to, allFilled(far))})`;
  return store.number(`SELECT count(*) ${objectsSql(from, allFilled(near), dangles)}`);
}

/** Warns of objects that link to nothing, unless no more do than `before` counts. */
export function unmatchedWarning(data: Data, link: Link, before = () => 0): string[] {
  const unmatched = countUnmatched(data, link);
  if (unmatched === 0 || unmatched <= before()) return [];
  const [from, to] = [link.from, link.to].map(
    ({ type }) => present(data.ontology.types[type]).name,
  );
  return [`${counted(unmatched, 'object')} of ${from} would link to nothing in ${to}.`];
}
