import type { Catalog } from '../../contract/catalog.ts';
import type { Cell } from '../../contract/json.ts';
import type { Operation } from '../../contract/operation.ts';
import type { Condition } from '../../contract/policy.ts';
import { fits, schemaOf, schemasAt } from '../../formats/input-shapes.ts';
import type { CompiledPolicy } from './compile-policy.ts';
import { fold } from './conditions.ts';

export function problemsOf(condition: Condition, operations: Operation[]): string[] {
  const { argument } = condition;
  const shapes = operations.flatMap(({ input }) => schemasAt(schemaOf(input), argument.split('.')));
  if (shapes.length === 0) return [`asks about ${argument}, which no such call has.`];
  const isPossible = (value: Cell) =>
    [value, typeof value === 'string' ? fold(value) : value].some((spelling) =>
      shapes.some((shape) => fits(shape, spelling)),
    );
  return ('values' in condition ? condition.values : [])
    .filter((value) => !isPossible(value))
    .map((value) => `asks about ${argument} being ${JSON.stringify(value)}, which it never is.`);
}

/** A misspelt argument or value is in no call, so its rule would silently not apply. */
export function unmetRules(policy: CompiledPolicy, catalog: Catalog): string[] {
  const matches = [...catalog].flatMap(([name, operation]) =>
    (policy.rulesFor.get(name) ?? []).map(({ rule }) => ({ rule, operation })),
  );
  return [...Map.groupBy(matches, ({ rule }) => rule)].flatMap(([rule, matched]) => {
    const operations = matched.map(({ operation }) => operation);
    return (rule.when ?? [])
      .flatMap((condition) => problemsOf(condition, operations))
      .map((problem) => `Rule "${rule.name}" ${problem}`);
  });
}
