import { scopeOn } from '../branches/branch.ts';
import type { Read, Result } from '../handler.ts';
import { convert } from '../ontology/convert.ts';
import {
  call,
  type Expression,
  expressionSql,
  type Reference,
  toCell,
} from '../ontology/expression.ts';
import { foldText } from '../ontology/functions.ts';
import { present, propertyName, type ObjectType, type Property } from '../ontology/model.ts';
import { onRedactedText } from '../ontology/redaction.ts';
import type { Scope } from '../ontology/scope.ts';
import { literalSql } from '../ontology/sql.ts';
import { objectsSql, rowsOf, valueSql } from '../ontology/value-sql.ts';
import type { Value } from '../reading/content.ts';
import { labelIndex } from '../store/labels.ts';
import { textSearch } from './comparison.ts';
import { provenanceOf } from './run-query.ts';

const DEFAULT_MATCHES = 10;
/** Names stand at the left of a table. */
const NAMING_PROPERTIES = 12;
const RANKS = ['exact', 'prefix', 'partial'] as const;

interface Candidate {
  match: Result<'ontology.resolve'>['matches'][number];
  /** Lower is better: how well it matches, then how well the property names its object. */
  order: number[];
  type: ObjectType;
  fields: number[];
}

/** Keys, and text that is short enough to be a name. */
function searched(scope: Scope, type: ObjectType): Property[] {
  const { fields } = labelIndex(scope.store);
  return scope.properties(type).filter(({ id, type: valueType }) => {
    if (scope.access(type, id) !== 'visible') return false;
    if (type.key.includes(id)) return true;
    if (valueType === 'integer')
      return type.key.length === 0 && id === Object.keys(type.properties)[0];
    return (
      valueType === 'text' && !scope.fields(type, id).some((each) => fields.get(each)?.freeText)
    );
  });
}

/** The test for any match, and the match's place in `RANKS`. */
function testsFor(property: Property, text: string, exact: boolean): [Expression, Expression] {
  const subject = {
    expression: { property: property.id, type: property.type },
    type: property.type,
  };
  if (property.type !== 'text') {
    return [
      call('eq', subject.expression, { value: convert(text, 'text', property.type) }),
      { value: 0 },
    ];
  }
  if (exact) return [textSearch(subject, 'eq', text), { value: 0 }];
  const unlessExact = call(
    'if',
    textSearch(subject, 'starts_with', text),
    { value: 1 },
    { value: 2 },
  );
  const rank = call('if', textSearch(subject, 'eq', text), { value: 0 }, unlessExact);
  return [textSearch(subject, 'contains', text), rank];
}

function searchOf(scope: Scope, type: ObjectType) {
  const rows = rowsOf(scope.store, type);
  const fieldsOf = ({ property }: Reference) => scope.fields(type, property);
  const sql = (expression: Expression) =>
    expressionSql(onRedactedText(scope, expression, fieldsOf), ({ property }) =>
      valueSql(rows, property),
    );
  const key = type.key.every((id) => scope.access(type, id) === 'visible') ? type.key : [];
  const keyParts = key.map(
    (id) => `${literalSql(`${propertyName(type, id)} = `)} || ${valueSql(rows, id)}`,
  );
  const keySql = keyParts.join(` || ', ' || `) || 'NULL';
  return { rows, sql, key, keySql };
}

function byWholeText(
  scope: Scope,
  type: ObjectType,
  text: string,
  limit: number,
  exact: boolean,
): Candidate[] {
  const { rows, sql, key, keySql } = searchOf(scope, type);
  return searched(scope, type).flatMap((property, position) => {
    const [test, rank] = testsFor(property, text, exact);
    const value = valueSql(rows, property.id);
    const found = scope.store.arrays<[0 | 1 | 2, string | null, Value, number]>(
      `SELECT ${sql(rank)} AS rank, ${keySql}, ${value}, count(*) OVER (PARTITION BY ${value})
       ${objectsSql(rows, sql(test))} ORDER BY rank, length(${value}), t.r LIMIT ${limit}`,
    );
    const isWholeKey = String(type.key) === property.id;
    return found.map(([place, keyText, matched, sharers]) => ({
      match: {
        type: type.name,
        key: keyText,
        property: property.name,
        value: toCell(matched, property.type),
        match: RANKS[place],
      },
      order: [place, isWholeKey ? 0 : sharers, position],
      type,
      fields: [property.id, ...key].flatMap((id) => scope.fields(type, id)),
    }));
  });
}

/** A name may be spread over properties, as first and last names are, or be typed with no accents. */
function byWords(scope: Scope, type: ObjectType, text: string, limit: number): Candidate[] {
  const { rows, sql, key, keySql } = searchOf(scope, type);
  const words = foldText(text).match(/[\p{L}\p{N}]+/gu) ?? [];
  const properties = searched(scope, type)
    .filter((property) => property.type === 'text')
    .slice(0, NAMING_PROPERTIES);
  if (words.length === 0 || properties.length === 0) return [];
  const parts = properties.flatMap(({ id }): Expression[] => [
    { value: ' ' },
    { property: id, type: 'text' },
  ]);
  const folded = call('fold', call('concat', ...parts));
  const test = call('all', ...words.map((word) => call('like', folded, { value: `%${word}%` })));
  // As they were searched: which property holds a word must say nothing of redacted text.
  const values = properties.map(({ id }) => sql(call('concat', { property: id, type: 'text' })));
  const found = scope.store.arrays<[string | null, ...(string | null)[]]>(
    `SELECT ${keySql}, ${values.join()} ${objectsSql(rows, sql(test))} LIMIT ${limit}`,
  );
  return found.map(([keyText, ...texts]) => {
    const places = words.map((word) =>
      texts.findIndex((each) => foldText(each ?? '').includes(word)),
    );
    const naming = [...new Set(places)].filter((place) => place >= 0);
    const named = naming.map((place) => present(properties[place]));
    const value = naming.map((place) => texts[place]).join(' ');
    const property = named.map(({ name }) => name).join(', ');
    return {
      match: { type: type.name, key: keyText, property, value, match: 'partial' },
      order: [value.length, Math.max(...naming)],
      type,
      fields: [...named.map(({ id }) => id), ...key].flatMap((id) => scope.fields(type, id)),
    };
  });
}

function byOrder(a: Candidate, b: Candidate): number {
  return a.order.map((place, index) => place - present(b.order[index])).find(Boolean) ?? 0;
}

export const resolveName: Read<'ontology.resolve'> = (input, context) => {
  const { text, limit = DEFAULT_MATCHES, exact = false } = input;
  const scope = scopeOn(context, input.branch);
  const types = input.type === undefined ? scope.types() : [scope.type(input.type)];
  const seen = new Set<string>();
  const search = (by: typeof byWholeText) =>
    types.flatMap((type) => by(scope, type, text.trim() || text, limit, exact));
  const whole = search(byWholeText);
  const best = (whole.length > 0 || exact ? whole : search(byWords))
    .sort(byOrder)
    .filter(({ match, type }) => {
      const object = `${type.id} ${match.key}`;
      return match.key === null || (!seen.has(object) && seen.add(object));
    })
    .slice(0, limit);
  const fields = [...new Set(best.flatMap((candidate) => candidate.fields))];
  const columns = { type: [], key: fields, property: [], value: fields, match: [] };
  const found = best.length > 0 ? best.map(({ type }) => type) : types;
  return {
    result: { matches: best.map(({ match }) => match) },
    provenance: { matches: provenanceOf(found, columns) },
  };
};
