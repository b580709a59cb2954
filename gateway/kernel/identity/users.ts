import { SallyportError } from '../../contract/errors.ts';
import type { EventBody } from '../../contract/event.ts';
import type { Person } from '../../contract/handlers.ts';
import { foldName } from '../../contract/names.ts';
import type { Role } from '../../contract/roles.ts';
import type { AuditLog } from '../../evidence/audit-log.ts';
import { mayApprove } from '../../formats/role-rules.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Keyring } from '../secrets/keyring.ts';

export interface User extends Person {
  disabled: boolean;
  publicKey: string;
  keyring: Keyring;
  /** Someone else set the passphrase, and so could sign with this key. */
  provisional: boolean;
}

/** Who changed a user, and under which action or exception. */
export interface UserChange {
  actor: string;
  action?: string;
  by?: Extract<EventBody, { type: 'user.set' }>['by'];
  /** The user's old key's signature of their new one. */
  handover?: string;
}

type Row = Record<'id' | 'name' | 'roles' | 'groups' | 'publicKey' | 'keyring', string> &
  Record<'disabled' | 'provisional', number>;

export type Users = ReturnType<typeof createUsers>;

export function createUsers({ db, ...ledger }: Ledger, log: AuditLog) {
  const selectAll = db.prepare<[], Row>(
    `SELECT id, name, roles, groups, disabled, public_key AS publicKey, keyring, provisional
     FROM users ORDER BY folded_name`,
  );
  const upsert = db.prepare('INSERT OR REPLACE INTO users VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)');
  const byId = ledger.cached(() => new Map(selectAll.all().map((row) => [row.id, fromRow(row)])));
  /** Disabled in memory, whether or not the ledger could record it yet. */
  const barred = new Set<string>();

  function fromRow(row: Row): User {
    return {
      ...row,
      roles: JSON.parse(row.roles) as Role[],
      groups: JSON.parse(row.groups) as string[],
      disabled: row.disabled === 1 || barred.has(row.id),
      keyring: JSON.parse(row.keyring) as Keyring,
      provisional: row.provisional === 1,
    };
  }

  const all = () => [...byId.get().values()];
  const find = (name: string) => all().find((user) => foldName(user.name) === foldName(name));

  /** Inside a commit. For a change that an auditor need not see, such as a rewrapped keyring. */
  function store(user: User): void {
    const { id, name, roles, groups, disabled, publicKey, keyring, provisional } = user;
    const lists = [JSON.stringify(roles), JSON.stringify(groups)];
    const keys = [publicKey, JSON.stringify(keyring), +provisional];
    upsert.run(id, name, foldName(name), ...lists, +disabled, ...keys);
    byId.drop();
  }

  return {
    all,
    find,
    store,
    get: (id: string) => byId.get().get(id),
    nameOf: (id: string) => byId.get().get(id)?.name ?? id,
    named(name: string): User {
      const user = find(name);
      if (user) return user;
      throw new SallyportError('not_found', `There is no user named "${name}".`);
    },
    hasSecondApprover: () => all().filter(mayApprove).length >= 2,
    bar(id: string): void {
      barred.add(id);
      byId.drop();
    },
    /** Inside a commit. */
    save(user: User, { actor, action, by, handover }: UserChange): void {
      store(user);
      ledger.afterCommit(() => barred.delete(user.id) && byId.drop());
      const { id, name, roles, groups, disabled, publicKey } = user;
      const key = { publicKey, provisional: user.provisional || undefined, handover };
      log.append({
        event: { type: 'user.set', user: id, roles, disabled, ...key, by },
        actor,
        action,
        names: { user: name, groups },
      });
    },
  };
}
