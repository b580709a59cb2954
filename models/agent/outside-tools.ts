import type { ResultOf } from '../../gateway/contract/catalog.ts';
import type { Turn } from '../../gateway/contract/model-pipe.ts';
import { toolsOf } from '../../gateway/contract/modes.ts';
import { look, type Gate } from './gate.ts';

export type ReviewedTool = ResultOf<'connector.tools'>['tools'][number];

const MOST_PAGES = 30;
const SUMMARY_CHARS = 160;

/** The reviewed tools that the session may call, of those that the turn's mode and assistant keep. */
export async function readOutsideTools(gate: Gate, turn: Turn): Promise<ReviewedTool[]> {
  const found: ReviewedTool[] = [];
  for (let page = 0; page < MOST_PAGES; page++) {
    const { tools, total } = (await look(gate, 'connector.tools', { offset: found.length })).result;
    found.push(...tools);
    if (tools.length === 0 || found.length >= total) break;
  }
  const kept = new Set(toolsOf(turn, found));
  return found.filter(({ operation }) => kept.has(operation));
}

/** With what each is for if that fits, and else as many names as fit. A stranger wrote the summaries. */
export function toolsInBrief(tools: ReviewedTool[], fits: (text: string) => boolean): string[] {
  if (tools.length === 0) return [];
  const heading = 'Outside tools, for "use OPERATION with":';
  const lines = tools.map(
    ({ operation, summary }) => `${operation}: ${JSON.stringify(summary.slice(0, SUMMARY_CHARS))}`,
  );
  const full = [heading, ...lines].join('\n');
  if (fits(full)) return [full];
  for (let count = tools.length; count > 0; count = Math.floor(count * 0.8)) {
    const names = tools.slice(0, count).map(({ operation }) => operation);
    const text = `${heading} (${count} of ${tools.length}) ${names.join(', ')}`;
    if (fits(text)) return [text];
  }
  return [];
}
