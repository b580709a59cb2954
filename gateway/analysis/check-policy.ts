import type { Catalog } from '../contract/catalog.ts';
import { ANALYSIS_LIMITS } from '../contract/limits.ts';
import {
  checkResult,
  type CheckReport,
  type Counterexample,
  type InvariantFinding,
} from '../contract/operations/analysis.ts';
import type { Policy, Rule } from '../contract/policy.ts';
import type { Agent } from '../contract/world.ts';
import type { PolicyInForce } from '../kernel/policy/decision.ts';
import { checkRules } from '../kernel/policy/policy-handlers.ts';
import { agentsLike, callsFor } from './inputs/calls-for.ts';
import { movesOf } from './search/moves.ts';
import { shortestPath, type Searched } from './search/shortest-path.ts';
import { slice, type Problem } from './search/slice.ts';
import { atItsLoosest } from './standing.ts';
import { buildModel, type Model } from './world/build-model.ts';
import { SHIPPED_INVARIANTS } from './world/facts.ts';
import type { PlacedWorld } from './world/read-world.ts';
import { unmadeFacts } from './world/unmade-facts.ts';
import { unmetConditions } from './world/unmet-conditions.ts';

interface CheckRequest {
  catalog: Catalog;
  policy: Policy;
  /** Rules that the gate has accepted. They may name tools that have since gone. */
  accepted?: Rule[];
  world: PlacedWorld;
  depth?: number;
  work?: number;
}

function agentsOf(world: PlacedWorld, model: Model, policy: PolicyInForce) {
  const declared = Object.entries(world.agents);
  const given: [string, Partial<Agent>][] = declared.length > 0 ? declared : [['any agent', {}]];
  return given.flatMap(([name, traits]) => {
    const agents = agentsLike(traits, model, [policy]);
    for (const grant of traits.grants ?? []) {
      if (agents[0]?.grants.includes(grant)) continue;
      const place = world.placeOf('agents', name, 'grants');
      model.gaps.push(`${place}: its owner cannot pre-approve ${grant.commitClass}.`);
    }
    return agents.map((agent) => ({ ...agent, name }));
  });
}

function stepsOf(
  { transitions }: Problem,
  path: number[],
  from: string[],
): Counterexample['steps'] {
  const facts = new Set(from);
  return path.flatMap((at) => {
    const move = transitions[at]?.move;
    if (!move) return [];
    const { name, call, rule, effects } = move;
    const adds = move.adds.filter((fact) => !facts.has(fact) && facts.add(fact));
    const removes = move.removes.filter((fact) => facts.delete(fact));
    return [{ name, call, rule, effects, adds, removes }];
  });
}

/** Adds one agent's search to what is known of an invariant. */
function note(finding: InvariantFinding, searched: Searched, trace?: Counterexample): void {
  finding.states += searched.states;
  if (searched.stopped) finding.stopped = true;
  if (searched.depth !== undefined) {
    finding.depth = Math.min(finding.depth ?? Infinity, searched.depth);
  }
  if (trace && trace.steps.length < (finding.trace?.steps.length ?? Infinity))
    finding.trace = trace;
}

function concluded({ depth, stopped, ...finding }: InvariantFinding, hasGaps: boolean) {
  if (finding.trace) return { ...finding, result: 'violated' as const };
  const sound = depth === undefined ? ('holds' as const) : ('holds_to_depth' as const);
  return { ...finding, depth, stopped, result: hasGaps || stopped ? 'incomplete' : sound } as const;
}

/** Can any agent break an invariant with no person involved? */
export function checkPolicy(request: CheckRequest): CheckReport {
  const { world, depth = ANALYSIS_LIMITS.defaultDepth } = request;
  const model = buildModel(request.catalog, world);
  checkRules(model, request.policy.rules, request.accepted);
  model.gaps.push(...unmadeFacts(world, model));
  const policy = atItsLoosest(request.policy, model.catalog);
  model.gaps.push(...unmetConditions(world, model, policy));
  const agents = agentsOf(world, model, policy);
  const checks = [...SHIPPED_INVARIANTS, ...Object.entries(world.invariants)].map(
    ([name, terms]) => {
      const finding: InvariantFinding = { invariant: name, result: 'holds', states: 0 };
      return { terms, finding };
    },
  );

  const operations = new Set<string>();
  let inputs = 0;
  let work: number = request.work ?? ANALYSIS_LIMITS.searchWork;
  let searchesLeft = agents.length * checks.length;
  for (const agent of agents) {
    if (inputs > ANALYSIS_LIMITS.inputs) {
      model.gaps.push(`After ${inputs} inputs, ${agent.name} on ${agent.kb} was not searched.`);
      continue;
    }
    const calls = callsFor(agent, model, [policy]);
    const moves = movesOf(agent, calls, model, policy);
    for (const { call } of calls) operations.add(call.operation);
    inputs += calls.length;
    for (const { terms, finding } of checks) {
      const from = [...model.initial, ...(terms.from ?? [])];
      const grants = moves.some(({ spend }) => spend) ? agent.grants.length : 0;
      const problem = slice(moves, from, terms, grants);
      const searched = shortestPath(problem, depth, work / searchesLeft--);
      work -= searched.work;
      const steps = searched.path && stepsOf(problem, searched.path, from);
      note(finding, searched, steps && { agent, from, steps });
    }
  }

  const gaps = [...new Set(model.gaps)];
  const invariants = checks.map(({ finding }) => concluded(finding, gaps.length > 0));
  const states = invariants.reduce((sum, finding) => sum + finding.states, 0);
  const results = new Set(invariants.map(({ result }) => result));
  return {
    result: checkResult.options.findLast((result) => results.has(result)) ?? 'incomplete',
    invariants,
    gaps,
    notes: [...new Set(model.notes)],
    searched: { operations: operations.size, inputs, agents: agents.length, depth, states },
  };
}
