import { generateKeyPairSync, sign } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { approvalStatement } from '../../gateway/formats/statements.ts';
import { failureOf, verify, withExports } from '../evidence/busy-shop.ts';
import { openTestWorkspace } from '../support/workspace.ts';

// Each log here is signed with the workspace's real key, so only its story gives it away.

const DIGEST = 'd'.repeat(64);
const action = 'act_forged';

async function openForger() {
  const workspace = withExports(await openTestWorkspace({ preset: 'strict' }));
  onTestFinished(() => workspace.close());
  const { log, ledger } = workspace.kernel;
  await workspace.run('user.create', {
    name: 'clerk',
    roles: ['operator'],
    passphrase: 'the clerk types',
  });
  const events = workspace.events();
  const [admin, second, clerk] = events.filter(({ type }) => type === 'user.set');
  const { policy, catalog } = events.find(({ type }) => type === 'call');
  const real = events.find(({ type }) => type === 'action.approved');
  const system = (event, more = {}) => ({ event, actor: 'system', action, ...more });
  const drafts = {
    call: (fields = {}, more = {}) => ({
      event: {
        type: 'call',
        operation: 'agent.enable',
        kind: 'write',
        tier: 3,
        verdict: 'needs_approval',
        rule: 'tier_3',
        policy,
        catalog,
        ...fields,
      },
      actor: admin.user,
      action,
      contents: { input: {} },
      ...more,
    }),
    parked: (digest = DIGEST, more = {}) =>
      system({ type: 'action.parked', digest, tier: 3, rule: 'tier_3' }, more),
    approved: (actor, signature = real.signature, digest = DIGEST) =>
      system({ type: 'action.approved', digest, signature, basis: 'second_person' }, { actor }),
    dispatched: (digest?) => system({ type: 'action.dispatched', attempt: 1, digest }),
    executed: () =>
      system({ type: 'action.finished', status: 'executed' }, { contents: { result: {} } }),
    opened: () => ({
      event: {
        type: 'session.opened',
        owner: admin.user,
        kind: 'key',
        scopes: ['read'],
        expiresAt: real.at,
        tainted: false,
      },
      actor: admin.user,
      session: 'ses_1',
    }),
  };
  const asAgent = { actor: 'system:fde:ses_1', session: 'ses_1' };
  const read = (fields = {}, more = {}) =>
    drafts.call(
      { kind: 'read', tier: 1, verdict: 'allow', release: { bytes: 1 }, ...fields },
      { ...asAgent, contents: { input: {}, released: '' }, ...more },
    );
  const reads = (...last) => [drafts.opened(), read(), read(), read(...last)];
  const stranger = generateKeyPairSync('ed25519').privateKey;
  const statement = approvalStatement(workspace.kernel.identity().workspace, action, DIGEST);
  const strangersSignature = sign(null, statement, stranger).toString('base64');

  /** The verdict once these are in the log, and the position of the last of them. */
  async function forge(forged) {
    const seq = await ledger.commit(() => forged.map((draft) => log.append(draft)).at(-1));
    return {
      seq,
      failure: failureOf(await verify(await workspace.exportLog(), await workspace.trust())),
    };
  }
  return {
    ...drafts,
    system,
    asAgent,
    reads,
    admin,
    second,
    clerk,
    real,
    strangersSignature,
    forge,
  };
}

