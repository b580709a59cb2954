import { describe, expect, test, vi } from 'vitest';
import { catalog } from '../../gateway/contract/catalog.ts';
import { SallyportError } from '../../gateway/contract/errors.ts';
import { digestOf } from '../../gateway/formats/digest.ts';
import { ADMIN } from '../support/workspace.ts';
import { expectRefusal, shopForTest } from './expectations.ts';
import { faults, KB, rename, untilAborted } from './shop.ts';

const lost = () => Promise.reject(new SallyportError('outcome_unknown', 'The process died.'));
const landsThenLost = (real) => real().then(lost);
const hangs = (_, { signal }) => untilAborted(signal).then(lost);
const DRAFT = ['branch.create', { kb: KB, name: 'b' }];

async function faultyShop({ timing, ...options } = {}) {
  const { wrapKnowledge, ...control } = faults();
  const shop = await shopForTest({
    wrapKnowledge,
    timing: { firstRetryMs: 1, ...timing },
    ...options,
  });
  control.sent.length = 0;
  const versions = async () => (await shop.run('ontology.history', { kb: KB })).total;
  return Object.assign(shop, control, { versions });
}

/** Leaves an approved card unsent, as a shutdown just after the approval would. */
async function approvedButUnsent(shop, approver = shop) {
  const card = await shop.call('ontology.correct', rename('Label', 'Name'));
  let resume;
  void shop.kernel.whileWritesPause(() => new Promise((resolve) => (resume = resolve)));
  const approving = approver.call('approval.approve', { id: card.id, digest: card.digest });
  await vi.waitFor(async () => expect((await shop.get(card.id)).status).toBe('resume_pending'));
  return { card, approving, resume };
}

