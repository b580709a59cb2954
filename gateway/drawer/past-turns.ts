import type { Action, Step } from '../contract/action.ts';
import type { PastTurn } from '../contract/model-pipe.ts';
import type { TranscriptEntry } from '../contract/operations/drawer.ts';
import { isRead } from './transcripts.ts';

const TURNS_KEPT = 6;

/**
 * What a model that takes up a conversation may be told of it. Results, and the replies and calls
 * that were written after one, may hold data that today's labels forbid, so they are left out. Each
 * turn's last read goes through the gate again, and only what that releases is told.
 */
export function pastTurns(
  entries: TranscriptEntry[],
  submit: (step: Step) => Promise<Action>,
): Promise<PastTurn[]> {
  const turns: (PastTurn & { read?: Step })[] = [];
  for (const entry of entries) {
    if (entry.type === 'message') turns.push({ message: entry.text, writes: [] });
    const turn = turns.at(-1);
    if (!turn || entry.type !== 'call') continue;
    const { operation, input, status } = entry;
    if (!isRead(operation)) turn.writes.push(...(status ? [{ operation, status }] : []));
    else if (entry.result) turn.read = { operation, input };
  }
  return Promise.all(
    turns.slice(-TURNS_KEPT).map(async ({ read, ...turn }) => {
      const answer = read && (await submit(read).catch(() => undefined));
      return answer?.result ? { ...turn, answer } : turn;
    }),
  );
}
