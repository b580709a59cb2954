import * as fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { link, useWorkspace } from './shop.ts';
import { slowQuery } from './slow-query.ts';

const fixture = useWorkspace();
const SEED = 4;
const WORDS = ['ash', 'Ash', 'Öl', 'öle', '5%', 'a_b'];
const SIZES = { A: 6, B: 12, C: 16 };

const links = {
  'B.A': { type: 'A', near: 'Up', far: 'Id' },
  'A.B': { type: 'B', near: 'Id', far: 'Up' },
  'C.B': { type: 'B', near: 'Up', far: 'Id' },
  'B.C': { type: 'C', near: 'Id', far: 'Up' },
  'A.Boss': { type: 'A', near: 'Up', far: 'Id' },
  'A.Staff': { type: 'A', near: 'Id', far: 'Up' },
  // Neither end of this one is unique.
  'C.A': { type: 'A', near: 'N', far: 'N' },
  'A.C': { type: 'C', near: 'N', far: 'N' },
};
const LINKS = [
  link('B', 'Up', 'A', 'Id'),
  link('C', 'Up', 'B', 'Id'),
  { ...link('A', 'Up', 'A', 'Id'), name: 'Boss', reverseName: 'Staff' },
  link('C', 'N', 'A', 'N'),
];
const KEYS = Object.keys(SIZES).map((type) => ({ kind: 'set_key', type, properties: ['Id'] }));

const maybe = (values) => fc.option(values, { freq: 5 });
const small = fc.integer({ min: 0, max: 7 });
const word = fc.constantFrom(...WORDS);
const row = fc.record({
  Up: maybe(small),
  N: maybe(small),
  X: maybe(small.map((n) => n / 4)),
  Word: maybe(word),
});
const imported = {};
for (const [type, size] of Object.entries(SIZES)) {
  const rows = await fc.sample(row, { seed: SEED + size, numRuns: size, unbiased: true });
  imported[type] = rows.map((each, Id) => ({ Id, ...each }));
}

/** The same corrections, for the knowledgebase and for the slow evaluator. */
const CORRECTIONS = [
  {
    kind: 'map_values',
    type: 'B',
    property: 'Up',
    mapping: [
      { from: null, to: 1 },
      { from: 2, to: null },
    ],
  },
  { kind: 'map_values', type: 'A', property: 'N', mapping: [{ from: null, to: 3 }] },
  { kind: 'fix_object', type: 'B', object: { Id: 3 }, property: 'X', value: 9.5 },
  { kind: 'fix_object', type: 'C', object: { Id: 0 }, property: 'Up', value: 5 },
  { kind: 'remove_duplicates', type: 'C', by: ['Word'] },
];
const tables = {
  A: imported.A.map((each) => ({ ...each, N: each.N ?? 3 })),
  B: imported.B.map((each) => ({
    ...each,
    Up: each.Up === 2 ? null : (each.Up ?? 1),
    X: each.Id === 3 ? 9.5 : each.X,
  })),
  C: imported.C.map((each) => (each.Id === 0 ? { ...each, Up: 5 } : each)).filter(
    ({ Word }, index, all) =>
      Word === null || all.findIndex((other) => other.Word === Word) === index,
  ),
};

/** Paths of up to two links, with the type that each ends at. */
function routesFrom(type, depth = 2) {
  const next = Object.entries(links).filter(([name]) => depth > 0 && name.startsWith(`${type}.`));
  const further = next.flatMap(([name, far]) =>
    routesFrom(far.type, depth - 1).map((route) => ({
      ...route,
      path: [name.slice(2), ...route.path],
    })),
  );
  return [{ type, path: [] }, ...further];
}

function formulas(type, depth) {
  const route = fc.oneof(
    fc.constant([]),
    fc.constantFrom(...routesFrom(type, depth).map(({ path }) => path)),
  );
  const of = (...names) =>
    fc.tuple(route, fc.constantFrom(...names)).map(([path, name]) => [...path, name].join('.'));
  const plain = of('Id', 'Up', 'N', 'X');
  return {
    text: of('Word'),
    number: fc.oneof(
      plain,
      plain,
      fc.tuple(plain, plain).map((both) => both.join(' * ')),
    ),
  };
}

