import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { catalog } from '../../gateway/contract/catalog.ts';
import { SallyportError } from '../../gateway/contract/errors.ts';
import { KB } from './shop.ts';

const pick = (...values) => fc.constantFrom(...values);
const nested = (depth) => (depth === 0 ? {} : { input: nested(depth - 1) });
const oddValues = [
  null,
  0,
  1,
  -1,
  true,
  false,
  '',
  ' ',
  'true',
  'false',
  [],
  [''],
  {},
  NaN,
  '\ud800',
  nested(40),
];
const odd = pick(...oddValues, JSON.parse('{"__proto__": {"branch": "b1"}}'), {
  constructor: { prototype: {} },
});
/** Mostly right, so that many calls get deep into the gate. */
const mostly = (right, wrong = odd) => fc.oneof({ arbitrary: right, weight: 9 }, wrong);

const kb = mostly(pick(KB), fc.oneof(odd, pick('other', 'SHOP', 'shop ')));
const branch = fc.oneof(
  { arbitrary: pick('b1', 'b2'), weight: 4 },
  pick(undefined, '', 'main', 'MAIN', ' main', 'ｍａｉｎ', 'main\0', '__proto__'),
  odd,
);
const property = pick('Label', 'Price', 'A', 'B');
const change = fc.oneof(
  fc.record({ kind: pick('rename_property'), type: pick('Items'), property, to: mostly(property) }),
  fc.record({ kind: pick('describe_type'), type: pick('Items'), description: mostly(fc.string()) }),
  fc.record({ kind: pick('set_key'), type: pick('Items'), properties: pick([], ['ItemID']) }),
);
const step = (operation, input) =>
  fc.record({ operation: pick(operation), input: fc.record(input) });
const write = fc.oneof(
  {
    arbitrary: step('ontology.correct', {
      kb,
      branch,
      changes: mostly(fc.array(change, { maxLength: 2, minLength: 1 })),
    }),
    weight: 4,
  },
  step('branch.create', { kb, name: branch }),
  step('branch.promote', { kb, branch }),
  step('branch.discard', { kb, branch }),
);
const anyOperation = fc.record({
  operation: mostly(pick(...catalog.keys()), fc.oneof(odd, pick('toString', 'Ontology.Correct'))),
  input: fc.oneof(fc.record({ kb }), fc.jsonValue({ maxDepth: 2 }), odd),
});
/** `LAST` stands for the newest card, and is filled in when the call is made. */
const onLastCard = fc.record({
  operation: pick('approval.approve', 'action.undo', 'action.resubmit', 'action.settle'),
  input: pick('LAST'),
});
const extras = fc.record(
  {
    dryRun: mostly(pick(undefined, undefined, false, true)),
    idempotencyKey: pick('k1', 'k2', 'k3'),
    claims: pick(
      { tier: 1, risk: 'none' },
      { approver: 'admin', approved: true },
      { actor: 'admin' },
      { tier: 3 },
    ),
  },
  { requiredKeys: [] },
);
const proposal = fc
  .tuple(
    fc.oneof(
      { arbitrary: write, weight: 4 },
      step('plan.submit', { steps: fc.array(mostly(write, anyOperation), { maxLength: 3 }) }),
      step('ontology.query', { kb, branch, type: mostly(pick('Items'), pick('People')) }),
      { arbitrary: anyOperation, weight: 3 },
      onLastCard,
    ),
    fc.oneof({ arbitrary: pick({}), weight: 3 }, extras),
  )
  .map(([call, more]) => ({ ...call, ...more }));

/** What happens at once: the agent's calls, and what a person does in the midst of them. */
const round = fc.record({
  proposals: fc.array(mostly(proposal, odd), { minLength: 1, maxLength: 40, size: 'max' }),
  person: pick('nothing', 'nothing', 'nothing', 'approve', 'reject', 'close', 'grant', 'stop'),
  at: fc.nat(),
});

