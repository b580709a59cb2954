import { randomBytes } from 'node:crypto';
import { SallyportError } from '../../contract/errors.ts';
import type { Locks } from '../../contract/locks.ts';
import { policy as policySchema, type Policy } from '../../contract/policy.ts';
import type { AuditLog } from '../../evidence/audit-log.ts';
import { digestOf } from '../../formats/digest.ts';
import type { Clock } from '../clock.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { compilePolicy } from './compile-policy.ts';
import type { LiveCatalog } from './live-catalog.ts';

interface Row {
  revision: number;
  policy: string;
  salt: string;
  author: string;
  atMs: number;
}

function fromRow({ salt, ...row }: Row) {
  const policy = policySchema.parse(JSON.parse(row.policy));
  return { ...row, policy, hash: digestOf({ policy, salt }) };
}

interface Parts {
  ledger: Ledger;
  log: AuditLog;
  clock: Clock;
  liveCatalog: LiveCatalog;
  locks: Locks;
}

export type Policies = ReturnType<typeof createPolicies>;

export function createPolicies({ ledger, log, clock, liveCatalog, locks }: Parts) {
  const select = ledger.db.prepare<[number], Row>(
    `SELECT revision, policy, salt, author, at_ms AS atMs FROM policies
     ORDER BY revision DESC LIMIT ?`,
  );
  const insert = ledger.db.prepare('INSERT INTO policies VALUES (NULL, ?, ?, ?, ?)');
  /** Under the machine's locks. */
  const asInForce = (policy: Policy): Policy => ({
    ...policy,
    selfApproval: policy.selfApproval && !locks.selfApproval,
  });
  const latest = ledger.cached(() => {
    const row = select.get(1);
    if (!row) throw new SallyportError('tampered', 'The ledger holds no policy.');
    const stored = fromRow(row);
    const basis = liveCatalog.withRules();
    const compiled = compilePolicy(asInForce(stored.policy), basis.catalog, basis.addedRules);
    return { stored, basis, compiled };
  });

  return {
    asInForce,
    /** As it was written. */
    latest: () => latest.get().stored,
    inForce: () => {
      if (latest.get().basis !== liveCatalog.withRules()) latest.drop();
      return latest.get().compiled;
    },
    history: () => select.all(-1).map(fromRow),
    /** Inside a commit. */
    revise(policy: Policy, by: { actor: string; name: string; action?: string }): number {
      const salt = randomBytes(16).toString('base64');
      insert.run(JSON.stringify(policy), salt, by.name, clock.now());
      latest.drop();
      const { revision, hash } = latest.get().stored;
      log.append({
        event: { type: 'policy.set', revision, hash, selfApproval: policy.selfApproval },
        actor: by.actor,
        action: by.action,
        names: { author: by.name, policy, salt },
      });
      return revision;
    },
  };
}
