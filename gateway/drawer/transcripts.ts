import { isPending } from '../contract/action.ts';
import { catalog } from '../contract/catalog.ts';
import { SallyportError } from '../contract/errors.ts';
import { DRAWER_LIMITS, GATE_LIMITS } from '../contract/limits.ts';
import type { Conversation, TranscriptEntry } from '../contract/operations/drawer.ts';
import { isoTime } from '../kernel/clock.ts';
import { randomId } from '../kernel/ids.ts';
import type { Kernel } from '../kernel/kernel.ts';
import { clamp, shorten } from '../kernel/release/clamp.ts';

interface Row extends Pick<Conversation, 'id' | 'kb' | 'title'> {
  sessions: string;
  updatedMs: number;
}

const TITLE_CHARS = 80;
const SELECT = 'SELECT id, kb, title, sessions, updated_ms AS updatedMs FROM conversations';
const ERASED = 'Erased, because a source of this knowledgebase was purged.';

function fromRow({ sessions, updatedMs, ...row }: Row): Conversation {
  return { ...row, sessions: JSON.parse(sessions) as string[], updatedAt: isoTime(updatedMs) };
}

export function isRead(operation: string): boolean {
  return catalog.get(operation)?.kind === 'read';
}

export type Transcripts = ReturnType<typeof createTranscripts>;

/** Its writes run inside a commit. */
export function createTranscripts(kernel: Kernel) {
  const { ledger, clock } = kernel;
  const { db } = ledger;
  const selectOwn = db.prepare<[string, string], Row>(`${SELECT} WHERE id = ? AND owner = ?`);
  const selectPage = db.prepare<{ owner: string; kb: string | null; limit: number }, Row>(
    `${SELECT} WHERE owner = @owner AND title != '' AND (@kb IS NULL OR kb = @kb)
     ORDER BY updated_ms DESC, rowid DESC LIMIT @limit`,
  );
  const selectEntries = db
    .prepare<[string], string>(
      'SELECT entry FROM transcript_entries WHERE conversation = ? ORDER BY position',
    )
    .pluck();
  const insert = db.prepare("INSERT INTO conversations VALUES (?, ?, ?, '', '[]', ?)");
  const addSession = db.prepare(
    "UPDATE conversations SET sessions = json_insert(sessions, '$[#]', ?), updated_ms = ? WHERE id = ?",
  );
  const touch = db.prepare(
    "UPDATE conversations SET updated_ms = ?, title = iif(title = '', ?, title) WHERE id = ?",
  );
  const insertEntry = db.prepare('INSERT INTO transcript_entries VALUES (NULL, ?, ?)');
  const deleteOld = db
    .prepare<[number, number], string>(
      'DELETE FROM conversations WHERE id IN (SELECT id FROM conversations WHERE updated_ms < ? LIMIT ?) RETURNING id',
    )
    .pluck();
  const deleteEntries = db.prepare('DELETE FROM transcript_entries WHERE conversation = ?');
  // A transcript does not know which sources a reply drew on, so all that may hold data goes.
  const erase = db.prepare(
    `UPDATE transcript_entries SET entry = iif(entry ->> 'type' = 'call',
       json_set(json_remove(entry, '$.result'), '$.input', json('{}')), json_set(entry, '$.text', ?))
     WHERE entry ->> 'type' IN ('call', 'plan', 'prompt', 'reply')
       AND conversation IN (SELECT id FROM conversations WHERE kb = ?)`,
  );

  kernel.onErase(({ kb }) => void erase.run(ERASED, kb));
  kernel.onSweep(({ transcriptsBeforeMs }) =>
    ledger.commit(() => {
      const deleted = deleteOld.all(transcriptsBeforeMs, GATE_LIMITS.retentionBatch);
      for (const id of deleted) deleteEntries.run(id);
      return deleted.length;
    }),
  );

  function withLedgerStatus(entry: TranscriptEntry): TranscriptEntry {
    if (entry.type !== 'call' || entry.action === undefined || isRead(entry.operation))
      return entry;
    if (kernel.hasAction(entry.action)) return { ...entry, status: kernel.statusOf(entry.action) };
    const { action, status, ...call } = entry;
    return status === undefined || isPending(status) ? call : { ...call, status };
  }

  return {
    list: (owner: string, kb: string | undefined, limit: number) =>
      selectPage.all({ owner, kb: kb ?? null, limit }).map(fromRow),
    entries: (conversation: string) =>
      selectEntries
        .all(conversation)
        .map((entry) => withLedgerStatus(JSON.parse(entry) as TranscriptEntry)),
    own(id: string, owner: string): Conversation {
      const row = selectOwn.get(id, owner);
      if (!row) throw new SallyportError('not_found', `You have no conversation ${id}.`);
      return fromRow(row);
    },
    create(owner: string, kb: string): string {
      const id = randomId('cnv');
      insert.run(id, owner, kb, clock.now());
      return id;
    },
    addSession: (conversation: string, session: string) =>
      void addSession.run(session, clock.now(), conversation),
    append(conversation: string, entry: TranscriptEntry): void {
      const result =
        entry.type === 'call' &&
        entry.result &&
        clamp(entry.result, DRAWER_LIMITS.storedResultBytes).value;
      insertEntry.run(conversation, JSON.stringify(result ? { ...entry, result } : entry));
      touch.run(
        clock.now(),
        entry.type === 'message' ? shorten(entry.text, TITLE_CHARS) : '',
        conversation,
      );
    },
  };
}