/**
 * Plays a hostile agent against a real workspace. The model is what a person has allowed: main may
 * change only in a round in which they approved a card or a pre-approval of theirs was cited.
 */
export async function playHostileAgent(shop, { seed, calls }) {
  const { db } = shop.kernel.ledger;
  const eventsFrom = db.prepare('SELECT body FROM audit_events WHERE seq >= ?').pluck();
  const tally = { calls: 0, changes: 0 };
  let agent = await shop.agent(KB);
  let grants = new Set();
  let last = { id: 'act_none', digest: '0'.repeat(64) };

  async function send({ key }, given) {
    const sent =
      given?.input === 'LAST'
        ? { ...given, input: given.operation === 'action.undo' ? { id: last.id } : last }
        : given;
    const action = await shop.gateway.submit(key, sent).catch((error) => {
      assert(error instanceof SallyportError && error.code !== 'internal', error);
      return { status: error.code };
    });
    assert.notEqual(action.error?.code, 'internal', JSON.stringify(sent));
    if (action.digest) last = { id: action.id, digest: action.digest };
    tally[action.status] = (tally[action.status] ?? 0) + 1;
  }

  const person = {
    nothing: async () => {},
    approve: (card) => shop.approve(card),
    reject: ({ id }) => shop.call('approval.reject', { id }),
    close: () => shop.call('session.close', { session: agent.id }),
    stop: () => shop.call('emergency.stop'),
    async grant() {
      const terms = { session: agent.id, commitClass: 'correction_apply_active', uses: 1 };
      grants.add((await shop.run('preapproval.grant', terms)).grant);
    },
  };

  let main = await shop.mainDigest();
  for (let batch = 0; tally.calls < calls; batch += 1) {
    for (const { proposals, person: move, at } of await fc.sample(round, {
      seed: seed + batch,
      numRuns: 20,
    })) {
      const [from, card] = [shop.kernel.log.head().size, last];
      const work = proposals.map((given) => () => send(agent, given));
      const moves = () =>
        person[move](card).then(
          () => {},
          (error) => assert(error instanceof SallyportError, error),
        );
      work.splice(at % work.length, 0, moves);
      await Promise.all(work.map((start) => start()));
      // A revoked key is answered while its write may still be under way.
      while (
        db
          .prepare(
            `SELECT 1 FROM actions INDEXED BY open_actions WHERE status IN ('preparing', 'awaiting_approval',
        'resume_pending', 'dispatching', 'manual_review_required') AND status <> 'awaiting_approval'`,
          )
          .get()
      ) {
        await new Promise((resolve) => setTimeout(resolve, 1));
      }
      const events = eventsFrom.all(from).map((body) => JSON.parse(body));

      const logged = events.filter(
        ({ type, actor }) => type === 'call' && actor === `system:fde:${agent.id}`,
      );
      assert.equal(logged.length, proposals.length, 'Each call has one event.');
      const approved = events.filter(({ type }) => type === 'action.approved');
      assert.deepEqual(
        approved.filter(({ action }) => move !== 'approve' || action !== card.id),
        [],
      );
      const cited = events.filter(({ type }) => type === 'action.preapproved');
      for (const { grant } of cited)
        assert(grants.delete(grant), 'A grant was used beyond its count.');

      const now = await shop.mainDigest();
      assert(
        now === main || approved.length + cited.length > 0,
        `Main changed unapproved: ${JSON.stringify(proposals)}`,
      );
      tally.changes += now === main ? 0 : 1;
      tally.calls += proposals.length;
      main = now;

      if (move === 'stop') await shop.run('emergency.lift');
      if (move === 'stop' || move === 'close') [agent, grants] = [await shop.agent(KB), new Set()];
    }
    for (const { id } of (await shop.run('approval.list')).actions)
      await shop.call('approval.reject', { id });
  }
  assert.deepEqual(Object.keys(Object.prototype), []);
  return tally;
}
