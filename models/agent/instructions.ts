import { operationsOf } from '../../gateway/contract/modes.ts';
import type { Mode } from '../../gateway/contract/operations/drawer.ts';
import type { Message } from '../engine/chat-format.ts';
import {
  BUILDS,
  CHANGES,
  EXAMPLE_TABLES,
  EXTRACTIONS,
  QUESTIONS,
  type Example,
} from './examples.ts';

const WRITES: Record<Mode, Example[]> = {
  explore: [],
  model: CHANGES,
  monitor: BUILDS,
  extract: EXTRACTIONS,
};
/** A small model loses the pattern over a long list of tables, so a few examples follow it. */
const REMINDERS = 5;

function rules(mode: Mode): string {
  return `You turn a person's requests about their tables into commands. Copy names and values exactly.
Get every fact and number from a command. A change waits on a card until a person approves it.
The examples are about a school. The person's own tables are listed later.
"describe TABLE" gives its column types. "ask to keep TABLE" asks to keep some of its rows in view.
For anything else, write "use OPERATION with", and you will be asked for its input: ${operationsOf(mode).join(', ')}.
${EXAMPLE_TABLES}`;
}

function toMessages(examples: Example[]): Message[] {
  return examples.flatMap((example) =>
    example.map((text, index): Message => ({ role: index % 2 === 0 ? 'user' : 'model', text })),
  );
}

/** Spread evenly, as a small model repeats whichever kind it saw last. */
function interleaved(...lists: Example[][]): Example[] {
  const placed = lists.flatMap((list) =>
    list.map((example, index) => ({ example, at: (index + 1) / list.length })),
  );
  return placed.sort((a, b) => a.at - b.at).map(({ example }) => example);
}

/** The same bytes for every knowledgebase, so the model's state after `fixed` is kept on disk. */
export function instructionsFor(mode: Mode): Record<'fixed' | 'reminders', Message[]> {
  const examples = interleaved(WRITES[mode], QUESTIONS);
  return {
    fixed: [{ role: 'system', text: rules(mode) }, ...toMessages(examples.slice(0, -REMINDERS))],
    reminders: toMessages(examples.slice(-REMINDERS)),
  };
}

/** The same examples from command to request. */
export function reversedExamples(mode: Mode): Message[] {
  const reversed = interleaved(WRITES[mode], QUESTIONS).map(([request = '', command = '']) => [
    command.startsWith('say ') ? 'say' : command,
    request,
  ]);
  return [
    { role: 'system', text: 'Write the request that each command came from.' },
    ...toMessages(reversed),
  ];
}
