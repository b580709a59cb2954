import { SallyportError } from '../../contract/errors.ts';
import type { EventBody } from '../../contract/event.ts';
import type { Person } from '../../contract/handlers.ts';
import type { Role } from '../../contract/roles.ts';
import type { AuditLog } from '../../evidence/audit-log.ts';
import { mayApprove } from '../../formats/role-rules.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { fold } from '../policy/conditions.ts';
import type { Keyring } from '../secrets/keyring.ts';

export interface User extends Person {
  disabled: boolean;
  publicKey: string;
  keyring: Keyring;
}

/** Who changed a user, and under which action or exception. */
export interface UserChange {
  actor: string;
  action?: string;
  by?: Extract<EventBody, { type: 'user.set' }>['by'];
}

type Row = Record<'id' | 'name' | 'roles' | 'groups' | 'publicKey' | 'keyring', string> & {
  disabled: number;
};

export type Users = ReturnType<typeof createUsers>;

export function createUsers({ db, ...ledger }: Ledger, log: AuditLog) {
  const selectAll = db.prepare<[], Row>(
    `SELECT id, name, roles, groups, disabled, public_key AS publicKey, keyring
     FROM users ORDER BY folded_name`,
  );
  const upsert = db.prepare('INSERT OR REPLACE INTO users VALUES (?, ?, ?, ?, ?, ?, ?, ?)');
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
    };
  }

  const all = () => [...byId.get().values()];
  const find = (name: string) => all().find((user) => fold(user.name) === fold(name));

  /** Inside a commit. For a change that an auditor need not see, such as a rewrapped keyring. */
  function store(user: User): void {
    const { id, name, roles, groups, disabled, publicKey, keyring } = user;
    const lists = [JSON.stringify(roles), JSON.stringify(groups)];
    upsert.run(id, name, fold(name), ...lists, +disabled, publicKey, JSON.stringify(keyring));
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
    save(user: User, { actor, action, by }: UserChange): void {
      store(user);
      ledger.afterCommit(() => barred.delete(user.id) && byId.drop());
      const { id, name, roles, groups, disabled, publicKey } = user;
      log.append({
        event: { type: 'user.set', user: id, roles, disabled, publicKey, by },
        actor,
        action,
        names: { user: name, groups },
      });
    },
  };
}
