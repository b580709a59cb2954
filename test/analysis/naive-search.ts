import { buildModel } from '../../gateway/analysis/world/build-model.ts';
import { EVERYONE, scope } from '../../gateway/contract/roles.ts';
import { compilePolicy } from '../../gateway/kernel/policy/compile-policy.ts';
import { decide } from '../../gateway/kernel/policy/decide.ts';
import { policyWith, worldOf } from './check.ts';
import { MODES } from './random-world.ts';

const meets = (when = [], { mode }) =>
  when.every(({ is, values }) => values.includes(mode) === (is === 'one_of'));

/** The documented meaning of a step, written out with no regard for speed. */
function after(facts, parts, { isEvent = false, isGranted = false, taints = false }) {
  const all = (key) => parts.flatMap((part) => part[key] ?? []);
  if (!all('requires').every((fact) => facts.has(fact))) return undefined;
  if (all('unless').some((fact) => facts.has(fact))) return undefined;
  const does = (effect) => all('effects').includes(effect);
  const writes = all('effects').some((effect) => !effect.startsWith('reads_'));
  const next = new Set(facts).difference(new Set(all('removes'))).union(new Set(all('adds')));
  if (does('reads_untrusted')) next.add('untrusted_read');
  if (does('reads_restricted')) next.add('restricted_read');
  if (taints && (does('reads_untrusted') || does('reads_restricted'))) next.add('tainted');
  if (writes) next.add('wrote');
  if (does('changes_live') && !isGranted) next.add('live_changed_unapproved');
  if (does('widens_rights')) next.add('rights_widened');
  if (does('writes_outside') && next.has('restricted_read')) next.add('restricted_leaked');
  if (writes && (isEvent ? next : facts).has('untrusted_read')) next.add('wrote_after_untrusted');
  return next;
}

/** Every step from a state, for every concrete input, with no reduction of any kind. */
export function naiveSteps(world, changes) {
  const { catalog } = buildModel(new Map(), worldOf(world));
  const policy = {
    ...compilePolicy(policyWith(changes), catalog),
    stopped: false,
    agentEnabled: true,
  };
  const actions = Object.entries(world.actions);

  return function* stepsFrom({ facts, used }, inputs = [{}, ...MODES.map((mode) => ({ mode }))]) {
    const grants = world.agents.one.grants.map((terms, n) => ({
      ...terms,
      id: `${n}`,
      used: used[n],
    }));
    const session = {
      kb: 'kb',
      scopes: scope.options,
      tainted: facts.has('tainted'),
      local: false,
      grants,
    };
    for (const [operation, tool] of Object.entries(world.operations)) {
      for (const input of inputs) {
        const call = { operation, input };
        const principal = { kind: 'agent', roles: EVERYONE, session };
        const { verdict, grant } = decide({ call, steps: [call] }, principal, policy, catalog);
        if (verdict !== 'allow') continue;
        const ways = actions.filter(
          ([, one]) => one.operation === operation && meets(one.when, input),
        );
        for (const [name, action] of [[operation, {}], ...ways]) {
          const next = after(facts, [tool, action], { isGranted: !!grant, taints: !tool.trusted });
          if (next)
            yield { name, facts: next, used: used.map((n, at) => n + (grant?.id === `${at}`)) };
        }
      }
    }
    for (const [name, action] of actions) {
      const next = !action.operation && after(facts, [action], { isEvent: true });
      if (next) yield { name, facts: next, used };
    }
  };
}

/** Every reachable state, with its distance from the start, nearest first. */
export function allStates(start, stepsFrom) {
  const keyOf = ({ facts, used }) => `${[...facts].sort()} ${used}`;
  const states = new Map([[keyOf(start), { ...start, distance: 0 }]]);
  for (const state of states.values()) {
    for (const next of stepsFrom(state)) {
      if (!states.has(keyOf(next)))
        states.set(keyOf(next), { ...next, distance: state.distance + 1 });
    }
  }
  return [...states.values()];
}
