import { randomBytes, type KeyObject } from 'node:crypto';
import { grantTerms, type GrantTerms } from '../../contract/operations/approvals.ts';
import type { AuditLog } from '../../evidence/audit-log.ts';
import { signWith } from '../../formats/crypto.node.ts';
import { digestOf } from '../../formats/digest.ts';
import { isSignedBy } from '../../formats/keys.ts';
import { mayApprove } from '../../formats/role-rules.ts';
import { grantStatement } from '../../formats/statements.ts';
import type { Session, Sessions } from '../identity/sessions.ts';
import type { Users } from '../identity/users.ts';
import { randomId } from '../ids.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Settings } from '../ledger/settings.ts';
import type { Grant } from '../policy/decision.ts';

interface Parts {
  ledger: Ledger;
  log: AuditLog;
  settings: Settings;
  users: Users;
  sessions: Sessions;
}

type Row = Record<'id' | 'terms' | 'salt' | 'signature', string> & { used: number };

export type Grants = ReturnType<typeof createGrants>;

export function createGrants({ ledger, log, settings, users, sessions }: Parts) {
  const { db } = ledger;
  const select = db.prepare<[string], Row>(
    'SELECT * FROM grants WHERE session = ? AND NOT revoked',
  );
  const selectSession = db.prepare<[string], string>('SELECT session FROM grants WHERE id = ?');
  const insert = db.prepare('INSERT INTO grants VALUES (?, ?, ?, ?, ?, 0, 0)');
  const addUses = db.prepare('UPDATE grants SET used = used + ? WHERE id = ?');
  const markRevoked = db.prepare('UPDATE grants SET revoked = 1 WHERE id = ? AND NOT revoked');
  const bySession = ledger.cached(() => new Map<string, Grant[]>());
  /** Revoked in memory, whether or not the ledger could record it yet. */
  const revoked = new Set<string>();

  function signed(session: Session, grant: string, terms: GrantTerms, salt: string) {
    const { commitClass, uses } = terms;
    const fields = { grant, commitClass, uses, terms: digestOf({ terms, salt }) };
    return { fields, statement: grantStatement(settings.get().workspace, session.id, fields) };
  }

  /** A row that was edited in the file no longer matches its signature, and grants nothing. */
  function load(session: Session, publicKey: string): Grant[] {
    return select.all(session.id).flatMap(({ id, salt, signature, used, ...row }) => {
      const terms = grantTerms.parse(JSON.parse(row.terms));
      const isGenuine = isSignedBy(
        publicKey,
        signed(session, id, terms, salt).statement,
        signature,
      );
      return isGenuine && !revoked.has(id) ? [{ ...terms, id, used }] : [];
    });
  }

  return {
    sessionOf: (grant: string) => selectSession.pluck().get(grant),

    inForce(session: Session): Grant[] {
      const owner = users.get(session.owner);
      if (!owner || !mayApprove(owner) || !sessions.isLive(session)) return [];
      const grants = bySession.get().get(session.id) ?? load(session, owner.publicKey);
      bySession.get().set(session.id, grants);
      return grants;
    },

    /** Inside a commit. */
    give(session: Session, terms: GrantTerms, ownerKey: KeyObject, action: string): string {
      const [id, salt] = [randomId('grt'), randomBytes(16).toString('base64')];
      const { fields, statement } = signed(session, id, terms, salt);
      const signature = signWith(ownerKey, statement);
      insert.run(id, session.id, JSON.stringify(terms), salt, signature);
      bySession.drop();
      log.append({
        event: { type: 'grant.given', ...fields, signature },
        actor: session.owner,
        session: session.id,
        action,
        names: { grantor: users.nameOf(session.owner), terms, salt },
      });
      return id;
    },

    /** Inside a commit. */
    use(grant: string, uses: number): void {
      addUses.run(uses, grant);
      bySession.drop();
    },

    revoke(grant: string, session: string, actor: string): Promise<void> {
      revoked.add(grant);
      bySession.drop();
      return ledger.insist(() => {
        if (markRevoked.run(grant).changes === 0) return;
        log.append({ event: { type: 'grant.revoked', grant }, actor, session });
      });
    },
  };
}