describe('a job', () => {
  test('is retried under one key, with its attempt, catalog hash and deadline', async () => {
    const shop = await faultyShop();
    shop.next(lost, () => Promise.reject(new Error('Something nobody foresaw.')));
    const { id, status } = await shop.call(...DRAFT);
    expect(status).toBe('executed');
    const { workspace } = await shop.run('workspace.status');
    const catalogHash = shop.events().find(({ type }) => type === 'catalog.set').hash;
    const each = {
      idempotencyKey: `${workspace}:${id}`,
      catalogHash,
      deadlineMs: expect.any(Number),
    };
    expect(shop.sent).toMatchObject([1, 2, 3].map((attempt) => ({ ...each, attempt })));
  });

  test('whose answer was lost is found to have landed, and is not sent again', async () => {
    const shop = await faultyShop();
    const before = await shop.versions();
    shop.next(landsThenLost);
    await shop.run('ontology.correct', rename('Label', 'Name'));
    expect([shop.sent.length, await shop.versions()]).toEqual([1, before + 1]);
  });

  test('that is definitely refused fails at once; one that never lands fails in the end', async () => {
    const shop = await faultyShop();
    shop.next(() => Promise.reject(new SallyportError('no_space', 'The disk is full.')));
    expect(await shop.call(...DRAFT)).toMatchObject({
      status: 'failed',
      error: { code: 'no_space' },
    });
    expect(shop.sent).toHaveLength(1);
    shop.next(...Array(20).fill(lost));
    expect(await shop.call(...DRAFT)).toMatchObject({
      status: 'failed',
      error: { message: expect.stringMatching(/4 times, and changed nothing. The process died/) },
    });
    expect(shop.sent).toHaveLength(5);
  });

  test('that is not idempotent goes to a person when its outcome is unknown', async () => {
    const once = new Map(catalog).set('branch.create', {
      ...catalog.get('branch.create'),
      idempotent: false,
    });
    const shop = await faultyShop({ catalog: once });
    shop.next(landsThenLost);
    const { id, status } = await shop.call(...DRAFT);
    expect([status, shop.sent.length]).toEqual(['manual_review_required', 1]);
    expect((await shop.run('workspace.status')).inManualReview).toBe(1);
    const settle = (note) => shop.call('action.settle', { id, outcome: 'executed', note });
    await expectRefusal(settle(''), 'invalid_input');
    expect(await settle('The branch is there.')).toMatchObject({
      id,
      status: 'executed',
      decidedBy: 'admin',
    });
    await expectRefusal(settle('Again.'), 'already_decided');
  });

  test('that is slow answers with a handle, and is reclaimed only once its attempt is dead', async () => {
    const shop = await faultyShop();
    await shop.restart({ timing: { inlineMs: 20, attemptDeadlineMs: 1000, firstRetryMs: 1 } });
    let die;
    shop.next((_, { signal }) =>
      untilAborted(signal)
        .then(() => new Promise((resolve) => (die = resolve)))
        .then(lost),
    );
    const { id, status } = await shop.call(...DRAFT);
    expect(status).toBe('dispatching');
    await vi.waitFor(() => expect(die).toBeDefined(), 5000);
    await shop.kernel.sweep();
    expect([(await shop.get(id, 0.05)).status, shop.sent.length]).toEqual(['dispatching', 1]);
    die();
    expect((await shop.get(id, 30)).status).toBe('executed');
  });

  test('that a shutdown cut short runs after the next sign-in, and not before', async () => {
    const shop = await faultyShop({ timing: { inlineMs: 50 } });
    shop.next(hangs);
    const { id } = await shop.call(...DRAFT);
    await shop.restart({ signIn: false });
    await new Promise((resolve) => setTimeout(resolve, 50));
    expect(shop.sent).toHaveLength(1);
    const admin = await shop.signIn(ADMIN);
    expect((await admin.get(id, 30)).status).toBe('executed');
  });

  test('can be cancelled, and the ledger says what really happened', async () => {
    const shop = await faultyShop({ timing: { inlineMs: 50 } });
    const cancelled = async (behaviour, name) => {
      let isReady = false;
      shop.next((real, dispatch) =>
        behaviour(real).then(() => ((isReady = true), hangs(real, dispatch))),
      );
      const { id } = await shop.call('branch.create', { kb: KB, name });
      await vi.waitFor(() => expect(isReady).toBe(true), 10_000);
      return (await shop.settled(await shop.call('action.cancel', { id }))).status;
    };
    expect(await cancelled(async () => {}, 'unsent')).toBe('cancelled');
    expect(await cancelled((real) => real(), 'landed')).toBe('executed');
    expect((await shop.run('branch.list', { kb: KB })).branches).toMatchObject([
      { name: 'landed' },
    ]);
  });

  test('goes back to the inbox if its approver has lost the right meanwhile', async () => {
    const shop = await faultyShop({ secondApprover: true });
    const { approving, resume } = await approvedButUnsent(shop, shop.approver);
    await shop.call('user.disable', { name: 'second' });
    resume();
    expect([(await approving).status, shop.sent.length]).toEqual(['awaiting_approval', 0]);
  });
});

describe('an idempotency key', () => {
  test('returns the first action, also for calls sent together and after a restart', async () => {
    const shop = await faultyShop();
    const send = (caller = shop) => caller.call(...DRAFT, { idempotencyKey: 'once' });
    const actions = await Promise.all([send(), send(), send()]);
    await shop.restart();
    actions.push(await send());
    expect(new Set(actions.map(({ id, status }) => `${id} ${status}`)).size).toBe(1);
    expect(shop.sent).toHaveLength(1);
    await expectRefusal(
      shop.call('branch.create', { kb: KB, name: 'c' }, { idempotencyKey: 'once' }),
      'conflict',
    );
    expect((await send(await shop.agent(KB))).id).not.toBe(actions[0].id);
  });

  test('works for reads and for decisions too', async () => {
    const shop = await faultyShop();
    const agent = await shop.agent(KB);
    const read = () =>
      agent.call('ontology.query', { kb: KB, type: 'Items' }, { idempotencyKey: 'r' });
    const first = await read();
    expect(await read()).toMatchObject(first);
    const { id, digest } = await agent.call('ontology.correct', rename('Label', 'Name'));
    const approve = () => shop.call('approval.approve', { id, digest }, { idempotencyKey: 'a' });
    expect([await approve(), await approve()]).toMatchObject([{ id }, { id, status: 'executed' }]);
  });
});

