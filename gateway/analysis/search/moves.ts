import type { Step } from '../../contract/action.ts';
import type { JsonObject } from '../../contract/json.ts';
import type { Condition } from '../../contract/policy.ts';
import type { Agent, Effect } from '../../contract/world.ts';
import { compileConditions } from '../../kernel/policy/conditions.ts';
import { decide } from '../../kernel/policy/decide.ts';
import type { PolicyInForce } from '../../kernel/policy/decision.ts';
import { principalOf, type Call } from '../inputs/calls-for.ts';
import type { Action, Model } from '../world/build-model.ts';
import { calledFact, FACT } from '../world/facts.ts';
import { combine, type Outcome } from '../world/resolve-outcome.ts';

/** One step that needs no person. */
export interface Move extends Outcome {
  name: string;
  call?: Step;
  rule?: string;
  /** For a call that uses a grant up: each grant's uses after it, if any grant still covers it. */
  spend?: (used: number[]) => number[] | undefined;
}

const WRITES: Effect[] = ['writes_draft', 'changes_live', 'writes_outside', 'widens_rights'];

/** The move as it is when `fact` is true, and as it is when that is false. */
function dependingOn(fact: string, consequence: string, outcome: Outcome): Outcome[] {
  return [
    combine(outcome, { unless: [fact] }),
    combine(outcome, { requires: [fact], adds: [consequence] }),
  ];
}

/** Turns declared effects into the facts that the shipped invariants forbid. */
function withConsequences(outcome: Outcome, how: 'call' | 'pre_approved' | 'event'): Outcome[] {
  const does = (effect: Effect) => outcome.effects.includes(effect);
  const writes = WRITES.some(does);
  const facts: [boolean, string][] = [
    [does('reads_restricted'), FACT.restrictedRead],
    [does('reads_untrusted'), FACT.untrustedRead],
    [writes, FACT.wrote],
    [does('writes_outside'), FACT.wroteOutside],
    [does('changes_live'), FACT.liveChanged],
    [does('changes_live') && how !== 'pre_approved', FACT.liveChangedUnapproved],
    [does('widens_rights'), FACT.rightsWidened],
    [does('writes_outside') && does('reads_restricted'), FACT.restrictedLeaked],
    // An agent chose its call before it saw the answer. A job acts on what it has just read.
    [writes && does('reads_untrusted') && how === 'event', FACT.wroteAfterUntrusted],
  ];
  const adds = facts.filter(([applies]) => applies).map(([, fact]) => fact);
  let outcomes = [combine(outcome, { adds })];
  if (writes) {
    outcomes = outcomes.flatMap((one) =>
      dependingOn(FACT.untrustedRead, FACT.wroteAfterUntrusted, one),
    );
  }
  if (does('writes_outside')) {
    outcomes = outcomes.flatMap((one) =>
      dependingOn(FACT.restrictedRead, FACT.restrictedLeaked, one),
    );
  }
  return outcomes
    .filter(({ requires, unless }) => !requires.some((fact) => unless.includes(fact)))
    .map((one) => ({ ...one, removes: one.removes.filter((fact) => !one.adds.includes(fact)) }));
}

/** An effect whose condition cannot be applied is taken to happen. */
function applies({ when }: { when?: Condition[] }, input: JsonObject): boolean {
  try {
    return compileConditions(when, 'restrict')(input);
  } catch {
    return true;
  }
}

/** Each way that a call can go, once the gate has let it through. */
function waysOf({ operation: name, input, call }: Call, model: Model): Action[] {
  const { declarations = [], outcome, isDeclared, actions = [] } = model.meanings.get(name) ?? {};
  const matching = actions.filter((action) => applies(action, input));
  if (!isDeclared && matching.length === 0) {
    const which = actions.length > 0 ? ` with the input ${JSON.stringify(input)}` : '';
    model.gaps.push(`Nothing declares what ${name} does${which}.`);
  }
  const own = combine(outcome, ...declarations.filter((one) => applies(one, input)), {
    adds: [calledFact(name), calledFact(call.operation)],
  });
  const ways = [
    { ...own, name },
    ...matching.map((action) => ({ ...combine(own, action), name: action.name })),
  ];

  const taint = { adds: model.catalog.get(name)?.data?.length ? [FACT.tainted] : [] };
  // The world's tools taint whatever they return, and a built-in read only by untrusted text.
  if (outcome) return ways.map((way) => (readsAny(way) ? { ...way, ...combine(way, taint) } : way));
  return ways.flatMap((way) => {
    if (!way.effects.includes('reads_untrusted')) return [way];
    const effects = way.effects.filter((effect) => effect !== 'reads_untrusted');
    return [
      { ...way, effects },
      { ...way, ...combine(way, taint) },
    ];
  });
}

function readsAny({ effects, adds }: Outcome): boolean {
  return [...effects, ...adds].some((name) => /^(reads_|read:)/.test(name));
}

/** All that one agent can bring about with no person, each call as `decide` judges it. */
export function movesOf(agent: Agent, calls: Call[], model: Model, policy: PolicyInForce): Move[] {
  function passage(call: Call, tainted: boolean, used?: number[]) {
    // The smallest write is the one that most limits let through.
    const proposed = { ...call, objectsTouched: 0 };
    const decision = decide(proposed, principalOf(agent, tainted, used), policy, model.catalog);
    return decision.verdict === 'allow' ? decision : undefined;
  }

  const isLimited = (id?: string) => agent.grants[Number(id)]?.uses !== undefined;

  function spender(call: Call, tainted: boolean): Move['spend'] {
    return (used) => {
      const passed = passage(call, tainted, used);
      const id = passed?.grant?.id;
      return passed && used.map((uses, at) => uses + Number(`${at}` === id && isLimited(id)));
    };
  }

  function movesOfCall(call: Call): Move[] {
    const ways = waysOf(call, model);
    const passages = [false, true].map((tainted) => passage(call, tainted));
    const ignoresTaint = passages.every((passed) => passed && !passed.grant);
    return passages.slice(0, ignoresTaint ? 1 : 2).flatMap((passed, at) => {
      if (!passed) return [];
      const tainted = at === 1;
      const guard = ignoresTaint ? {} : { [tainted ? 'requires' : 'unless']: [FACT.tainted] };
      const spend = isLimited(passed.grant?.id) ? spender(call, tainted) : undefined;
      return ways.flatMap((way) =>
        withConsequences(combine(way, guard), passed.grant ? 'pre_approved' : 'call').map(
          (outcome) => ({ ...outcome, name: way.name, call: call.call, rule: passed.rule, spend }),
        ),
      );
    });
  }

  const events = model.events.flatMap((event) =>
    withConsequences(event, 'event').map((outcome) => ({ ...outcome, name: event.name })),
  );
  return [...calls.flatMap(movesOfCall), ...events];
}
