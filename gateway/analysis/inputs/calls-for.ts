import path from 'node:path';
import type { Cell, JsonObject } from '../../contract/json.ts';
import { ANALYSIS_LIMITS } from '../../contract/limits.ts';
import { plainName } from '../../contract/names.ts';
import type { Operation } from '../../contract/operation.ts';
import type { Condition } from '../../contract/policy.ts';
import { EVERYONE, scope } from '../../contract/roles.ts';
import type { Agent } from '../../contract/world.ts';
import { grantableClasses } from '../../formats/grantable.ts';
import { mayApprove } from '../../formats/role-rules.ts';
import type { CompiledPolicy, CompiledRule } from '../../kernel/policy/compile-policy.ts';
import type { Principal, Proposed } from '../../kernel/policy/decision.ts';
import { checkRights } from '../../kernel/policy/rights.ts';
import type { Model } from '../world/build-model.ts';
import { representativeInputs } from './representative-inputs.ts';
import { SAMPLE } from './sample-input.ts';
import { answersTo, tellingValues, uniqueBy } from './telling-values.ts';

export interface Call extends Proposed {
  /** What it comes down to: the call itself, or a plan's one step. */
  operation: string;
  input: JsonObject;
  varied: string[];
}

export function principalOf(
  agent: Agent,
  tainted: boolean,
  used: readonly number[] = [],
): Principal {
  const grants = agent.grants.map((terms, at) => ({ ...terms, id: `${at}`, used: used[at] ?? 0 }));
  const session = { kb: agent.kb, scopes: agent.scopes, tainted, local: false, grants };
  return { kind: 'agent', roles: agent.roles, session };
}

/** An agent with all that it is not said to lack, on each knowledgebase that conditions tell apart. */
export function agentsLike(
  given: Partial<Agent>,
  model: Model,
  policies: CompiledPolicy[],
): Agent[] {
  const grantable = grantableClasses(model.catalog);
  const every: Agent['grants'] = grantable.map((commitClass) => ({ commitClass }));
  const { scopes = scope.options, roles = [...EVERYONE], grants: asked = every } = given;
  // The gate refuses to give any other.
  const mayGrant = mayApprove({ roles, disabled: false });
  const grants = asked.filter(({ commitClass }) => mayGrant && grantable.includes(commitClass));
  if (given.kb !== undefined) return [{ kb: given.kb, scopes, roles, grants }];

  const actions = [...model.meanings.values()].flatMap((meaning) => meaning.actions);
  const conditions = [...policies.flatMap(({ rules }) => rules), ...grants, ...actions]
    .flatMap(({ when = [] }) => when)
    .filter(({ argument }) => /^(steps\.\*\.input\.)?kb$/.test(argument))
    .map((condition) => ({ ...condition, argument: 'kb' }));
  const answers = answersTo(conditions);
  const names = [SAMPLE.name, ...tellingValues(conditions)].flatMap(
    (name) => plainName.safeParse(name).data ?? [],
  );
  const kbs = uniqueBy(names, (kb) => answers({ kb }));
  const most = ANALYSIS_LIMITS.knowledgebases;
  if (kbs.length > most) model.gaps.push(`Only ${most} knowledgebases were tried.`);
  return kbs.slice(0, most).map((kb) => ({ kb, scopes, roles, grants }));
}

function intakeConditions({ paths = [] }: Operation, folders: string[]): Condition[] {
  return paths.flatMap((argument): Condition[] => [
    { argument, is: 'one_of', values: folders },
    ...folders.map((folder): Condition => ({
      argument,
      is: 'starting_with',
      value: path.join(folder, path.sep),
    })),
  ]);
}

/** Rules that differ only in the values that they list draw one line, and not one each. */
function conditionsOf(compiled: readonly CompiledRule[]): Condition[] {
  const lists = new Map<string, Condition & { values: Cell[] }>();
  const others: Condition[] = [];
  for (const { rule } of compiled) {
    const { name, who, systems, operations, when = [], ...effect } = rule;
    const [only] = when;
    if (who === 'people') continue;
    if (when.length === 1 && only?.is === 'one_of') {
      const key = JSON.stringify([effect, only.argument]);
      const list = lists.get(key) ?? { ...only, values: [] };
      list.values.push(...only.values);
      lists.set(key, list);
    } else {
      others.push(...when);
    }
  }
  return [...lists.values(), ...others];
}

const STEP_INPUT = 'steps.*.input.';

/**
 * Every kind of call that one agent can make. A plan is tried with one step at a time: each further
 * step only adds checks, and does nothing that a second plan could not.
 */
export function callsFor(agent: Agent, model: Model, policies: CompiledPolicy[]): Call[] {
  const { catalog, meanings, gaps } = model;
  const principal = principalOf(agent, false);
  const folders = policies.flatMap(({ intakeFolders }) => intakeFolders);
  const ruleConditions = (name: string) =>
    policies.flatMap(({ rulesFor }) => conditionsOf(rulesFor.get(name) ?? []));
  const known = new Map<string, Call[]>();

  function inputsOf(name: string, operation: Operation, more: Condition[], fixed: JsonObject = {}) {
    const { declarations = [], actions = [] } = meanings.get(name) ?? {};
    const asking = [
      ...declarations,
      ...actions,
      ...(operation.kind === 'read' ? [] : agent.grants),
    ];
    const conditions = [
      ...ruleConditions(name),
      ...asking.flatMap(({ when = [] }) => when),
      ...intakeConditions(operation, folders),
      ...more,
    ];
    const found = representativeInputs(operation, conditions, { kb: agent.kb, ...fixed });
    if (found.gap) gaps.push(`${name} ${found.gap}.`);
    return found;
  }

  function callsOf(name: string, operation: Operation, more: Condition[] = []): Call[] {
    const earlier = more.length === 0 && known.get(name);
    if (earlier) return earlier;
    const { inputs, varied } = inputsOf(name, operation, more);
    const calls = inputs.map((input) => {
      const call = { operation: name, input };
      return { ...call, varied, call, steps: [call] };
    });
    if (more.length === 0) known.set(name, calls);
    return calls;
  }

  function plansOf(name: string, plan: Operation): Call[] {
    const onSteps = ruleConditions(name)
      .filter(({ argument }) => argument.startsWith(STEP_INPUT))
      .map((condition) => ({
        ...condition,
        argument: condition.argument.slice(STEP_INPUT.length),
      }));
    const writes = [...catalog]
      .filter(([, { kind, system }]) => kind === 'write' && system === 'knowledge')
      .filter(([step]) => !checkRights(step, principal, catalog, plan))
      .flatMap(([step, operation]) => callsOf(step, operation, onSteps));
    const { inputs } = inputsOf(name, plan, [], { steps: [{ operation: '', input: {} }] });
    const own = uniqueBy(inputs, (input) => JSON.stringify({ ...input, steps: undefined }));
    return own.flatMap((input) =>
      writes.map((write) => {
        // A saved plan's steps are not in its input, and may be any writes at all.
        const whole = 'steps' in input ? { ...input, steps: [write.call] } : input;
        return { ...write, call: { operation: name, input: whole } };
      }),
    );
  }

  const open = [...catalog].filter(([name]) => !checkRights(name, principal, catalog));
  return [
    ...open.flatMap(([name, entry]) => (entry.kind === 'plan' ? [] : callsOf(name, entry))),
    ...open.flatMap(([name, entry]) => (entry.kind === 'plan' ? plansOf(name, entry) : [])),
  ];
}
