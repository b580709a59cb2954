import { describe, expect, test } from 'vitest';
import { catalog } from '../../gateway/contract/catalog.ts';
import { policy as policySchema, PRESETS } from '../../gateway/contract/policy.ts';
import { compilePolicy } from '../../gateway/kernel/policy/compile-policy.ts';
import { decide } from '../../gateway/kernel/policy/decide.ts';
import { KB, rename } from './shop.ts';

const session = { kb: KB, scopes: ['read', 'draft'], tainted: false, local: false, grants: [] };
const agent = (more = {}) => ({
  kind: 'agent',
  roles: ['admin'],
  session: { ...session, ...more },
});
const person = { kind: 'person', roles: ['admin'] };

const one = (operation, input, more = {}) => ({
  call: { operation, input },
  steps: [{ operation, input }],
  ...more,
});
const plan = (...calls) => ({
  call: { operation: 'plan.submit', input: {} },
  steps: calls.map(({ call }) => call),
});
const READ = one('ontology.query', { kb: KB, type: 'Items', limit: 50 });
const DRAFT = one('ontology.correct', rename('Label', 'Name', { branch: 'b' }));
const LIVE = one('ontology.correct', rename('Label', 'Name'));

function decided(
  proposed,
  principal = agent(),
  { stopped = false, agentEnabled = true, ...changes } = {},
) {
  const rules = changes.rules?.map((rule, index) => ({ name: `rule ${index}`, ...rule })) ?? [];
  const policy = compilePolicy(policySchema.parse({ ...PRESETS.solo, ...changes, rules }), catalog);
  const { verdict, rule, tier } = decide(
    proposed,
    principal,
    { ...policy, stopped, agentEnabled },
    catalog,
  );
  return `${verdict} ${rule} ${tier}`;
}

describe('tiers', () => {
  test.each([
    ['a read runs', READ, agent(), {}, 'allow tier_1 1'],
    ['a draft runs', DRAFT, agent(), {}, 'allow tier_2 2'],
    ['a correction with no branch is live', LIVE, agent(), {}, 'needs_approval tier_3 3'],
    ['tier 3 parks for people too', LIVE, person, {}, 'needs_approval tier_3 3'],
    [
      'a tainted draft parks',
      DRAFT,
      agent({ tainted: true }),
      {},
      'needs_approval tainted_draft 2',
    ],
    ['a tainted read runs', READ, agent({ tainted: true }), {}, 'allow tier_1 1'],
    [
      'strict parks drafts',
      DRAFT,
      agent(),
      PRESETS.strict,
      'needs_approval drafts_need_approval 2',
    ],
    ["a person's draft never parks", DRAFT, person, PRESETS.strict, 'allow tier_2 2'],
    ['a claim raises', { ...DRAFT, claimedTier: 3 }, agent(), {}, 'needs_approval claimed_tier 3'],
    ['a claim never lowers', { ...LIVE, claimedTier: 1 }, agent(), {}, 'needs_approval tier_3 3'],
    ['a plan of drafts runs', plan(DRAFT, DRAFT), agent(), {}, 'allow tier_2 2'],
    ['a plan has its highest tier', plan(LIVE, DRAFT), agent(), {}, 'needs_approval tier_3 3'],
    ['an unknown operation', one('constructor', {}), agent(), {}, 'deny unknown_operation 3'],
    [
      'an escalation that throws',
      one('ontology.correct', { kb: KB }),
      agent(),
      {},
      'deny rule_error 3',
    ],
    [
      'the local agent, off',
      READ,
      agent({ local: true }),
      { agentEnabled: false },
      'deny agent_disabled 1',
    ],
    ['a write, stopped', DRAFT, person, { stopped: true }, 'deny stopped 2'],
    ['browsing, stopped', READ, person, { stopped: true }, 'allow tier_1 1'],
  ])('%s', (_, proposed, principal, policy, expected) => {
    expect(decided(proposed, principal, policy)).toBe(expected);
  });

  test.each([
    ['/in/take/a.csv', 'needs_approval tier_3 3'],
    ['/in/take', 'needs_approval tier_3 3'],
    ['/in/take/..a.csv', 'needs_approval tier_3 3'],
    ['/in/taken/a.csv', 'deny intake_folder 3'],
    ['/in', 'deny intake_folder 3'],
  ])('an agent imports %s', (path, expected) => {
    expect(
      decided(one('source.import', { kb: KB, path }), agent(), { intakeFolders: ['/in/take'] }),
    ).toBe(expected);
  });
});

