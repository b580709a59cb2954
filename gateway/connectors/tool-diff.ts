import type { ToolDefinition, ToolTerms } from '../contract/operations/connectors.ts';
import { canonicalJson } from '../formats/canonical-json.ts';
import { effectsInWords } from '../formats/tool-operations.ts';

export function definitionLines({ description, inputSchema }: ToolDefinition) {
  return { Description: description, 'Input schema': canonicalJson(inputSchema) };
}

export function termLines(terms: ToolTerms) {
  const { tier, commitClass, idempotent, reversible, readers, trusted } = terms;
  const ifWrite = {
    'Commit class': commitClass,
    'Safe to repeat': idempotent ? 'yes' : 'no',
    'Can be taken back in the tool': reversible ? 'yes' : 'no',
  };
  return {
    Tier: `${tier}`,
    Effects: effectsInWords(terms),
    ...(tier > 1 && ifWrite),
    'Who may call it and read its output': readers.length > 0 ? readers.join(', ') : 'Everyone',
    'Its output': trusted ? 'is trusted' : 'taints a session',
  };
}

/** With nothing `found`, the server no longer offers the tool in a form that can be used. */
export function definitionDiff(pinned: ToolDefinition, found: ToolDefinition | undefined) {
  const now: Record<string, string> = found ? definitionLines(found) : {};
  return Object.entries(definitionLines(pinned))
    .map(([subject, before]) => ({ subject, before, after: now[subject] ?? null }))
    .filter(({ before, after }) => before !== after);
}
