import type { Catalog } from '../../contract/catalog.ts';
import type { Cell } from '../../contract/json.ts';
import { foldName } from '../../contract/names.ts';
import type { Operation } from '../../contract/operation.ts';
import type { Condition } from '../../contract/policy.ts';
import { fits, schemaOf, schemasAt } from '../../formats/input-shapes.ts';
import type { CompiledPolicy } from './compile-policy.ts';

export function problemsOf(condition: Condition, operations: Operation[]): string[] {
  const { argument } = condition;
  const shapes = operations.flatMap(({ input }) => schemasAt(schemaOf(input), argument.split('.')));
  if (shapes.length === 0) return [`asks about ${argument}, which no such call has.`];
  const isPossible = (value: Cell) =>
    [value, typeof value === 'string' ? foldName(value) : value].some((spelling) =>
      shapes.some((shape) => fits(shape, spelling)),
    );
  const values = 'values' in condition ? condition.values : [];
  // The window gives a typed 2024 both as text and as a number, and one of them is enough.
  const met = new Set(values.filter(isPossible).map(String));
  return values
    .filter((value) => !met.has(String(value)))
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
