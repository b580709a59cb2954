import type { Catalog } from '../../contract/catalog.ts';
import type { Operation } from '../../contract/operation.ts';
import type { DenyRule, Policy, Rule } from '../../contract/policy.ts';
import { compileConditions, type InputTest } from './conditions.ts';

export interface CompiledRule {
  rule: Rule;
  /** Its place in the policy. The audit log names it `rule:N`, since its name is user text. */
  index: number;
  holds: InputTest;
}

export interface CompiledPolicy extends Policy {
  /** For each operation, the rules that name it. */
  rulesFor: ReadonlyMap<string, readonly CompiledRule[]>;
}

export function matchesOperation(pattern: string, name: string): boolean {
  return pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : pattern === name;
}

/** The names by which a rule's `systems` can mean this operation. */
export function systemsOf({ system, outside }: Operation): string[] {
  return outside ? [system, outside.connector] : [system];
}

function names({ systems, operations }: Rule, name: string, operation: Operation): boolean {
  if (systems && !systemsOf(operation).some((system) => systems.includes(system))) return false;
  return operations?.some((pattern) => matchesOperation(pattern, name)) ?? true;
}

/** Extensions' rules are numbered after the policy's own. Whatever they say, they only deny. */
export function compilePolicy(
  policy: Policy,
  catalog: Catalog,
  added: DenyRule[] = [],
): CompiledPolicy {
  const denials = added.map((rule): Rule => ({ ...rule, effect: 'deny' }));
  const compiled = [...policy.rules, ...denials].map((rule, index) => {
    const stance = rule.effect === 'allow' ? 'permit' : 'restrict';
    return { rule, index, holds: compileConditions(rule.when, stance) };
  });
  const rulesFor = new Map<string, CompiledRule[]>();
  for (const [name, operation] of catalog) {
    rulesFor.set(
      name,
      compiled.filter(({ rule }) => names(rule, name, operation)),
    );
  }
  return { ...policy, rulesFor };
}
