import { isPending, type Action, type ActionStatus, type Manifest } from '../../contract/action.ts';
import { SallyportError } from '../../contract/errors.ts';
import type { EventBody } from '../../contract/event.ts';
import { GATE_LIMITS } from '../../contract/limits.ts';
import type { Outside } from '../../contract/operation.ts';
import type { AuditLog } from '../../evidence/audit-log.ts';
import { digestOf } from '../../formats/digest.ts';
import type { Interruption } from '../dispatch/runs.ts';
import type { Frozen } from '../gate/resolve-call.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Notices } from '../notices.ts';
import type { Vault } from '../secrets/vault.ts';
import type { StatusWatchers } from './status-watchers.ts';

type Shown = 'id' | 'operation' | 'status' | 'tier' | 'commitClass' | 'kb' | 'session' | 'grant';
type Outcome = 'digest' | 'manifest' | 'result' | 'error' | 'release' | 'followedBy';

export interface Approval {
  approver: string;
  signature: string;
  basis: Extract<EventBody, { type: 'action.approved' }>['basis'];
}

export interface ActionRecord extends Pick<Action, Shown | Outcome> {
  /** As the audit log names the requester, and as a card does. */
  actor: string;
  requester: string;
  /** The id of the person who asked, or who owns the session. */
  owner: string;
  rule: string;
  createdMs: number;
  requestKey?: string;
  requestDigest?: string;
  /** For a decision with an idempotency key: the action that it decided. */
  answeredWith?: string;
  replaces?: string;
  /** For a resubmission: who first asked. Retention may have deleted that card. */
  origin?: Pick<ActionRecord, 'requester' | 'session'>;
  frozen?: Frozen;
  /** For an outside tool: its review when it was called. */
  outside?: Outside;
  /** From the preview. */
  objectsTouched?: number;
  effectDigest?: string;
  expiresMs?: number;
  approval?: Approval;
  decidedBy?: string;
  decidedMs?: number;
  attempt: number;
  deadlineMs?: number;
  /** It was cancelled while it was being sent, so it is not sent again, even after a crash. */
  interruption?: Interruption;
}

/** What a purge's card names. */
export type Purged = Pick<Manifest['preview']['touches'], 'sources' | 'files'>;

interface Row {
  record: string;
  manifest: string | null;
  seal: string | null;
}

interface ActionFilter {
  statuses: ActionStatus[] | null;
  owner: string | null;
  session: string | null;
  before: string | null;
  limit: number;
}

/** Word for word as in the index `open_actions`, or SQLite would not use it. */
const IS_OPEN = `status IN ('preparing', 'awaiting_approval', 'resume_pending', 'dispatching',
  'manual_review_required')`;
const SELECT = 'SELECT record, manifest, seal FROM actions';

function fromRow({ record, manifest }: Row): ActionRecord {
  const parsed = JSON.parse(record) as ActionRecord;
  if (manifest !== null) parsed.manifest = JSON.parse(manifest) as Manifest;
  return parsed;
}

export type Actions = ReturnType<typeof createActions>;