function comparisons(type, depth) {
  const { text, number } = formulas(type, depth);
  const order = fc.constantFrom('eq', 'ne', 'lt', 'lte', 'gt', 'gte');
  return fc.oneof(
    fc.record({ property: number, op: order, value: small }),
    fc.record({ property: number, op: order, other: number }),
    fc.record({
      property: number,
      op: fc.constantFrom('in', 'not_in'),
      values: fc.array(maybe(small), { maxLength: 4 }),
    }),
    fc.record({
      property: text,
      op: fc.constantFrom('eq', 'ne', 'contains', 'starts_with', 'ends_with'),
      value: word,
    }),
    fc.record({ property: fc.oneof(text, number), op: fc.constantFrom('is_empty', 'not_empty') }),
  );
}

const queries = fc.constantFrom(...Object.keys(SIZES)).chain((name) => {
  const { text, number } = formulas(name, 2);
  const has = fc.constantFrom(...routesFrom(name).slice(1)).chain(({ type, path }) =>
    fc.record({
      link: fc.constant(path.join('.')),
      has: fc.constantFrom('some', 'none'),
      where: fc.array(comparisons(type, 1), { maxLength: 1 }),
    }),
  );
  const simple = fc.oneof(comparisons(name, 2), comparisons(name, 1), has);
  const where = fc.array(fc.oneof(simple, fc.record({ any: fc.tuple(simple, simple) })), {
    maxLength: 2,
  });
  const values = (minLength) => fc.uniqueArray(fc.oneof(text, number), { minLength, maxLength: 2 });
  const measure = fc.oneof(
    fc.constant({ fn: 'count' }),
    ...Array(3).fill(
      fc.record({
        fn: fc.constantFrom('sum', 'avg', 'count', 'count_distinct', 'min', 'max'),
        property: number,
      }),
    ),
  );
  const aggregate = fc
    .array(measure, { minLength: 1, maxLength: 3 })
    .map((all) => all.map((each, index) => ({ ...each, as: `m${index}` })));
  const type = fc.constant(name);
  return fc.oneof(
    fc.record({ type, where, select: values(1) }),
    fc.record({ type, where, groupBy: values(0), aggregate }),
  );
});

let indexed, bare, corrected;
beforeAll(async () => {
  const csv = (rows) =>
    [Object.keys(rows[0]), ...rows.map(Object.values)].map((line) => line.join()).join('\n');
  const files = Object.fromEntries(
    Object.entries(imported).map(([type, rows]) => [`${type}.csv`, csv(rows)]),
  );
  indexed = await fixture.kb(files, [...CORRECTIONS, ...KEYS, ...LINKS]);
  [bare, corrected] = [await fixture.kb(files), await fixture.kb(files, [...KEYS, ...LINKS])];
  for (const kb of [bare, corrected]) {
    await kb.run('branch.create', { name: 'b' });
    await kb.draft('b', ...CORRECTIONS, ...LINKS);
  }
});

const asBag = (rows) => rows.map((each) => JSON.stringify(each)).sort();

test('main, a branch over its indexes and a branch with none agree with the slow evaluator', async () => {
  const property = fc.asyncProperty(
    queries,
    fc.boolean(),
    async ({ type, ...query }, isDescending) => {
      const main = await indexed.query(type, { ...query, limit: 10_000 }).catch((error) => {
        fc.pre(!/links at most/.test(error.message));
        throw error;
      });
      const expected = slowQuery({ tables, links }, { type, ...query });
      expect(asBag(main.rows)).toEqual(asBag(expected));
      for (const kb of [bare, corrected]) {
        const { rows, total } = await kb.query(type, { ...query, branch: 'b', limit: 10_000 });
        expect([asBag(rows), total]).toEqual([asBag(expected), expected.length]);
      }

      const by = main.columns.at(-1).name;
      const sort = [{ by, direction: isDescending ? 'desc' : 'asc' }];
      const filled = expected.map((each) => each[by]).filter((value) => value !== null);
      filled.sort((a, b) => (a < b === isDescending ? 1 : -1));
      const inOrder = expected.map((_, index) => filled[index] ?? null);
      const page = await indexed.query(type, { ...query, sort, limit: 3, offset: 1 });
      expect([page.rows.map((each) => each[by]), page.total]).toEqual([
        inOrder.slice(1, 4),
        expected.length,
      ]);
    },
  );
  await fc.assert(property, { seed: SEED, numRuns: Number(process.env.QUERY_RUNS ?? 300) });
});
