import { SallyportError } from '../../contract/errors.ts';
import { KNOWLEDGE_LIMITS } from '../../contract/limits.ts';
import { foldName } from '../../contract/names.ts';
import type { Store } from '../store/store.ts';
import { areAlike } from './convert.ts';
import { referencesIn } from './expression.ts';
import { BrokenReference, keptDigest, lineageOf, valuesDigest } from './lineage.ts';
import { type Link, type ObjectType, onceEach, type Ontology, present } from './model.ts';
import { anyOf } from './sql.ts';
import { objectsSql, rowsOf, valueSql } from './value-sql.ts';

// These messages reach agents, so they do not name what the other party to a problem is.

function hasTwins(items: { name: string }[]): boolean {
  return new Set(items.map(({ name }) => foldName(name))).size < items.length;
}

const typeProblem = onceEach((type: ObjectType): string | undefined => {
  const properties = Object.values(type.properties);
  if (hasTwins(properties)) return 'two properties would have the same name';
  if (properties.length > KNOWLEDGE_LIMITS.propertiesPerType) {
    return `a type can have ${KNOWLEDGE_LIMITS.propertiesPerType} properties at most`;
  }
  if (type.key.some((id) => !type.properties[id])) return 'a part of the key would be gone';
  try {
    for (const { id } of properties) lineageOf(type, id);
    keptDigest(type);
  } catch (error) {
    if (error instanceof BrokenReference) return error.message;
    throw error;
  }
  const inputs = properties.flatMap(({ origin }) =>
    'formula' in origin ? referencesIn(origin.formula) : [],
  );
  const fits = inputs.every((input) =>
    areAlike(input.type, present(type.properties[input.property]).type),
  );
  return fits ? undefined : 'a derived property needs its inputs to keep their types';
});

function linkProblem(ontology: Ontology, { from, to }: Link): string | undefined {
  for (const [index, id] of from.properties.entries()) {
    const near = ontology.types[from.type]?.properties[id];
    const far = ontology.types[to.type]?.properties[to.properties[index] ?? ''];
    if (!near || !far) return 'a link would lose one of its ends; remove the link first';
    if (!areAlike(near.type, far.type)) return 'the two ends of a link would differ in type';
  }
  return undefined;
}

/** Why an ontology does not hold together, judged without reading any rows. */
export function problemIn(ontology: Ontology): string | undefined {
  const types = Object.values(ontology.types);
  if (types.length > KNOWLEDGE_LIMITS.types) {
    return `a knowledgebase can have ${KNOWLEDGE_LIMITS.types} types at most`;
  }
  if (hasTwins(types)) return 'two types would have the same name';
  const links = Object.values(ontology.links).map((link) => linkProblem(ontology, link));
  return [...types.map(typeProblem), ...links].find(Boolean);
}

function checkKey(store: Store, type: ObjectType, earlier: ObjectType | undefined): void {
  const digest = valuesDigest(type, type.key);
  const rows = rowsOf(store, type);
  if (rows.layout?.uniqueKey === digest) return;
  if (earlier && valuesDigest(earlier, earlier.key) === digest) return;
  const values = type.key.map((id) => valueSql(rows, id));
  const empty = anyOf(values.map((value) => `${value} IS NULL`));
  const faulty = store.number(
    `SELECT sum(n) FROM (SELECT count(*) AS n ${objectsSql(rows)}
       GROUP BY ${values.join()} HAVING n > 1 OR ${empty})`,
  );
  if (faulty === 0) return;
  throw new SallyportError(
    'conflict',
    `The key of ${type.name} would be empty or repeated in ${faulty} of its objects. ` +
      'Fix or merge those objects, or choose another key.',
  );
}

/** Throws unless each key that the change bears on is still unique and never empty. */
export function checkKeys(store: Store, before: Ontology, after: Ontology): void {
  for (const type of Object.values(after.types)) {
    const earlier = before.types[type.id];
    if (type !== earlier && type.key.length > 0) checkKey(store, type, earlier);
  }
}