export function createActions(
  { db, ...ledger }: Ledger,
  log: AuditLog,
  vault: Vault,
  notices: Notices,
  watchers: StatusWatchers,
) {
  const selectById = db.prepare<[string], Row>(`${SELECT} WHERE id = ?`);
  const selectByRequest = db.prepare<[string], Row>(`${SELECT} WHERE request_key = ?`);
  const selectByKb = db.prepare<[string], Row>(`${SELECT} WHERE kb = ?`);
  const open = `FROM actions INDEXED BY open_actions WHERE ${IS_OPEN}`;
  const selectOpen = db.prepare<[ActionStatus], Row>(
    `SELECT record, manifest, seal ${open} AND status = ? ORDER BY position`,
  );
  const selectOpenIds = db.prepare<[], string>(`SELECT id ${open}`).pluck();
  const selectOverdue = db
    .prepare<[number], string>(
      `SELECT id ${open} AND status = 'awaiting_approval' AND record ->> 'expiresMs' <= ?`,
    )
    .pluck();
  const countOpen = db.prepare<{ status: ActionStatus; owner: string | null }, number>(
    `SELECT count(*) ${open} AND status = @status AND (@owner IS NULL OR owner = @owner)`,
  );
  const countCards = db.prepare<[string], number>(`SELECT count(*) ${open} AND session = ?`);
  const insertRow = db.prepare(
    'INSERT INTO actions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?)',
  );
  const updateRow = db.prepare(
    'UPDATE actions SET last_seq = ?, status = ?, record = ?, seal = ? WHERE id = ?',
  );
  const updateManifest = db.prepare('UPDATE actions SET manifest = ? WHERE id = ?');
  const deleteEnded = db
    .prepare<{ seq: number }, string>(
      `DELETE FROM actions WHERE position IN (
         SELECT position FROM actions WHERE last_seq < @seq AND NOT ${IS_OPEN} AND position <
           coalesce((SELECT position FROM actions WHERE first_seq >= @seq ORDER BY position), 1e18)
         LIMIT ${GATE_LIMITS.retentionBatch}) RETURNING id`,
    )
    .pluck();
  const insertOwed = db.prepare('INSERT INTO owed_erasures VALUES (?, ?)');
  const selectOwed = db
    .prepare<[string], string>('SELECT purged FROM owed_erasures WHERE action = ?')
    .pluck();
  const deleteOwed = db.prepare('DELETE FROM owed_erasures WHERE action = ?');

  /** Only an action that could still run is sealed. */
  function stored(record: ActionRecord): [text: string, seal: string | null] {
    const text = JSON.stringify({ ...record, manifest: undefined });
    return [text, isPending(record.status) ? vault.mac(text) : null];
  }

  function announce({ id, operation, status, kb, session, owner }: ActionRecord): void {
    watchers.tell(id, status);
    const notice = { type: 'action', id, operation, status, kb, session } as const;
    ledger.afterCommit(() => notices.publish(notice, owner));
  }

  /** Only the conditions that apply go into the SQL, so that SQLite can use an index for them. */
  function page({ statuses, limit, ...filter }: ActionFilter): ActionRecord[] {
    const isOpenOnly = statuses?.every((status) => IS_OPEN.includes(`'${status}'`));
    const conditions = [
      isOpenOnly && IS_OPEN,
      statuses && 'status IN (SELECT value FROM json_each(@statuses))',
      filter.owner && 'owner = @owner',
      filter.session && 'session = @session',
      filter.before && 'position < (SELECT position FROM actions WHERE id = @before)',
    ];
    const sql = `${SELECT} ${isOpenOnly ? 'INDEXED BY open_actions' : ''}
      WHERE ${conditions.filter(Boolean).join(' AND ') || 'true'} ORDER BY position DESC LIMIT @limit`;
    const values = { ...filter, statuses: JSON.stringify(statuses), limit };
    return db.prepare<typeof values, Row>(sql).all(values).map(fromRow);
  }

  function get(id: string): ActionRecord | undefined {
    const row = selectById.get(id);
    return row && fromRow(row);
  }

  return {
    get,
    /** One that the caller may not see is reported like one that does not exist. */
    required(id: string, isVisible: (record: ActionRecord) => boolean = () => true): ActionRecord {
      const record = get(id);
      if (record && isVisible(record)) return record;
      throw new SallyportError('not_found', `There is no action ${id}.`);
    },
    /** Whether a pending action is as the gateway wrote it. Ask before moving it any nearer to running. */
    isIntact(id: string): boolean {
      const row = selectById.get(id);
      if (!row || row.seal !== vault.mac(row.record)) return false;
      const record = fromRow(row);
      return record.id === id && record.digest === (record.manifest && digestOf(record.manifest));
    },
    byRequest(requestKey: string): ActionRecord | undefined {
      const row = selectByRequest.get(requestKey);
      return row && fromRow(row);
    },
    onKb: (kb: string) => selectByKb.all(kb).map(fromRow),
    open: (status: ActionStatus) => selectOpen.all(status).map(fromRow),
    openIds: () => selectOpenIds.all(),
    overdue: (nowMs: number) => selectOverdue.all(nowMs),
    count: (status: ActionStatus, owner: string | null) =>
      countOpen.pluck().get({ status, owner }) ?? 0,
    countCards: (session: string) => countCards.pluck().get(session) ?? 0,
    page,

    /** These write, so they are called inside a commit. */
    insert(record: ActionRecord): void {
      const { id, status, owner, session, kb, requestKey } = record;
      insertRow.run(
        log.mark(),
        log.mark(),
        id,
        status,
        owner,
        session,
        kb,
        requestKey,
        ...stored(record),
      );
      announce(record);
    },
    update(record: ActionRecord): ActionRecord {
      updateRow.run(log.mark(), record.status, ...stored(record), record.id);
      announce(record);
      return record;
    },
    setManifest: (id: string, manifest: Manifest) =>
      void updateManifest.run(JSON.stringify(manifest), id),
    /** Deletes one batch of those that ended before a position of the log, and gives their ids. */
    deleteEndedBefore: (seq: number) => deleteEnded.all({ seq }),
    oweErasure: (id: string, purged: Purged) => void insertOwed.run(id, JSON.stringify(purged)),
    takeOwedErasures(id: string): Purged[] {
      const owed = selectOwed.all(id).map((text) => JSON.parse(text) as Purged);
      if (owed.length > 0) deleteOwed.run(id);
      return owed;
    },
  };
}
