import { randomBytes } from 'node:crypto';
import { SallyportError } from '../../contract/errors.ts';
import type { EventBody } from '../../contract/event.ts';
import type { Caller } from '../../contract/handlers.ts';
import { GATE_LIMITS } from '../../contract/limits.ts';
import { agentActor, SYSTEM_ACTOR } from '../../contract/names.ts';
import { OPERATORS, type Scope } from '../../contract/roles.ts';
import type { AuditLog } from '../../evidence/audit-log.ts';
import { holdsAny } from '../../formats/role-rules.ts';
import { isoTime, type Clock } from '../clock.ts';
import { randomId } from '../ids.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Notices } from '../notices.ts';
import { sha256Hex } from '../../formats/crypto.node.ts';

export const KEY_PREFIX = 'spk_';

export interface Session {
  id: string;
  kind: 'drawer' | 'key';
  client: string | null;
  owner: string;
  kb: string;
  scopes: Scope[];
  /** The names of the sources whose untrusted text it has seen, by id. */
  taintedBy: Record<string, string>;
  openedMs: number;
  expiresMs: number;
  closedMs: number | null;
}

export interface SessionRequest {
  kb: string;
  kind: Session['kind'];
  scopes?: Scope[];
  client?: string;
  model?: { sha256: string; name: string };
  /** An earlier session of the same conversation, whose taint this one inherits. */
  continues?: string;
  lifetimeSeconds?: number;
}

type CloseCause = Extract<EventBody, { type: 'session.closed' }>['cause'];

type Row = Omit<Session, 'scopes' | 'taintedBy'> & { scopes: string; taintedBy: string };
const SELECT = `SELECT id, kind, client, owner, kb, scopes, tainted_by AS taintedBy,
  opened_ms AS openedMs, expires_ms AS expiresMs, closed_ms AS closedMs FROM sessions`;

function fromRow(row: Row): Session {
  const taintedBy = JSON.parse(row.taintedBy) as Session['taintedBy'];
  return { ...row, scopes: JSON.parse(row.scopes) as Scope[], taintedBy };
}

export function isTainted({ taintedBy }: Pick<Session, 'taintedBy'>): boolean {
  return Object.keys(taintedBy).length > 0;
}

function scopesFor({ user }: Caller, wanted: Scope[] | undefined): Scope[] {
  const mayDraft = holdsAny(user.roles, OPERATORS);
  if (!wanted) return mayDraft ? ['read', 'draft'] : ['read'];
  if (mayDraft || wanted.every((scope) => scope === 'read')) return [...new Set(wanted)];
  throw new SallyportError('denied', 'A key cannot do more than its owner. You may only read.');
}

interface Parts {
  ledger: Ledger;
  log: AuditLog;
  clock: Clock;
  notices: Notices;
  signCheckpoint: () => void;
}

export type Sessions = ReturnType<typeof createSessions>;

