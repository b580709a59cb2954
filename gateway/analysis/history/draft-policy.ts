import type { Step } from '../../contract/action.ts';
import type { Catalog } from '../../contract/catalog.ts';
import { SallyportError } from '../../contract/errors.ts';
import { isJsonObject } from '../../contract/json.ts';
import {
  policy as policySchema,
  type Condition,
  type Policy,
  type Rule,
} from '../../contract/policy.ts';
import { compilePolicy } from '../../kernel/policy/compile-policy.ts';
import { schemaOf } from '../../formats/input-shapes.ts';
import type { PastCall } from './past-calls.ts';

/** How one operation was used on one knowledgebase. */
interface Use {
  operation: string;
  kb: string | undefined;
  onlyOnBranches: boolean;
  /** For each list of the input whose items have a `kind`: the kinds that were used. */
  kinds: Map<string, Set<string>>;
}

/** What an agent really did. A call that was refused, rejected, or only tried, earns nothing. */
function stepsOf({ event, record, session }: PastCall, catalog: Catalog): Step[] {
  const operation = catalog.get(event.operation);
  if (!session || !operation || event.verdict === 'deny' || event.dryRun || event.error) return [];
  if (operation.kind === 'read') {
    const kb = schemaOf(operation.input).properties?.kb ? session.kb : undefined;
    return [{ operation: event.operation, input: { kb } }];
  }
  if (!record?.frozen || record.status !== 'executed') return [];
  const { call, steps } = record.frozen;
  return operation.kind === 'plan' ? [call, ...steps] : steps;
}

function addUse(uses: Map<string, Use>, { operation, input }: Step): void {
  const kb = typeof input.kb === 'string' ? input.kb : undefined;
  const kinds = Object.entries(input).flatMap(([key, list]) => {
    const used = Array.isArray(list) ? list.map((item) => isJsonObject(item) && item.kind) : [];
    const allHaveOne = used.length > 0 && used.every((kind) => typeof kind === 'string');
    return allHaveOne ? [[key, new Set(used)] as const] : [];
  });
  const key = JSON.stringify([kb, operation]);
  const use = uses.get(key) ?? { operation, kb, onlyOnBranches: true, kinds: new Map(kinds) };
  uses.set(key, use);
  use.onlyOnBranches &&= input.branch !== undefined;
  for (const [list, earlier] of use.kinds) {
    const now = kinds.find(([name]) => name === list)?.[1];
    if (now) use.kinds.set(list, earlier.union(now));
    else use.kinds.delete(list);
  }
}

function conditionsOf({ kb, onlyOnBranches, kinds }: Use): Condition[] {
  const conditions: Condition[] = [];
  if (kb !== undefined) conditions.push({ argument: 'kb', is: 'one_of', values: [kb] });
  if (onlyOnBranches) conditions.push({ argument: 'branch', is: 'present' });
  for (const [list, used] of kinds) {
    conditions.push({ argument: `${list}.*.kind`, is: 'one_of', values: [...used].sort() });
  }
  return conditions;
}

/** Under an allow list that is already in force, a drafted rule keeps that list's conditions too. */
function allowances(uses: Use[], current: Policy, catalog: Catalog) {
  const { rulesFor, allowListFor } = compilePolicy(current, catalog);
  return uses.flatMap((use) => {
    const listed = (rulesFor.get(use.operation) ?? [])
      .filter(({ rule }) => rule.effect === 'allow' && rule.who !== 'people')
      .map(({ rule }) => rule.when ?? []);
    return (allowListFor === 'nobody' ? [[]] : listed).map((kept) => {
      const texts = [...conditionsOf(use), ...kept].map((condition) => JSON.stringify(condition));
      return { operation: use.operation, when: `[${[...new Set(texts)].join()}]` };
    });
  });
}

/** The policy in force, with agents held to an allow list of what they did. It never allows more. */
export async function draftPolicy(
  calls: AsyncIterable<PastCall>,
  catalog: Catalog,
  current: Policy,
) {
  const uses = new Map<string, Use>();
  let counted = 0;
  for await (const past of calls) {
    const steps = stepsOf(past, catalog).filter(({ operation }) => !catalog.get(operation)?.exempt);
    for (const step of steps) addUse(uses, step);
    if (steps.length > 0) counted += 1;
  }

  const rules = current.rules.flatMap((rule): Rule[] => {
    if (rule.effect !== 'allow') return [rule];
    return rule.who === 'agents' ? [] : [{ ...rule, who: 'people' }];
  });
  const sorted = [...uses].sort(([a], [b]) => a.localeCompare(b, 'en')).map(([, use]) => use);
  let number = 0;
  for (const [when, group] of Map.groupBy(allowances(sorted, current, catalog), (a) => a.when)) {
    const operations = [...new Set(group.map(({ operation }) => operation))];
    let name: string;
    do name = `As used ${++number}`;
    while (rules.some((rule) => rule.name === name));
    const conditions = JSON.parse(when) as Condition[];
    const narrowed = conditions.length > 0 && { when: conditions };
    rules.push({ name, who: 'agents', effect: 'allow', operations, ...narrowed });
  }

  if (!policySchema.shape.rules.safeParse(rules).success) {
    const message =
      'The draft needs more rules, or conditions, than a policy holds. Use fewer days.';
    throw new SallyportError('too_large', message);
  }
  const allowListFor = current.allowListFor === 'everyone' ? 'everyone' : 'agents';
  return { draft: { allowListFor, rules } as const, calls: counted };
}
