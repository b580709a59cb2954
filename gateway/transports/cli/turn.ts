import type { DrawerEvent, TranscriptEntry } from '../../contract/operations/drawer.ts';
import { isJsonObject } from '../../contract/json.ts';
import { callText } from './action-text.ts';
import { indent, inline, print, warn, write } from './output.ts';
import type { SignedIn } from './sign-in.ts';
import { table } from './table.ts';

type TurnEnd = Extract<TranscriptEntry, { type: 'turn_ended' }>;
export type Turn = Omit<TurnEnd, 'type'> & { entries: TranscriptEntry[] };

/** Runs `start`, which sets off a turn of the local agent, and follows that turn to its end. */
export async function followTurn(
  { connection, token }: SignedIn,
  session: string,
  { start, show }: { start: () => Promise<unknown>; show?: (event: DrawerEvent) => void },
): Promise<Turn> {
  const entries: TranscriptEntry[] = [];
  const ended = Promise.withResolvers<TurnEnd>();
  const unsubscribe = await connection.subscribe(token, (notice) => {
    if (notice.type !== 'drawer' || notice.session !== session) return;
    const { event } = notice;
    show?.(event);
    if (event.type === 'turn_ended') ended.resolve(event);
    else if (event.type !== 'status' && event.type !== 'text') entries.push(event);
  });
  try {
    await start();
    const lost = connection.lost.then((error) => Promise.reject(error));
    const { type, ...end } = await Promise.race([ended.promise, lost]);
    return { ...end, entries };
  } finally {
    unsubscribe();
  }
}

/** Prints a turn as it happens. The model's lines are marked, so that none can pass for a card. */
export function turnPrinter(): (event: DrawerEvent) => void {
  let replying = false;
  function reply(text: string): void {
    write(`${replying ? '' : 'agent> '}${text.replaceAll('\n', '\nagent> ')}`);
    replying = true;
  }
  return (event) => {
    if (event.type === 'text') return reply(event.text);
    if (event.type === 'reply' && !replying) reply(event.text);
    if (replying) print();
    replying = false;

    if (event.type === 'status' && event.status === 'loading') warn('Loading the model…');
    if (event.type === 'plan') print(event.text.replace(/^/gm, 'agent runs> '));
    if (event.type === 'context_wanted')
      print(`[asks you to keep in view: ${inline(JSON.stringify(event.item))}]`);
    if (event.type !== 'call' && event.type !== 'decision') return;
    const subject = event.type === 'call' ? callText(event) : `told of ${event.action}`;
    const cause = event.error ? `: ${inline(event.error.message)}` : '';
    print(`[${subject}: ${event.status?.replaceAll('_', ' ')}${cause}]`);
    // What the model was shown, so that its reply can be checked against it.
    const rows = event.type === 'call' && (event.result?.rows ?? event.result?.hits);
    if (Array.isArray(rows) && rows.length > 0) print(indent(table(rows.filter(isJsonObject))));
  };
}
