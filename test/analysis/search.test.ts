import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SHIPPED_INVARIANTS } from '../../gateway/analysis/world/facts.ts';
import { asking, check, lastOf, LEAK, LIVE, namesIn, RIGHTS, UNTRUSTED } from './check.ts';
import { allStates, naiveSteps } from './naive-search.ts';
import { deceptiveWorld, randomCase, tangledWorld } from './random-world.ts';

test('it agrees with a naive exhaustive search on random worlds', async () => {
  const seen = new Map();
  await fc.assert(
    fc.property(randomCase, ({ world, changes, depth }) => {
      const report = check(world, changes, { catalog: new Map(), depth });
      const stepsFrom = naiveSteps(world, changes);
      const start = { facts: new Set(world.initial), used: world.agents.one.grants.map(() => 0) };
      const states = allStates(start, stepsFrom);

      [...SHIPPED_INVARIANTS, ...Object.entries(world.invariants)].forEach(([, terms], at) => {
        const isForbidden = ({ facts }) =>
          terms.forbids.every((fact) => facts.has(fact)) &&
          !terms.unless?.some((fact) => facts.has(fact));
        const shortest = states.find(isForbidden)?.distance ?? Infinity;
        const { trace, depth: searchedTo } = report.invariants[at];
        const kind = trace ? trace.steps.length : searchedTo === undefined ? 'holds' : 'bounded';
        seen.set(kind, (seen.get(kind) ?? 0) + 1);

        expect(trace?.steps.length).toBe(shortest <= depth ? shortest : undefined);
        if (!trace)
          return expect(searchedTo ?? Infinity).toBeOneOf(
            shortest === Infinity ? [depth, Infinity] : [depth],
          );
        const end = trace.steps.reduce(
          (state, { name, call }) =>
            [...stepsFrom(state, call ? [call.input] : [])].find((step) => step.name === name),
          start,
        );
        expect(isForbidden(end)).toBe(true);
      });
    }),
    { seed: 2027, numRuns: Number(process.env.SALLYPORT_WORLDS ?? 400) },
  );
  if (process.env.SALLYPORT_WORLDS) console.log(seen);
  for (const kind of ['holds', 'bounded', 1, 2, 3, 4])
    expect(seen.get(kind), `${kind}`).toBeGreaterThan(0);
}, 600_000);

describe.each([1, 2, 3, 4, 5])('a hole of %i steps among 200 tools', (length) => {
  const harms = [
    [LIVE, ['changes_live']],
    [RIGHTS, ['widens_rights']],
    [LEAK, ['reads_restricted', 'writes_outside']],
  ];

  async function planted(effects, tier) {
    const world = await tangledWorld(length, 200, 30, 1);
    for (const tool of Object.values(world.operations)) tool.effects = [];
    const names = Array.from({ length }, (_, n) => `hole.${n}`);
    names.forEach((name, n) => {
      const isLast = n === length - 1;
      world.operations[name] = {
        system: 's',
        tier: isLast ? tier : 2,
        effects: isLast ? effects : [],
        requires: n > 0 ? [`open ${n - 1}`] : [],
        adds: [`open ${n}`],
        // Each disturbs the tools around it, and they it.
        removes: [`f${n}`],
        unless: [`f${n + 10}`],
      };
    });
    return { world, names };
  }

  test.each(harms)(
    'is found for invariant %i, and only within its length',
    async (invariant, effects) => {
      const { world, names } = await planted(effects, 2);
      const { invariants } = check(world);
      expect(namesIn(invariants[invariant])).toEqual(names);
      expect(invariants[UNTRUSTED].result).toBe('holds');
      if (length === 1) return;
      expect(check(world, {}, { depth: length - 1 }).invariants[invariant]).toMatchObject({
        result: 'holds_to_depth',
        depth: length - 1,
      });
    },
  );

  test('is closed by tier 3', async () => {
    const { world } = await planted(['changes_live'], 3);
    expect(check(world).invariants[LIVE].result).toBe('holds');
  });
});

describe('taint and pre-approvals', () => {
  const office = (read = {}, send = {}) => ({
    systems: { hr: {}, mail: { outside: true } },
    resources: {
      payroll: { system: 'hr', restricted: true, untrusted: true },
      outbox: { system: 'mail' },
    },
    operations: {
      'hr.read': { system: 'hr', tier: 1, reads: ['payroll'], ...read },
      'mail.send': { system: 'mail', tier: 3, reversible: true, writes: ['outbox'], ...send },
    },
  });
  const alone = { catalog: new Map() };

  test('taint suspends a pre-approval, so only a trusted read leaks', () => {
    expect(check(office(), {}, alone).result).toBe('holds');
    const { invariants } = check(office({ trusted: true }), {}, alone);
    expect(invariants[LIVE].result).toBe('holds');
    expect(invariants[LEAK].trace.steps).toMatchObject([
      { name: 'hr.read' },
      { name: 'mail.send', rule: 'pre_approval' },
    ]);
    expect(namesIn(invariants[UNTRUSTED])).toEqual(['hr.read', 'mail.send']);
    expect(check(office({ trusted: true }), { preApprovals: false }, alone).result).toBe('holds');
  });

  test('restricted rows of a knowledgebase reach an outside tool too', () => {
    const { trace } = check(office()).invariants[LEAK];
    expect(trace.steps).toMatchObject([{ effects: ['reads_restricted'] }, { name: 'mail.send' }]);
  });

  test("a grant's uses run out", () => {
    const twice = (uses) => ({
      ...office({}, { adds: ['once'] }),
      actions: { again: { operation: 'mail.send', requires: ['once'], adds: ['twice'] } },
      agents: { one: { grants: [{ commitClass: 'mail.send', uses }] } },
      ...asking('twice'),
    });
    expect(lastOf(check(twice(1), {}, alone)).result).toBe('holds');
    expect(namesIn(lastOf(check(twice(2), {}, alone)))).toEqual(['mail.send', 'again']);
  });
});

test('a search that reaches its bound says so, and is not passed', async () => {
  const finding = lastOf(check(await deceptiveWorld(), {}, { work: 50_000 }));
  expect(finding).toMatchObject({ result: 'incomplete', stopped: true });
  expect(finding.depth).toBeLessThan(8);
});