export function createSessions({ ledger, log, clock, notices, signCheckpoint }: Parts) {
  const { db } = ledger;
  const selectById = db.prepare<[string], Row>(`${SELECT} WHERE id = ?`);
  const selectOpen = db.prepare<[], Row>(`${SELECT} WHERE closed_ms IS NULL`);
  const selectPage = db.prepare<
    { owner: string | null; before: string | null; limit: number },
    Row
  >(
    `${SELECT} WHERE (@owner IS NULL OR owner = @owner)
       AND position < coalesce((SELECT position FROM sessions WHERE id = @before), 1e18)
     ORDER BY position DESC LIMIT @limit`,
  );
  const selectId = db
    .prepare<[string], string>('SELECT id FROM sessions WHERE key_hash = ?')
    .pluck();
  const insert = db.prepare(
    'INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)',
  );
  const markClosed = db.prepare(
    'UPDATE sessions SET closed_ms = ? WHERE id = ? AND closed_ms IS NULL',
  );
  const markTainted = db.prepare('UPDATE sessions SET tainted_by = ? WHERE id = ?');
  const cache = ledger.cached(() => ({
    byId: new Map<string, Session>(),
    idByKeyHash: new Map<string, string>(),
  }));
  /** Revoked in memory, whether or not the ledger could record it yet. */
  const revoked = new Set<string>();
  const closeListeners: ((session: Session, cause: CloseCause) => void)[] = [];

  function get(id: string): Session | undefined {
    const { byId } = cache.get();
    const row = byId.has(id) ? undefined : selectById.get(id);
    if (row) byId.set(id, fromRow(row));
    return byId.get(id);
  }

  function inheritedTaint(caller: Caller, { kb, continues }: SessionRequest): Session['taintedBy'] {
    if (continues === undefined) return {};
    const earlier = get(continues);
    if (earlier?.owner === caller.user.id && earlier.kb === kb) return earlier.taintedBy;
    throw new SallyportError('not_found', `You have no session ${continues} on "${kb}".`);
  }

  /** Inside a commit. */
  function recordClosed({ id }: Session, cause: CloseCause, actor: string): void {
    if (markClosed.run(clock.now(), id).changes === 0) return;
    cache.drop();
    log.append({ event: { type: 'session.closed', cause }, actor, session: id });
    ledger.afterCommit(() => {
      revoked.delete(id);
      signCheckpoint();
      notices.publish({ type: 'session', session: id, change: 'closed' });
    });
  }

  /** The keys stop working at once, before anything is written. */
  async function closeWhere(
    matches: (session: Session) => boolean,
    cause: CloseCause,
    actor = SYSTEM_ACTOR,
  ): Promise<void> {
    const closing = selectOpen.all().map(fromRow).filter(matches);
    for (const session of closing) {
      revoked.add(session.id);
      for (const listener of closeListeners) listener(session, cause);
    }
    await ledger.insist(() => closing.forEach((session) => recordClosed(session, cause, actor)));
  }

  return {
    get,
    closeWhere,
    close: (id: string, cause: CloseCause = 'closed', actor?: string) =>
      closeWhere((session) => session.id === id, cause, actor),
    onClosed: (listener: (typeof closeListeners)[number]) => void closeListeners.push(listener),
    isLive: ({ id, closedMs, expiresMs }: Session) =>
      closedMs === null && clock.now() < expiresMs && !revoked.has(id),
    page: (filter: { owner: string | null; before: string | null; limit: number }) =>
      selectPage.all(filter).map(fromRow),

    byKey(key: string): Session | undefined {
      const { idByKeyHash } = cache.get();
      const keyHash = sha256Hex(key);
      const id = idByKeyHash.get(keyHash) ?? selectId.get(keyHash);
      if (id === undefined) return undefined;
      idByKeyHash.set(keyHash, id);
      return get(id);
    },

    /** Inside a commit. */
    mint(caller: Caller, request: SessionRequest) {
      const { kb, kind, client, model, continues } = request;
      const scopes = scopesFor(caller, request.scopes);
      const taintedBy = inheritedTaint(caller, request);
      const id = randomId('ses');
      const key = KEY_PREFIX + randomBytes(32).toString('base64url');
      const openedMs = clock.now();
      const expiresMs =
        openedMs + (request.lifetimeSeconds ?? GATE_LIMITS.sessionKeySeconds) * 1000;
      const expiresAt = isoTime(expiresMs);
      const owner = caller.user.id;
      const lists = [JSON.stringify(scopes), JSON.stringify(taintedBy)];
      insert.run(id, sha256Hex(key), kind, client, owner, kb, ...lists, openedMs, expiresMs);
      const facts = { owner, kind, scopes, expiresAt, continues, model: model?.sha256 };
      log.append({
        event: { type: 'session.opened', ...facts, tainted: isTainted({ taintedBy }) },
        actor: caller.actor,
        session: id,
        names: { owner: caller.user.name, kb, model: model?.name, client },
      });
      return { id, key, scopes, expiresAt };
    },

    /** Inside the commit that records the release, so the taint is there before the text leaves. */
    taint(id: string, sources: Session['taintedBy'], action: string): void {
      const known = get(id)?.taintedBy ?? {};
      const fresh = Object.keys(sources).filter((source) => !(source in known));
      if (fresh.length === 0) return;
      markTainted.run(JSON.stringify({ ...known, ...sources }), id);
      cache.drop();
      log.append({
        event: { type: 'session.tainted', sources: fresh.map(Number) },
        actor: agentActor(id),
        session: id,
        action,
        names: { sources },
      });
      ledger.afterCommit(() =>
        notices.publish({ type: 'session', session: id, change: 'tainted' }),
      );
    },
  };
}