describe('the emergency stop', () => {
  test('revokes keys, halts dispatch, returns unsent cards, lasts, and needs a card to lift', async () => {
    const shop = await faultyShop();
    const agent = await shop.agent(KB);
    const auditor = await shop.addUser('audrey', ['auditor']);
    const { card, approving, resume } = await approvedButUnsent(shop);
    await auditor.call('emergency.stop', { reason: 'It looked wrong.' });
    resume();
    expect(await approving).toMatchObject({ status: 'awaiting_approval' });
    await shop.restart();

    await expectRefusal(agent.call('ontology.get', { kb: KB }), 'unauthenticated');
    await expectRefusal(shop.call('session.open', { kb: KB }), 'stopped');
    await expectRefusal(shop.call(...DRAFT), 'stopped');
    await expectRefusal(shop.approve(card), 'stopped');
    expect(await shop.run('register.export', { session: agent.id })).toHaveProperty('signatures');
    expect([shop.sent.length, await shop.properties()]).toEqual([0, ['ItemID', 'Label', 'Price']]);

    const [lift, early] = [await shop.call('emergency.lift'), await shop.call('emergency.lift')];
    expect(lift).toMatchObject({ status: 'awaiting_approval', tier: 3 });
    await shop.approve(lift);
    await expectRefusal(agent.call('ontology.get', { kb: KB }), 'unauthenticated');
    expect((await shop.approve(card)).status).toBe('executed');

    await shop.call('emergency.stop');
    expect(await shop.approve(early)).toMatchObject({ status: 'failed', error: { code: 'stale' } });
  });

  test('ends a write that is under way, and no key is minted behind it', async () => {
    const shop = await faultyShop({ timing: { inlineMs: 50 } });
    shop.next(hangs);
    const running = await shop.call(...DRAFT);
    const [opened] = await Promise.allSettled([
      shop.call('session.open', { kb: KB }),
      shop.call('emergency.stop'),
    ]);
    expect(opened.reason?.code).toBe('stopped');
    expect((await shop.settled(running)).status).toBe('cancelled');
  });
});

describe('an edit to the database file', () => {
  const edit = (shop, id, change) => {
    const { db } = shop.kernel.ledger;
    const row = db.prepare('SELECT record, manifest FROM actions WHERE id = ?').get(id);
    const [record, manifest] = [JSON.parse(row.record), JSON.parse(row.manifest)];
    change(record, manifest);
    db.prepare('UPDATE actions SET status = ?, record = ?, manifest = ? WHERE id = ?').run(
      record.status,
      JSON.stringify(record),
      JSON.stringify(manifest),
      id,
    );
    return record;
  };

  test.each([
    ['the description', (record, manifest) => (manifest.description = 'Nothing much.')],
    ['the call that runs', (record) => (record.frozen.steps[0].input.changes[0].to = 'Other')],
    [
      'the manifest and its digest',
      (record, manifest) => {
        manifest.description = 'Nothing much.';
        record.digest = digestOf(manifest);
      },
    ],
  ])('of %s keeps a waiting card from being approved', async (_, change) => {
    const shop = await faultyShop();
    const { id } = await shop.call('ontology.correct', rename('Label', 'Name'));
    await expectRefusal(shop.approve(edit(shop, id, change)), 'tampered');
    expect([(await shop.get(id)).status, shop.sent.length]).toEqual(['failed', 0]);
  });

  test.each([
    ['the manifest', (record, manifest) => (manifest.call.input.changes[0].to = 'Other')],
    [
      'the signature',
      (record) => (record.approval.signature = Buffer.alloc(64).toString('base64')),
    ],
    ['the approval', (record) => delete record.approval],
  ])('of %s keeps an approved card from running', async (_, change) => {
    const shop = await faultyShop();
    const { card, approving, resume } = await approvedButUnsent(shop);
    edit(shop, card.id, change);
    resume();
    expect(await approving).toMatchObject({ status: 'failed', error: { code: 'tampered' } });
    expect(shop.sent).toEqual([]);
  });

  test.each(['resume_pending', 'dispatching'])(
    'that marks a rejected card %s runs nothing',
    async (status) => {
      const shop = await faultyShop();
      const { id } = await shop.call('ontology.correct', rename('Label', 'Name'));
      await shop.call('approval.reject', { id });
      edit(shop, id, (record) => (record.status = status));
      await shop.restart();
      expect((await shop.get(id, 30)).error.code).toBe('tampered');
      expect(shop.sent).toEqual([]);
    },
  );
});