const FORGERIES = [
  [
    'a live change with no approval',
    'has none',
    (f) => [f.call(), f.parked(), f.dispatched(DIGEST)],
  ],
  [
    'a live change that was never parked',
    'has none',
    (f) => [f.call({ verdict: 'allow' }), f.dispatched()],
  ],
  [
    'an approval by a key that is not the approver’s',
    'own key',
    (f) => [f.call(), f.parked(), f.approved(f.second.user, f.strangersSignature)],
  ],
  [
    'a real signature moved to another card',
    'own key',
    (f) => [
      f.call(),
      f.parked(f.real.digest),
      f.approved(f.second.user, f.real.signature, f.real.digest),
    ],
  ],
  [
    'an approval by an operator',
    'may not approve',
    (f) => [f.call(), f.parked(), f.approved(f.clerk.user)],
  ],
  [
    'an approval of another digest',
    'not parked',
    (f) => [f.call(), f.parked('e'.repeat(64)), f.approved(f.second.user)],
  ],
  [
    'an approved action run a second time',
    'repeats',
    (f) => [f.call({}, { action: f.real.action })],
  ],
  [
    'a pre-approval that nobody gave',
    'does not hold',
    (f) => [
      f.opened(),
      f.call({}, f.asAgent),
      f.parked(DIGEST, { session: 'ses_1' }),
      f.system(
        { type: 'action.preapproved', digest: DIGEST, grant: 'grt_1' },
        { session: 'ses_1' },
      ),
    ],
  ],
  [
    'a run of a denied call',
    'no unfinished call',
    (f) => [f.call({ verdict: 'deny' }), f.dispatched()],
  ],
  ['an outcome with no run', 'never sent', (f) => [f.call(), f.executed()]],
  ['a policy that was never set', 'policy not in force', (f) => [f.call({ policy: DIGEST })]],
  ['a catalog that was never set', 'catalog not in force', (f) => [f.call({ catalog: DIGEST })]],
  ['a call that commits to no input', 'its input', (f) => [f.call({}, { contents: {} })]],
  [
    'a release that commits to no bytes',
    'the bytes',
    (f) => [
      f.opened(),
      f.call({ kind: 'read', verdict: 'allow', release: { bytes: 1 } }, f.asAgent),
    ],
  ],
  [
    'a read among reads that names another policy',
    'policy not in force',
    (f) => f.reads({ policy: DIGEST }),
  ],
  [
    'a read among reads by another actor',
    'no user',
    (f) => f.reads({}, { actor: 'system:fde:ses_2' }),
  ],
  ['an unknown actor', 'no user', (f) => [f.call({}, { actor: 'usr_nobody' })]],
  ['an agent with no session', 'no known person opened', (f) => [f.call({}, f.asAgent)]],
  [
    'a call after its session closed',
    'session closed',
    (f) => [
      f.opened(),
      { event: { type: 'session.closed', cause: 'closed' }, actor: 'system', session: 'ses_1' },
      f.call({}, f.asAgent),
    ],
  ],
  [
    'a new approver with no card',
    'no approved card',
    (f) => [
      f.system({
        type: 'user.set',
        user: f.clerk.user,
        roles: ['approver'],
        disabled: false,
        publicKey: f.clerk.publicKey,
      }),
    ],
  ],
  [
    'a user’s own new key that their provisional key did not sign',
    'no approved card',
    (f) => [
      f.system(
        {
          type: 'user.set',
          user: f.clerk.user,
          roles: f.clerk.roles,
          disabled: false,
          publicKey: f.admin.publicKey,
          by: 'owner',
          handover: f.strangersSignature,
        },
        { actor: f.clerk.user },
      ),
    ],
  ],
  [
    'a second set-up',
    'no approved card',
    (f) => [
      f.system({
        type: 'user.set',
        user: 'usr_new',
        roles: ['admin'],
        disabled: false,
        publicKey: f.clerk.publicKey,
        by: 'setup',
      }),
    ],
  ],
  [
    'a key that the old key did not sign',
    'did not sign',
    (f) => [
      f.system({ type: 'key.rotated', signingKey: f.clerk.publicKey, signature: f.real.signature }),
    ],
  ],
];

test.each(FORGERIES)('%s is caught at its event', async (_, why, forged) => {
  const forger = await openForger();
  const { seq, failure } = await forger.forge(forged(forger));
  expect(failure).toMatchObject({ event: seq, detail: expect.stringContaining(why) });
});

test('the same drafts pass when they tell a possible story', async () => {
  const f = await openForger();
  const draft = f.call({ tier: 2, verdict: 'allow' }, { action: 'act_draft' });
  const ran = [f.dispatched(), f.executed()].map((one) => ({ ...one, action: 'act_draft' }));
  expect(
    (await f.forge([f.opened(), draft, ...ran, f.call(), f.parked()])).failure,
  ).toBeUndefined();
});

test('a real self-approval cannot pass as a second person’s', async () => {
  const workspace = withExports(await openTestWorkspace());
  onTestFinished(() => workspace.close());
  const { log } = workspace.kernel;
  const append = log.append;
  log.append = (draft) =>
    append(
      draft.event.basis ? { ...draft, event: { ...draft.event, basis: 'second_person' } } : draft,
    );
  await workspace.run('agent.enable');
  const failure = failureOf(await verify(await workspace.exportLog(), await workspace.trust()));
  expect(failure.detail).toContain('the one who asked');
});

test('a self-approval fails where the logged policy forbade it', async () => {
  const workspace = withExports(await openTestWorkspace({ preset: 'strict' }));
  onTestFinished(() => workspace.close());
  workspace.kernel.policy().selfApproval = true;
  await workspace.approve(await workspace.call('agent.enable'));
  const failure = failureOf(await verify(await workspace.exportLog(), await workspace.trust()));
  expect(failure.detail).toContain('the policy then forbade');
});
