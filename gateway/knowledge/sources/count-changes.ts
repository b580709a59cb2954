import { importedProperties, type ObjectType, present } from '../ontology/model.ts';
import { fromSql, importedSql } from '../store/layout.ts';
import type { Store } from '../store/store.ts';

/** How many rows only the new side has, and how many only the old, judged by these properties. */
function countUnmatched(store: Store, was: ObjectType, now: ObjectType, properties: string[]) {
  const sides = [now, was].map((type) => {
    const values = properties.map(
      (id) => `${type.properties[id] ? importedSql(type, id, 't') : 'NULL'} AS ${id}`,
    );
    return `SELECT ${type === now ? 1 : -1} AS side, ${values.join()} FROM ${fromSql(store, type)} t`;
  });
  const [counts] = store.arrays<[number, number]>(
    `SELECT total(max(n, 0)), total(max(-n, 0))
     FROM (SELECT sum(side) AS n FROM (${sides.join(' UNION ALL ')}) GROUP BY ${properties.join()})`,
  );
  return present(counts);
}

/** What new loads do to a type's rows. With no key, a changed row is one removed and one added. */
export function countChanges(store: Store, was: ObjectType, now: ObjectType) {
  const imported = importedProperties(now).map(({ id }) => id);
  const hasKey = now.key.length > 0 && now.key.every((id) => imported.includes(id));
  const [different, gone] = countUnmatched(store, was, now, imported);
  const [added, removed] = hasKey ? countUnmatched(store, was, now, now.key) : [different, gone];
  return { added, changed: different - added, removed };
}