describe('rules', () => {
  const deny = (more) => ({ rules: [{ effect: 'deny', ...more }] });
  const kinds = { argument: 'changes.*.kind', is: 'one_of', values: ['rename_property'] };
  const mixed = one('ontology.correct', {
    kb: KB,
    branch: 'b',
    changes: [{ kind: 'hide_type' }, { kind: 'rename_property' }],
  });
  const allowRenames = { allowListFor: 'agents', rules: [{ effect: 'allow', when: [kinds] }] };
  const limit = (beyond) => ({ rules: [{ effect: 'limit_objects', objects: 10, beyond }] });

  test.each([
    ['deny by system', READ, deny({ systems: ['knowledge'] }), 'deny rule:0 1'],
    ['deny by family', READ, deny({ operations: ['ontology.*'] }), 'deny rule:0 1'],
    ['another operation', READ, deny({ operations: ['branch.*'] }), 'allow tier_1 1'],
    ['a rule for people', READ, deny({ who: 'people' }), 'allow tier_1 1'],
    ['a step of a plan', plan(DRAFT), deny({ operations: ['ontology.correct'] }), 'deny rule:0 2'],
    [
      'above',
      READ,
      deny({ when: [{ argument: 'limit', is: 'above', value: 49 }] }),
      'deny rule:0 1',
    ],
    [
      'not above',
      READ,
      deny({ when: [{ argument: 'limit', is: 'above', value: 50 }] }),
      'allow tier_1 1',
    ],
    ['absent', READ, deny({ when: [{ argument: 'branch', is: 'absent' }] }), 'deny rule:0 1'],
    [
      'an inherited key',
      READ,
      deny({ when: [{ argument: 'constructor', is: 'present' }] }),
      'allow tier_1 1',
    ],
    [
      'another case',
      READ,
      deny({ when: [{ argument: 'type', is: 'one_of', values: ['ITEMS'] }] }),
      'deny rule:0 1',
    ],
    [
      'none of',
      READ,
      deny({ when: [{ argument: 'type', is: 'none_of', values: ['ITEMS'] }] }),
      'deny rule:0 1',
    ],
    [
      'a rule that errors',
      READ,
      deny({ when: [{ argument: 'type', is: 'below', value: 1 }] }),
      'deny rule_error 1',
    ],
    [
      'an id where the rule lists names',
      READ,
      deny({ when: [{ argument: 'limit', is: 'one_of', values: ['fifty'] }] }),
      'deny rule_error 1',
    ],
    ['any item is enough to deny', mixed, deny({ when: [kinds] }), 'deny rule:0 2'],
    ['every item must be allowed', mixed, allowRenames, 'deny allow_list 2'],
    ['on the allow list', DRAFT, allowRenames, 'allow tier_2 2'],
    [
      'deny beats allow',
      READ,
      { rules: [{ effect: 'allow' }, { effect: 'deny' }] },
      'deny rule:1 1',
    ],
    ['allow does not approve', LIVE, { rules: [{ effect: 'allow' }] }, 'needs_approval tier_3 3'],
    [
      'a tier floor',
      DRAFT,
      { rules: [{ effect: 'tier_floor', tier: 3 }] },
      'needs_approval rule:0 3',
    ],
    ['within the radius', { ...DRAFT, objectsTouched: 10 }, limit('deny'), 'allow tier_2 2'],
    ['beyond it', { ...DRAFT, objectsTouched: 11 }, limit('deny'), 'deny rule:0 2'],
    [
      'beyond it, to a person',
      { ...DRAFT, objectsTouched: 11 },
      limit('needs_approval'),
      'needs_approval rule:0 3',
    ],
  ])('%s', (_, proposed, policy, expected) => {
    expect(decided(proposed, agent(), policy)).toBe(expected);
  });

  test('no rule and no stop locks a person out of the way back', () => {
    const locked = { ...deny({ who: 'everyone' }), allowListFor: 'everyone', stopped: true };
    const ways = [
      'emergency.stop',
      'emergency.lift',
      'policy.set',
      'approval.list',
      'approval.approve',
    ];
    for (const name of [...ways, 'session.close', 'register.export', 'audit.export']) {
      expect(decided(one(name, {}), person, locked)).not.toMatch(/^deny/);
    }
    expect(decided(READ, person, locked)).toBe('deny rule:0 1');
  });
});

describe('pre-approvals', () => {
  const grant = { id: 'g', commitClass: 'correction_apply_active', used: 0 };
  const granted = (more = {}, rest = {}) => agent({ grants: [{ ...grant, ...more }], ...rest });
  const onType = (type) => ({
    when: [{ argument: 'changes.*.type', is: 'one_of', values: [type] }],
  });
  const PARKS = 'needs_approval tier_3 3';

  test.each([
    ['its class', LIVE, granted(), {}, 'allow pre_approval 3'],
    ['another class', LIVE, granted({ commitClass: 'branch_promote' }), {}, PARKS],
    ['its argument', LIVE, granted(onType('Items')), {}, 'allow pre_approval 3'],
    ['another argument', LIVE, granted(onType('items')), {}, PARKS],
    ['used up', LIVE, granted({ uses: 2, used: 2 }), {}, PARKS],
    ['a plan takes a use for each step', plan(LIVE, LIVE), granted({ uses: 1 }), {}, PARKS],
    [
      'a plan with an uncovered step',
      plan(LIVE, one('branch.promote', { kb: KB })),
      granted(),
      {},
      PARKS,
    ],
    ['tainted', LIVE, granted({}, { tainted: true }), {}, PARKS],
    ['self-approval off', LIVE, granted(), { selfApproval: false }, PARKS],
    ['switched off', LIVE, granted(), { preApprovals: false }, PARKS],
    ['under a tier floor', LIVE, granted(), { rules: [{ effect: 'tier_floor', tier: 3 }] }, PARKS],
    [
      'irreversible',
      one('action.undo', { kb: KB }),
      granted({ commitClass: 'action_undo' }),
      {},
      PARKS,
    ],
  ])('%s', (_, proposed, principal, policy, expected) => {
    expect(decided(proposed, principal, policy)).toBe(expected);
  });

  test.each([{ commitClass: 'uncatalogued' }, { commitClass: 'x', administration: true }])(
    'never %o',
    (entry) => {
      const odd = new Map([['odd', { ...catalog.get('branch.promote'), ...entry }]]);
      const policy = { ...compilePolicy(PRESETS.solo, odd), stopped: false };
      const principal = granted({ commitClass: entry.commitClass });
      expect(decide(one('odd', { kb: KB }), principal, policy, odd).verdict).toBe('needs_approval');
    },
  );
});
