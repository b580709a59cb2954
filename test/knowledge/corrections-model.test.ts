import Database from 'better-sqlite3';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { literalSql } from '../../gateway/knowledge/ontology/sql.ts';
import { useWorkspace } from './shop.ts';

const fixture = useWorkspace();
const SEED = 9;
const ROWS = [
  [1, 'a', 'x y', 1],
  [2, 'b', 'x  y', 2],
  [3, 'a', null, 2],
  [4, null, '7', null],
  [5, '7', 'b', 5],
].map(([Id, P, Q, N]) => ({ Id, P, Q, N }));
const CSV = `Id,P,Q,N\n${ROWS.map((row) => Object.values(row).join()).join('\n')}\n`;

const text = fc.constantFrom('a', 'b', '7', 'x y', null);
const property = fc.constantFrom('P', 'Q');
const id = fc.integer({ min: 1, max: 5 });
const change = fc.oneof(
  fc.record({
    kind: fc.constant('map_values'),
    property,
    mapping: fc.tuple(fc.record({ from: text, to: text })),
  }),
  fc.record({ kind: fc.constant('trim_values'), property }),
  fc.record({
    kind: fc.constant('fix_object'),
    property,
    object: fc.record({ Id: id }),
    value: text,
  }),
  fc.record({
    kind: fc.constant('fix_matching'),
    property,
    value: text,
    where: fc.tuple(fc.record({ property, op: fc.constant('eq'), value: text })),
  }),
  fc.record({ kind: fc.constant('remove_duplicates'), by: fc.tuple(property) }),
  fc.record({
    kind: fc.constant('merge_objects'),
    keep: fc.record({ Id: id }),
    duplicates: fc.tuple(fc.record({ Id: id })),
  }),
);

/** The rows after a change, made directly on the values; undefined if it must be refused. */
function changed(rows, { kind, property, ...change }) {
  const set = (valueOf) => rows.map((row) => ({ ...row, [property]: valueOf(row, row[property]) }));
  const find = ({ Id }) => rows.find((row) => row.Id === Id);
  if (kind === 'trim_values') return set((_, value) => value?.replace(/ +/g, ' ') ?? null);
  if (kind === 'map_values')
    return set((_, value) => (value === change.mapping[0].from ? change.mapping[0].to : value));
  if (kind === 'fix_object')
    return (
      find(change.object) &&
      set((row, value) => (row.Id === change.object.Id ? change.value : value))
    );
  if (kind === 'fix_matching') {
    const [test] = change.where;
    return set((row, value) => (row[test.property] === test.value ? change.value : value));
  }
  if (kind === 'remove_duplicates') {
    const [by] = change.by;
    return rows.filter(
      (row) => row[by] === null || rows.find((other) => other[by] === row[by]) === row,
    );
  }
  const [kept, merged] = [change.keep, ...change.duplicates].map(find);
  if (!kept || !merged || kept === merged) return undefined;
  const filled = Object.fromEntries(
    Object.entries(kept).map(([name, value]) => [name, value ?? merged[name]]),
  );
  return rows.filter((row) => row !== merged).map((row) => (row === kept ? filled : row));
}

test('any run of corrections gives the same rows on a branch, on main and on the way back', async () => {
  const kb = await fixture.kb({ 'T.csv': CSV }, [
    { kind: 'derive_property', type: 'T', name: 'Both', formula: 'concat(P, Q)' },
  ]);
  async function expectRows(rows, more = {}) {
    const derived = rows.map((row) => ({ ...row, Both: (row.P ?? '') + (row.Q ?? '') || null }));
    expect((await kb.query('T', more)).rows).toEqual(derived);
  }

  const property = fc.asyncProperty(
    fc.array(change, { minLength: 3, maxLength: 10 }),
    async (changes) => {
      const states = [ROWS];
      const valid = changes.flatMap((each) => {
        const next = changed(states.at(-1), each);
        return next && states.push(next) ? { ...each, type: 'T' } : [];
      });
      await kb.run('branch.create', { name: 'b' });
      for (const each of valid) await kb.draft('b', each);
      await expectRows(states.at(-1), { branch: 'b' });
      await kb.run('branch.discard', { branch: 'b' });

      const done = [];
      for (const each of valid) {
        done.push(await fixture.approve(await kb.card('ontology.correct', { changes: [each] })));
        await expectRows(states[done.length]);
      }
      while (done.length > 0) {
        await fixture.undo(done.pop());
        await expectRows(states[done.length]);
      }
    },
  );
  await fc.assert(property, {
    seed: SEED,
    numRuns: Number(process.env.CORRECTION_RUNS ?? 8),
    endOnFailure: true,
  });
});

test('SQLite reads back every literal as the value that was written', async () => {
  const db = new Database(':memory:');
  const values = fc.oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0),
    fc.string({ unit: 'binary' }),
  );
  const property = fc.property(
    values,
    (value) =>
      db
        .prepare(`SELECT ${literalSql(value)} IS ?`)
        .pluck()
        .get(value) === 1,
  );
  await fc.assert(property, { seed: SEED, numRuns: 5000 });
});
