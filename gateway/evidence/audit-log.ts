import type { Database } from 'better-sqlite3';
import type { EventDraft } from '../contract/event.ts';
import { canonicalJson } from '../formats/canonical-json.ts';
import { commitmentTo } from '../formats/commitment.ts';
import { nameIn, nameOfId } from '../formats/exposure.ts';
import { isLasting } from '../formats/lasting-events.ts';
import { grow, hashLeaf, rootOf, type Frontier, type TreeHead } from '../formats/merkle.ts';
import { freshSalt, inSaltOrder } from './salts.ts';
import { SPAN_EVENTS } from './schema.ts';
import { storedTree } from './stored-tree.ts';

export interface AuditLog {
  /** Only inside the ledger's transaction. Returns the event's position. */
  append(draft: EventDraft): number;
  mark(): number;
  /** Forgets what was appended since `mark`, whose rows the caller rolls back. */
  rewind(mark: number): void;
  head(): TreeHead;
  /** How many events a session has so far. */
  countOf(session: string): number;
  /** When the newest event was dated, or 0 in an empty log. */
  lastTimeMs(): number;
}

interface SessionState {
  events: number;
  /** Where its latest span began. */
  span: number;
  shownSources: Set<number>;
}

const CACHED_SESSIONS = 10_000;

export function createAuditLog(db: Database, now: () => number): AuditLog {
  const tree = storedTree(db);
  const insertEvent = db.prepare('INSERT INTO audit_events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)');
  const insertExposure = db.prepare('INSERT OR IGNORE INTO audit_exposures VALUES (?,?,?,?,?,?)');
  const inheritExposures = db.prepare(
    `INSERT INTO audit_exposures
     SELECT kb, source, ?, name, ?, ? FROM audit_exposures WHERE session = ?`,
  );
  const insertPassages = db.prepare('INSERT INTO audit_passages VALUES (?, ?, ?)');
  const selectTime = db
    .prepare<[number], string>("SELECT body ->> 'at' FROM audit_events WHERE seq = ?")
    .pluck();
  const selectLatest = db.prepare<{ session: string; size: number }, { n: number; span: number }>(
    `SELECT n, span FROM session_events WHERE session = @session AND +seq < @size
     ORDER BY span DESC, seq DESC LIMIT 1`,
  );

  let size = db.prepare<[], number>('SELECT max(seq) + 1 FROM audit_events').pluck().get() ?? 0;
  // All of these are caches of the rows before `size`, so a rewind only has to drop them.
  let frontier: Frontier | undefined;
  let last: { timeMs: number; at: string } | undefined;
  const sessions = new Map<string, SessionState>();

  function stateOf(session: string): SessionState {
    let state = sessions.get(session);
    if (!state) {
      if (sessions.size >= CACHED_SESSIONS) sessions.clear();
      const { n = -1, span = -Infinity } = selectLatest.get({ session, size }) ?? {};
      state = { events: n + 1, span, shownSources: new Set() };
      sessions.set(session, state);
    }
    return state;
  }

  function indexRelease(draft: EventDraft, state: SessionState, at: string): void {
    const { event, names, session, contents } = draft;
    if (event.type === 'session.opened' && event.continues) {
      inheritExposures.run(session, size, at, event.continues);
    }
    if (!('release' in event) || !event.release) return;
    for (const source of event.release.sources ?? []) {
      if (state.shownSources.has(source)) continue;
      const name = nameOfId(names, 'sources', source);
      insertExposure.run(nameIn(names, 'kb') ?? '', source, session, name, size, at);
      state.shownSources.add(source);
    }
    if (event.release.passages?.length && contents?.released !== undefined) {
      insertPassages.run(size, at, canonicalJson(contents.released));
    }
  }

  function write(draft: EventDraft): void {
    const { event, actor, session, action } = draft;
    const timeMs = now();
    if (last?.timeMs !== timeMs) last = { timeMs, at: new Date(timeMs).toISOString() };
    const { at } = last;
    const state = session === undefined ? undefined : stateOf(session);
    const n = state?.events;
    const { commitments, names, salts } = commitTo(draft);
    const envelope = { v: 1, seq: size, at, actor, session, n, action, commitments };
    const body = canonicalJson(Object.assign(envelope, event));

    const leaf = hashLeaf(body);
    const hashes = [leaf];
    grow((frontier ??= tree.frontierAt(size)), leaf, 0, hashes);
    const lasting = isLasting(event.type) ? event.type : null;
    const leads = state && size >= state.span + SPAN_EVENTS ? 1 : null;
    insertEvent.run(size, session, n, leads, lasting, hashes.join(''), body, names, salts);
    if (!state) return;
    state.events += 1;
    if (leads) state.span = size;
    indexRelease(draft, state, at);
  }

  function dropCaches(): void {
    frontier = undefined;
    last = undefined;
    sessions.clear();
  }

  return {
    append(draft) {
      try {
        write(draft);
      } catch (error) {
        dropCaches();
        throw error;
      }
      return size++;
    },
    mark: () => size,
    rewind(mark) {
      if (mark === size) return;
      size = mark;
      dropCaches();
    },
    head: () => ({ size, root: rootOf((frontier ??= tree.frontierAt(size))) }),
    countOf: (session) => stateOf(session).events,
    lastTimeMs: () => last?.timeMs ?? (Date.parse(selectTime.get(size - 1) ?? '') || 0),
  };
}

/** Each commitment has a salt of its own, so disclosing one opens no other. */
function commitTo(draft: EventDraft) {
  const values: Record<string, unknown> = { ...draft.contents, names: draft.names };
  let commitments: Record<string, string> | undefined;
  let names: string | undefined;
  let salts: string | undefined;
  for (const label of inSaltOrder(Object.keys(values))) {
    if (values[label] === undefined) continue;
    const text = canonicalJson(values[label]);
    const salt = freshSalt();
    (commitments ??= {})[label] = commitmentTo(salt, text);
    salts = (salts ?? '') + salt;
    if (label === 'names') names = text;
  }
  return { commitments, names, salts };
}
