import type { Catalog } from '../contract/catalog.ts';
import { ANALYSIS_LIMITS } from '../contract/limits.ts';
import type { Opening } from '../contract/operations/analysis.ts';
import type { Policy } from '../contract/policy.ts';
import { decide } from '../kernel/policy/decide.ts';
import type { PolicyInForce } from '../kernel/policy/decision.ts';
import { agentsLike, callsFor, principalOf, type Call } from './inputs/calls-for.ts';
import { uniqueBy } from './inputs/telling-values.ts';
import { atItsLoosest, isLooser, standingOf } from './standing.ts';
import { buildModel } from './world/build-model.ts';
import { readWorld } from './world/read-world.ts';

/** The smallest write, and one just past each limit. */
function tellingSizes(policies: Policy[]): number[] {
  const limits = policies
    .flatMap(({ rules }) => rules)
    .flatMap((rule) => (rule.effect === 'limit_objects' ? [rule.objects + 1] : []));
  return [...new Set([0, ...limits])].sort((a, b) => a - b);
}

function exampleOf({ input, varied }: Call, namesKb: boolean): Opening['example'] {
  const keys = new Set(varied.map((argument) => argument.split('.')[0]));
  if (namesKb) keys.add('kb');
  return Object.fromEntries(Object.entries(input).filter(([key]) => keys.has(key)));
}

/** The kinds of call that an agent finds easier under `after` than under `before`. */
export function newlyPossible(catalog: Catalog, before: Policy, after: Policy, earlier = catalog) {
  const model = buildModel(catalog, readWorld([]));
  const [was, is] = [atItsLoosest(before, earlier), atItsLoosest(after, catalog)];
  const agents = agentsLike({}, model, [was, is]);
  const situations = [false, true].flatMap((tainted) =>
    tellingSizes([before, after]).map((objects) => ({ tainted, objects })),
  );

  const openings = agents.flatMap((agent) => {
    function openingOf(call: Call): Opening | undefined {
      const { operation } = call.call;
      const isRead = catalog.get(operation)?.kind === 'read';
      for (const { tainted, objects } of situations) {
        if (isRead && objects > 0) continue;
        const proposed = { ...call, objectsTouched: objects };
        const under = (policy: PolicyInForce, entries: Catalog) =>
          standingOf(decide(proposed, principalOf(agent, tainted), policy, entries));
        const change = { before: under(was, earlier), after: under(is, catalog) };
        if (!isLooser(change.before, change.after)) continue;
        const example = operation === call.operation ? exampleOf(call, agents.length > 1) : {};
        const only = { tainted: tainted || undefined, objects: objects || undefined };
        return { operation, example, ...only, ...change };
      }
      return undefined;
    }
    const found = callsFor(agent, model, [was, is]).flatMap((call) => {
      const opening = openingOf(call);
      return opening ? [{ opening, step: call.operation }] : [];
    });
    // A write that is easier by itself is easier in a plan too, which is no news.
    const opened = new Set(found.map(({ opening }) => opening.operation));
    return found
      .filter(({ opening, step }) => opening.operation === step || !opened.has(step))
      .map(({ opening }) => opening);
  });
  const all = uniqueBy(openings, (opening) => JSON.stringify(opening));
  const calls = all.slice(0, ANALYSIS_LIMITS.cardLines);
  return { total: all.length, calls, partial: model.gaps.length > 0 };
}
