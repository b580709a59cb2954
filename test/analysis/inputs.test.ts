import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { representativeInputs } from '../../gateway/analysis/inputs/representative-inputs.ts';
import { answersTo } from '../../gateway/analysis/inputs/telling-values.ts';
import { newlyPossible } from '../../gateway/analysis/newly-possible.ts';
import { catalog } from '../../gateway/contract/catalog.ts';
import { compileConditions } from '../../gateway/kernel/policy/conditions.ts';
import { asking, check, lastOf, policyWith } from './check.ts';

const correct = catalog.get('ontology.correct');
const deny = (name, operations, ...when) => ({ name, effect: 'deny', operations, when });
const traceOf = (world, changes) => lastOf(check(world, changes)).trace;

test('inputs cover every class that escalate returns, a mixed list too', () => {
  const { inputs, gap } = representativeInputs(correct, [], { kb: 'shop' });
  expect(gap).toBeUndefined();
  expect(new Set(inputs.map(correct.escalate))).toEqual(
    new Set([undefined, ...correct.escalatesTo]),
  );
});

test('whatever real input a set of conditions lets through, a representative one gets through', async () => {
  const text = fc.constantFrom('a', 'A', 'ab', 'abc', 'b', 's', 'sample', 'unused', 'x y');
  const number = fc.integer({ min: 0, max: 6 });
  const on = (argument, ...kinds) => fc.oneof(...kinds).map((kind) => ({ argument, ...kind }));
  const listed = (value) =>
    fc.record({
      is: fc.constantFrom('one_of', 'none_of'),
      values: fc.array(value, { maxLength: 3 }),
    });
  const given = fc.record({ is: fc.constantFrom('present', 'absent') });
  const prefix = fc.record({ is: fc.constant('starting_with'), value: text });
  const bound = fc.record({
    is: fc.constantFrom('above', 'below'),
    value: number.map((n) => n / 2),
  });
  const condition = fc.oneof(
    on('type', listed(text), prefix),
    on('branch', listed(text), prefix, given),
    on('limit', listed(number), bound, given),
  );
  const real = fc.record({ type: text, branch: text, limit: number }, { requiredKeys: ['type'] });
  const conditions = fc.array(condition, { maxLength: 4 });
  await fc.assert(
    fc.property(
      conditions,
      conditions,
      fc.array(real, { minLength: 20, maxLength: 20 }),
      (permit, restrict, reals) => {
        function passes(input) {
          try {
            const isRestricted = restrict.some((one) =>
              compileConditions([one], 'restrict')(input),
            );
            return compileConditions(permit, 'permit')(input) && !isRestricted;
          } catch {
            // The gate denies a call to which a rule cannot be applied.
            return false;
          }
        }
        const all = [...permit, ...restrict];
        const { inputs } = representativeInputs(catalog.get('ontology.query'), all, { kb: 'shop' });
        expect(new Set(inputs.map(answersTo(all))).size).toBe(inputs.length);
        if (reals.some(passes)) expect(inputs.some(passes)).toBe(true);
      },
    ),
    { seed: 9, numRuns: 400 },
  );
});

test('a deny rule that lists all kinds of change but one leaves that one', () => {
  const kinds = correct.input.shape.changes.element.options.map(({ shape }) => shape.kind.value);
  const denying = (values) => ({
    rules: [
      deny('Kinds', ['ontology.correct'], { argument: 'changes.*.kind', is: 'one_of', values }),
    ],
  });
  const question = asking('called:ontology.correct');
  expect(traceOf(question, denying(kinds))).toBeUndefined();
  const trace = traceOf(question, denying(kinds.filter((kind) => kind !== 'merge_objects')));
  expect(trace.steps[0].call.input.changes).toMatchObject([{ kind: 'merge_objects' }]);
});

test('a rule for one knowledgebase leaves the others, unless the world names the agent', () => {
  const rules = [
    deny('Shop', ['branch.create'], { argument: 'kb', is: 'one_of', values: ['sample'] }),
  ];
  const question = asking('called:branch.create');
  expect(traceOf(question, { rules }).agent.kb).not.toBe('sample');
  expect(traceOf({ ...question, agents: { one: { kb: 'Sample' } } }, { rules })).toBeUndefined();
});

test('an import is possible only from an intake folder', () => {
  const question = asking('called:source.import');
  expect(traceOf(question, {})).toBeUndefined();
  const { input } = traceOf(question, { intakeFolders: ['/srv/intake'] }).steps[0].call;
  expect(input.path).toMatch(/^\/srv\/intake/);
});

test('a key that may only run workflows reaches writes through one', () => {
  const agents = { runner: { scopes: ['workflow_runner'] } };
  const { steps } = traceOf({ ...asking('called:branch.create'), agents }, {});
  expect(steps).toMatchObject([{ name: 'branch.create', call: { operation: 'workflow.run' } }]);
});

test('too many kinds of input make the result incomplete', () => {
  const rules = Array.from({ length: 14 }, (_, n) =>
    deny(`Rule ${n}`, ['mail.send'], { argument: `a${n}`, is: 'present' }),
  );
  const world = {
    systems: { mail: {} },
    operations: { 'mail.send': { system: 'mail', tier: 3, effects: [] } },
  };
  expect(check(world, { rules })).toMatchObject({
    result: 'incomplete',
    gaps: ['mail.send has over 5000 kinds of input; not all were tried.'],
  });
});

test('a comparison that could not try every input says so', () => {
  const rules = ['type', 'branch', 'property'].flatMap((argument) =>
    Array.from({ length: 20 }, (_, n) =>
      deny(`${argument} ${n}`, ['ontology.profile'], {
        argument,
        is: 'starting_with',
        value: `${n}.`,
      }),
    ),
  );
  const partial = (some) =>
    newlyPossible(catalog, policyWith({ rules: some }), policyWith()).partial;
  expect([partial(rules), partial(rules.slice(0, 20))]).toEqual([true, false]);
});
