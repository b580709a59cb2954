import type { Step } from '../../gateway/contract/action.ts';
import { isJsonObject } from '../../gateway/contract/json.ts';
import { comparison, query } from '../../gateway/contract/knowledge/query.ts';
import { literal, type Syntax } from '../engine/syntax.ts';
import { saySyntax, type Command } from './command-syntax.ts';
import { look, resultOf, type Answer, type Gate } from './gate.ts';
import { showName } from './show-answer.ts';

export interface Repair {
  hint: string;
  /** The corrected command, or words: the model may know that nothing is the right answer. */
  syntax: Syntax<Command>;
}

const MATCHES = 3;
/** A small model takes any message after its command as the cue to reply. */
const GIVING_UP_COST = 15;

function foundNothing(answer: Answer, isSingleNumber: boolean): boolean {
  const rows = resultOf(answer)?.rows;
  if (!Array.isArray(rows)) return false;
  const [row] = rows;
  return (
    rows.length === 0 || (isSingleNumber && isJsonObject(row) && !Object.values(row).some(Boolean))
  );
}

/** The command's text, with `condition` in place of the one that compared with `value`. */
function reworded(text: string, value: string, condition: string): string {
  const ending = ` is ${value}`;
  const at = text.indexOf(ending);
  const before = /^.* (?:where|and) /s.exec(text.slice(0, at))?.[0] ?? '';
  return before + condition + text.slice(at + ending.length);
}

/** Where a query looked for a text and found nothing: the same query, where the data holds that text. */
export async function repairHint(
  gate: Gate,
  kb: string,
  { text: said, step }: { text: string; step: Step },
  answer: Answer,
): Promise<Repair | undefined> {
  const asked = step.operation === 'ontology.query' ? query.safeParse(step.input).data : undefined;
  if (!asked?.where || !foundNothing(answer, !!asked.aggregate)) return undefined;
  for (const [index, condition] of asked.where.entries()) {
    const { property, op, value: text } = comparison.safeParse(condition).data ?? {};
    if (op !== 'eq' || typeof text !== 'string') continue;
    const input = { kb, type: asked.type, text, limit: MATCHES };
    const found = await look(gate, 'ontology.resolve', input).catch(() => undefined);
    const exact = found?.result.matches.filter(({ match }) => match === 'exact') ?? [];
    if (exact.some((match) => match.property === property && match.value === text)) continue;
    const better = exact.find((match) => match.property === property) ?? exact[0];
    if (!better) continue;

    const words = `${showName(better.property)} is ${showName(String(better.value))}`;
    const where = asked.where.with(index, { property: better.property, op, value: better.value });
    const again: Command = { kind: 'call', step: { ...step, input: { ...asked, where } } };
    return {
      hint: `No match. Try again where ${words}`,
      syntax: [
        ...literal(reworded(said, text, words), () => [{ end: again }]),
        ...saySyntax(GIVING_UP_COST),
      ],
    };
  }
}
