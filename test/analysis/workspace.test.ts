import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { KB, openShop, rename } from '../kernel/shop.ts';
import { asking } from './check.ts';
import { deceptiveWorld } from './random-world.ts';

let shop;
let agent;
const deny = (name, operations, more = {}) => ({ name, effect: 'deny', operations, ...more });
const cardFor = async (operation, input, on = shop) => on.settled(await on.call(operation, input));
const reviewOf = ({ manifest }) => manifest.preview.detail.review;
const verdictOf = (operation, input) =>
  agent.call(operation, input, { dryRun: true }).then(
    ({ result }) => result?.verdict ?? 'allow',
    ({ code }) => code,
  );

beforeAll(async () => {
  shop = await openShop();
  agent = await shop.agent(KB);
  await agent.run('ontology.query', { kb: KB, type: 'Items' });
  await agent.run('branch.create', { kb: KB, name: 'work' });
  await agent.run('ontology.correct', rename('Label', 'Title', { branch: 'work' }));
  const { id } = await cardFor('branch.promote', { kb: KB, branch: 'work' }, agent);
  await shop.call('approval.reject', { id });

  const misled = await shop.agent(KB);
  await misled.run('branch.create', { kb: KB, name: 'before' });
  await misled.run('ontology.query', { kb: KB, type: 'People' });
  await cardFor('branch.create', { kb: KB, name: 'after' }, misled);
});
afterAll(() => shop.close());

test('a policy card shows the result, and the calls that would be decided differently', async () => {
  const card = await cardFor('policy.set', { draftsNeedApproval: true, preApprovals: false });
  const { check, newlyPossible, history } = reviewOf(card);
  expect(check.result).toBe('holds');
  expect(newlyPossible.total).toBe(0);
  // The draft after the taint parked already, and the one before it did not.
  expect(history.calls).toMatchObject(
    ['branch.create', 'ontology.correct', 'branch.create'].map((operation) => ({
      operation,
      by: 'agent',
      before: 'runs',
      after: 'needs_approval',
    })),
  );
  expect(card.manifest.warnings).toEqual([expect.stringMatching(/3 would be decided differently/)]);
});

test('a read is decided again unless a rule asks about an input that was not kept', async () => {
  const historyUnder = async (argument, value) => {
    const rules = [
      deny('No', ['ontology.query'], { when: [{ argument, is: 'one_of', values: [value] }] }),
    ];
    return reviewOf(await cardFor('policy.set', { rules })).history;
  };
  expect(await historyUnder('kb', KB)).toMatchObject({ different: 2, notReplayed: [] });
  expect(await historyUnder('type', 'People')).toMatchObject({
    different: 0,
    notReplayed: [{ operation: 'ontology.query', calls: 2 }],
  });
});

test('new calls do not make the card stale, and its undo shows what becomes possible', async () => {
  const rules = [
    deny('No merges', ['ontology.correct'], {
      when: [{ argument: 'changes.*.kind', is: 'one_of', values: ['merge_objects'] }],
    }),
    { name: 'Small', effect: 'limit_objects', objects: 10, operations: ['source.withdraw'] },
  ];
  const card = await cardFor('policy.set', { rules });
  await agent.run('ontology.query', { kb: KB, type: 'Items' });
  expect((await shop.approve(card)).status).toBe('executed');

  const undo = await cardFor('action.undo', { id: card.id });
  const merge = { changes: [{ kind: 'merge_objects' }] };
  const { calls } = reviewOf(undo).newlyPossible;
  expect(calls.map(({ operation }) => operation)).toEqual([
    'source.withdraw',
    ...Array(calls.length - 1).fill('ontology.correct'),
  ]);
  expect(calls[0]).toMatchObject({ objects: 11, before: 'denied', after: 'pre_approvable' });
  expect(calls.find(({ after }) => after === 'runs').example).toMatchObject({
    branch: 'sample',
    ...merge,
  });
  expect(undo.manifest.warnings).toEqual([expect.stringMatching(/^Agents will find \d+ kinds/)]);
  expect((await shop.approve(undo)).status).toBe('executed');
});

test('a kept world is checked on its own card and on later ones', async () => {
  const broken = await cardFor('policy.set_world', { world: 'invariants:\n  a: {forbid: []}' });
  expect(broken).toMatchObject({
    status: 'failed',
    error: { message: expect.stringMatching(/^world:2: /) },
  });

  const card = await cardFor('policy.set_world', { world: JSON.stringify(asking('live_changed')) });
  expect(card.manifest.warnings).toEqual([
    '"asked" does not hold. 1 step can break it, with no card.',
  ]);
  await shop.approve(card);
  expect(reviewOf(await cardFor('policy.set', { legalHold: true })).check.result).toBe('violated');
  expect(reviewOf(await cardFor('policy.set', { preApprovals: false })).check.result).toBe('holds');

  const report = await shop.run('policy.check', { replay: true });
  expect(report.invariants.at(-1).trace.replay.confirmed).toBe(true);
  await shop.run('action.undo', { id: card.id });
  expect(await shop.run('policy.get_world')).toEqual({ world: '' });
});

test('the checker is not for agents', async () => {
  await expect(agent.call('policy.check')).rejects.toMatchObject({ code: 'denied' });
});

test('a draft allows what agents did, and nothing else', async () => {
  const { draft, notes } = await shop.run('policy.draft');
  expect(notes).toEqual([]);
  const card = await cardFor('policy.set', draft);
  const { newlyPossible, history } = reviewOf(card);
  expect(newlyPossible.total).toBe(0);
  expect(history.calls).toMatchObject([{ operation: 'branch.promote', after: 'denied' }]);
  await shop.approve(card);

  const trim = [{ kind: 'trim_values', type: 'Items', property: 'Label' }];
  expect(await verdictOf('ontology.query', { kb: KB, type: 'Items' })).toBe('allow');
  expect(await verdictOf('ontology.correct', rename('Price', 'Cost', { branch: 'work' }))).toBe(
    'allow',
  );
  expect(await verdictOf('ontology.correct', rename('Price', 'Cost'))).toBe('denied');
  expect(await verdictOf('ontology.correct', { kb: KB, branch: 'work', changes: trim })).toBe(
    'denied',
  );
  expect(await verdictOf('source.list', { kb: KB })).toBe('denied');
  expect((await shop.run('policy.draft')).diff).toEqual([]);
});

test('a draft never widens an allow list that is in force', async () => {
  const when = [{ argument: 'type', is: 'one_of', values: ['Items'] }];
  const rules = [
    { name: 'As used 1', who: 'everyone', effect: 'allow', operations: ['ontology.query'], when },
  ];
  await shop.run('policy.set', { rules });
  const { draft } = await shop.run('policy.draft');
  expect(draft.rules).toMatchObject([
    { who: 'people' },
    { name: 'As used 2', operations: ['ontology.query'] },
  ]);
  expect(reviewOf(await cardFor('policy.set', draft)).newlyPossible.total).toBe(0);
});

test('the gate answers while a search runs, and a shutdown ends the search', async () => {
  const own = await openShop();
  onTestFinished(own.close);
  let isOver = false;
  const world = JSON.stringify(await deceptiveWorld());
  const searching = own.call('policy.check', { world, depth: 64 }).finally(() => (isOver = true));
  for (let n = 0; n < 20; n++) await own.run('ontology.get', { kb: KB });
  expect(isOver).toBe(false);
  await own.gateway.close();
  expect(await searching).toMatchObject({
    status: 'failed',
    error: { message: expect.stringContaining('did not finish') },
  });
});
