import type { Step } from '../../gateway/contract/action.ts';
import { comparison, query } from '../../gateway/contract/knowledge/query.ts';
import { isJsonObject } from '../../gateway/contract/json.ts';
import { look, resultOf, type Answer, type Gate } from './gate.ts';

const MATCHES = 3;

function foundNothing(answer: Answer, isSingleNumber: boolean): boolean {
  const rows = resultOf(answer)?.rows;
  if (!Array.isArray(rows)) return false;
  const [row] = rows;
  return (
    rows.length === 0 || (isSingleNumber && isJsonObject(row) && !Object.values(row).some(Boolean))
  );
}

/** Where a query looked for a text and found nothing: where the data does hold that text. */
export async function repairHint(gate: Gate, { operation, input }: Step, answer: Answer) {
  const { kb, branch, ...rest } = input;
  const asked = operation === 'ontology.query' ? query.safeParse(rest).data : undefined;
  if (typeof kb !== 'string' || branch || !asked || !foundNothing(answer, !!asked.aggregate))
    return undefined;
  for (const condition of asked.where ?? []) {
    const { property, op, value: text } = comparison.safeParse(condition).data ?? {};
    if (op !== 'eq' || typeof text !== 'string') continue;
    const found = await look(gate, 'ontology.resolve', {
      kb,
      type: asked.type,
      text,
      limit: MATCHES,
    }).catch(() => undefined);
    const exact = found?.result.matches.filter(({ match }) => match === 'exact') ?? [];
    if (exact.some((match) => match.property === property && match.value === text)) continue;
    const better = exact.find((match) => match.property === property) ?? exact[0];
    if (better) return { property: better.property, value: String(better.value) };
  }
}
