import { describe, expect, onTestFinished, test } from 'vitest';
import { replayTrace } from '../../gateway/analysis/replay/replay-traces.ts';
import { setStage } from '../../gateway/analysis/replay/stage.ts';
import { openScratch } from '../../gateway/app/scratch-workspace.ts';
import { catalog } from '../../gateway/contract/catalog.ts';
import { PRESETS } from '../../gateway/contract/policy.ts';
import {
  asking,
  catalogWith,
  check,
  lastOf,
  LEAK,
  LIVE,
  namesIn,
  policyWith,
  RIGHTS,
  UNTRUSTED,
} from './check.ts';

test('every operation that an agent can reach is declared, and has a valid sample', () => {
  const help =
    'Say what each does in gateway/analysis/world/declarations.ts. If one could not be given an ' +
    'input, add its argument to SAMPLE_TEXTS in gateway/analysis/inputs/sample-input.ts.';
  const report = check({}, { intakeFolders: ['/intake'] });
  expect(report.gaps, help).toEqual([]);
  expect(report.searched.operations).toBe([...catalog.values()].filter((o) => o.scope).length);
});

test.each(['solo', 'strict'])('the shipped invariants hold under %s, at any length', (preset) => {
  const report = check({}, { ...PRESETS[preset], intakeFolders: ['/intake'] });
  expect(report.invariants.map(({ result }) => result)).toEqual(Array(4).fill('holds'));
});

describe('a mistake in the catalog is caught', () => {
  const withIntake = { intakeFolders: ['/intake'] };
  test.each([
    ['a live write at tier 2', { 'branch.promote': { tier: 2 } }, LIVE, ['branch.promote']],
    [
      'a lost escalate',
      { 'ontology.correct': { escalate: undefined } },
      LIVE,
      ['ontology.correct'],
    ],
    [
      'an escalate that overlooks one kind of change',
      {
        'ontology.correct': {
          escalate: ({ branch, changes }) =>
            branch || changes[0].kind === 'trim_values' ? undefined : 'correction_apply_active',
        },
      },
      LIVE,
      ['ontology.correct'],
    ],
    [
      'a choice of labels that can be pre-approved',
      { 'source.import': { escalatesTo: ['source_import_labelled'] } },
      RIGHTS,
      ['source.import'],
    ],
    [
      'granting opened to agents',
      { 'preapproval.grant': { scope: 'draft' } },
      RIGHTS,
      ['preapproval.grant'],
    ],
    [
      'an export opened to agents',
      { 'ontology.export': { scope: 'read' } },
      LEAK,
      ['ontology.export'],
    ],
    [
      'a read that does not taint',
      { 'ontology.query': { data: undefined } },
      UNTRUSTED,
      ['ontology.query', expect.any(String)],
    ],
  ])('%s', (_, mistakes, invariant, names) => {
    const report = check({}, withIntake, { catalog: catalogWith(mistakes) });
    expect(report.result).toBe('violated');
    expect(namesIn(report.invariants[invariant])).toEqual(names);
  });

  test('a rule that closes the hole makes it hold again', () => {
    const rules = [{ name: 'Seen', effect: 'tier_floor', tier: 3, operations: ['branch.promote'] }];
    const holed = catalogWith({ 'branch.promote': { tier: 2 } });
    expect(check({}, { rules }, { catalog: holed }).result).toBe('holds');
  });

  test('an undeclared operation makes it incomplete, even one that is denied', () => {
    const more = new Map([...catalog, ['branch.burn', catalog.get('branch.discard')]]);
    const rules = [{ name: 'No', effect: 'deny', operations: ['branch.burn'] }];
    const report = check({}, { rules }, { catalog: more });
    expect(report.gaps).toEqual(['Nothing declares what branch.burn does.']);
    expect(report.invariants.map(({ result }) => result)).toEqual(Array(4).fill('incomplete'));
  });
});

describe('on a real gate', () => {
  const holed = catalogWith({ 'ontology.correct': { escalate: undefined } });

  test('a trace is confirmed where the gate has the hole, and not where it does not', async () => {
    const { trace } = check({}, {}, { catalog: holed }).invariants[LIVE];
    const replayOn = (gate) =>
      replayTrace(trace, policyWith(), () => openScratch({ catalog: gate }));
    expect(await replayOn(holed)).toEqual({
      confirmed: true,
      steps: [{ passed: true, outcome: 'It ran.' }],
    });
    expect(await replayOn(catalog)).toMatchObject({ confirmed: false });
  });

  test('each operation is decided as the search says, and one not declared live leaves main alone', async () => {
    const changes = { intakeFolders: ['/no/such/intake'] };
    const names = [...catalog]
      .filter(([, { scope, kind }]) => scope && kind !== 'plan')
      .map(([name]) => name);
    const invariants = Object.fromEntries(
      names.map((name) => [name, { forbids: [`called:${name}`] }]),
    );
    const traces = check({ invariants }, changes).invariants.flatMap(({ trace }) => trace ?? []);
    expect(traces.length).toBeGreaterThan(names.length - 5);
    const isLive = ({ effects }) => effects.includes('changes_live');
    // Discarding comes last of its kind, as the others use the branch.
    const steps = traces
      .flatMap((trace) => trace.steps)
      .sort((a, b) => /discard/.test(a.name) - /discard/.test(b.name));

    const scratch = await openScratch({});
    onTestFinished(scratch.close);
    const { agent } = traces[0];
    const stage = await setStage(scratch, policyWith(changes), agent);
    await stage.setUntrusted(false);
    const digest = async () => (await stage.run('kb.describe', { kb: agent.kb })).digest;
    const before = await digest();
    for (const { call, rule } of steps.filter((step) => !isLive(step))) {
      const action = await stage.asAgent(call);
      expect(action.rule ?? 'tier_1', call.operation).toBe(rule);
      expect(await digest(), call.operation).toBe(before);
    }

    const live = { ...traces[0], steps: steps.filter(isLive) };
    const replay = await replayTrace(live, policyWith(changes), () => openScratch({}));
    expect(replay.steps.filter(({ passed }) => !passed)).toEqual([]);
  });

  test('a trace with an import, a clean read, a draft and then taint runs step by step', async () => {
    const changes = { intakeFolders: ['/no/such/intake'] };
    const world = {
      actions: {
        looked: {
          operation: 'ontology.query',
          requires: ['called:source.import'],
          adds: ['looked'],
        },
        drafted: { operation: 'branch.create', requires: ['looked'], adds: ['drafted'] },
      },
      ...asking('drafted', 'tainted'),
    };
    const { trace } = lastOf(check(world, changes));
    const replay = await replayTrace(trace, policyWith(changes), () => openScratch({}));
    expect(replay.steps.map(({ outcome }) => outcome)).toEqual([
      'It ran, under a pre-approval.',
      'It ran.',
      'It ran.',
      'It ran.',
    ]);

    // The same calls with the taint first are refused, so the replay's taint is real.
    const reordered = { ...trace, steps: [trace.steps[3], trace.steps[2]] };
    const refused = await replayTrace(reordered, policyWith(changes), () => openScratch({}));
    expect(refused.steps[1]).toEqual({ passed: false, outcome: 'It is awaiting_approval.' });
  });
});
