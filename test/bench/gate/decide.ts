import assert from 'node:assert/strict';
import * as cedar from '@cedar-policy/cedar-wasm/nodejs';
import { catalog } from '../../../gateway/contract/catalog.ts';
import { policy as policySchema, PRESETS } from '../../../gateway/contract/policy.ts';
import { compilePolicy } from '../../../gateway/kernel/policy/compile-policy.ts';
import { decide } from '../../../gateway/kernel/policy/decide.ts';

const OPERATIONS = ['query', 'get', 'profile', 'resolve', 'history'].map(
  (name) => `ontology.${name}`,
);
const INPUTS = 5000;

/** One rule that allows everything, and 99 that each deny one type above one limit. */
const denials = Array.from({ length: 99 }, (_, n) => ({
  operation: OPERATIONS[n % OPERATIONS.length],
  type: `Type${n}`,
  above: 10 * n,
}));

function ours() {
  const rules = denials.map(({ operation, type, above }) => ({
    name: type,
    effect: 'deny',
    operations: [operation],
    when: [
      { argument: 'type', is: 'one_of', values: [type] },
      { argument: 'limit', is: 'above', value: above },
    ],
  }));
  const document = {
    ...PRESETS.solo,
    allowListFor: 'agents',
    rules: [{ name: 'all', effect: 'allow' }, ...rules],
  };
  const policy = {
    ...compilePolicy(policySchema.parse(document), catalog),
    stopped: false,
    agentEnabled: true,
  };
  const session = { kb: 'kb', scopes: ['read'], tainted: false, local: false, grants: [] };
  const principal = { kind: 'agent', roles: ['operator'], session };
  return (call) => decide({ call, steps: [call] }, principal, policy, catalog).verdict;
}

function peer() {
  const forbids = denials.map(
    ({ operation, type, above }) =>
      `forbid (principal, action == Action::"${operation}", resource)
       when { context.type == "${type}" && context.limit > ${above} };`,
  );
  const staticPolicies = ['permit (principal, action, resource);', ...forbids].join('\n');
  assert.equal(cedar.preparsePolicySet('rules', { staticPolicies }).type, 'success');
  const fixed = {
    principal: { type: 'Agent', id: 'a' },
    resource: { type: 'Kb', id: 'kb' },
    preparsedPolicySetId: 'rules',
    entities: [],
  };
  return ({ operation, input }) =>
    cedar.statefulIsAuthorized({
      ...fixed,
      action: { type: 'Action', id: operation },
      context: input,
    }).response.decision;
}

/** Microseconds a decision, for each engine. They must agree on every input. */
export function compareDecisions() {
  const engines = { ours: ours(), peer: peer() };
  const best = { ours: Infinity, peer: Infinity };
  for (let round = 0; round < 4; round += 1) {
    const calls = Array.from({ length: INPUTS }, (_, n) => ({
      operation: OPERATIONS[n % OPERATIONS.length],
      input: {
        kb: 'kb',
        type: `Type${(n * 7) % 151}`,
        limit: n % 1000,
        offset: round * INPUTS + n,
      },
    }));
    const verdicts = {};
    for (const [name, engine] of Object.entries(engines)) {
      const startMs = performance.now();
      verdicts[name] = calls.map(engine);
      best[name] = Math.min(best[name], ((performance.now() - startMs) * 1000) / INPUTS);
    }
    assert.deepEqual(verdicts.ours, verdicts.peer);
    assert.deepEqual(new Set(verdicts.ours), new Set(['allow', 'deny']));
  }
  return best;
}
