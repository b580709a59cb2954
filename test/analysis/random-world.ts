import * as fc from 'fast-check';
import { effect } from '../../gateway/contract/world.ts';

const FACTS = ['a', 'b', 'c', 'd', 'e'];
export const MODES = ['x', 'y', 'other'];
const OPERATIONS = ['t.0', 't.1', 't.2', 't.3', 't.4', 't.5'];
const CLASSES = ['first', 'second'];

const some = (values, maxLength, minLength = 0) =>
  fc.uniqueArray(fc.constantFrom(...values), { minLength, maxLength });
const when = fc.array(
  fc.record({
    argument: fc.constant('mode'),
    is: fc.constantFrom('one_of', 'none_of'),
    values: some(['x', 'y'], 2, 1),
  }),
  { maxLength: 1 },
);
const behaviour = {
  effects: some(effect.options, 2),
  requires: some(FACTS, 2),
  unless: some(FACTS, 1),
  adds: some(FACTS, 2, 1),
  removes: some([...FACTS, 'tainted'], 1),
};
const operation = fc.record({
  ...behaviour,
  system: fc.constant('s'),
  tier: fc.constantFrom(1, 2, 2, 3),
  commitClass: fc.constantFrom(...CLASSES),
  reversible: fc.constantFrom(true, true, false),
  trusted: fc.boolean(),
});
const action = fc.oneof(
  fc.record({ ...behaviour, operation: fc.constantFrom(...OPERATIONS), when }),
  fc.record({ ...behaviour, requires: some(FACTS, 2, 1) }),
);
const grant = fc.record(
  { commitClass: fc.constantFrom(...CLASSES), uses: fc.integer({ min: 1, max: 2 }), when },
  { requiredKeys: ['commitClass', 'uses'] },
);
const rule = fc
  .tuple(
    fc.constantFrom({ effect: 'deny' }, { effect: 'allow' }, { effect: 'tier_floor', tier: 3 }),
    fc.record({ operations: some(OPERATIONS, 2, 1), when }),
  )
  .map(([kind, match]) => ({ ...kind, ...match }));

const numbered = (prefix, items) => Object.fromEntries(items.map((one, n) => [prefix + n, one]));

export const randomCase = fc.record({
  world: fc.record({
    systems: fc.constant({ s: {} }),
    operations: fc
      .array(operation, { minLength: 6, maxLength: 6 })
      .map((all) => numbered('t.', all)),
    actions: fc.array(action, { maxLength: 4 }).map((all) => numbered('action ', all)),
    agents: fc.array(grant, { maxLength: 3 }).map((grants) => ({ one: { kb: 'kb', grants } })),
    initial: some(FACTS, 2),
    invariants: fc
      .array(
        fc.record({ forbids: some([...FACTS, 'wrote', 'tainted'], 4, 2), unless: some(FACTS, 1) }),
        { minLength: 3, maxLength: 3 },
      )
      .map((all) => numbered('own ', all)),
  }),
  changes: fc.record({
    draftsNeedApproval: fc.boolean(),
    preApprovals: fc.constantFrom(true, true, true, false),
    allowListFor: fc.constantFrom('nobody', 'nobody', 'nobody', 'nobody', 'agents'),
    rules: fc
      .array(rule, { maxLength: 2 })
      .map((all) => all.map((one, n) => ({ ...one, name: `r${n}` }))),
  }),
  depth: fc.integer({ min: 1, max: 7 }),
});

/** `operations` tools over `facts` facts, tangled so that little can be ruled out unseen. */
export async function tangledWorld(seed, operations, facts, goals) {
  const names = Array.from({ length: facts }, (_, n) => `f${n}`);
  const tool = fc.record({
    system: fc.constant('s'),
    tier: fc.constantFrom(1, 2, 2, 2, 3),
    reversible: fc.boolean(),
    effects: some(['reads_untrusted', 'writes_draft'], 1),
    requires: some(names, 2),
    unless: some(names, 1),
    adds: some(names, 1, 1),
    removes: some(names, 2),
  });
  const tools = await fc.sample(tool, { seed, numRuns: operations, unbiased: true });
  tools.forEach((one, n) => n < facts && (one.adds = [names[n]]));
  const invariants = { own: { forbids: names.slice(0, goals) } };
  return { systems: { s: {} }, operations: numbered('t.', tools), invariants };
}

/** Its goal looks near from everywhere and is never reached, as each third of it undoes the next. */
export async function deceptiveWorld() {
  const world = await tangledWorld(1, 200, 40, 3);
  for (const tool of Object.values(world.operations)) {
    const third = ['f0', 'f1', 'f2'].indexOf(tool.adds[0]);
    if (third >= 0) tool.removes = [`f${(third + 1) % 3}`];
  }
  return world;
}
