import { useState } from 'react';
import type { ResultOf } from '../../gateway/contract/catalog.ts';
import type { Role } from '../../gateway/contract/roles.ts';
import { FormDialog } from '../components/dialog.tsx';
import { CheckboxGroup, type Option } from '../components/fields.tsx';
import { LinesField } from '../components/lines-field.tsx';
import { NewcomerFields, NOBODY, tidied } from '../components/newcomer-fields.tsx';
import { propose } from '../gateway/propose.ts';

export type User = ResultOf<'user.current'>;

const ROLES: Option<Role>[] = [
  { id: 'operator', label: 'Operator', description: 'Imports data, drafts and asks for changes.' },
  { id: 'approver', label: 'Approver', description: 'Signs or rejects cards.' },
  { id: 'auditor', label: 'Auditor', description: 'Reads the audit log and exports evidence.' },
  { id: 'admin', label: 'Admin', description: 'All of these, and users, policy and models.' },
];

/** With no `user`, it adds one. */
export function UserDialog({ user, onClose }: { user?: User; onClose: () => void }) {
  const [person, setPerson] = useState(NOBODY);
  const [roles, setRoles] = useState<Role[]>(user?.roles ?? []);
  const [groups, setGroups] = useState(user?.groups ?? []);
  const save = () =>
    user
      ? propose('user.update', { name: user.name, roles, groups })
      : propose('user.create', { ...tidied(person), roles, groups });
  return (
    <FormDialog
      wide={!user}
      title={user ? `Edit ${user.name}` : 'Add a user'}
      submitLabel="Review…"
      onSubmit={save}
      onClose={onClose}
    >
      <div className="columns">
        {!user && (
          <div className="stack">
            <NewcomerFields value={person} onChange={setPerson} />
            <p className="field-description">
              Give it to them in person. They replace it when they first sign in.
            </p>
          </div>
        )}
        <div className="stack">
          <CheckboxGroup
            label="Roles"
            isRequired
            options={ROLES}
            value={roles}
            onChange={setRoles}
          />
          <LinesField
            label="Reader groups"
            description="One to a line. A source can be kept to certain groups."
            initial={groups}
            onChange={setGroups}
          />
        </div>
      </div>
    </FormDialog>
  );
}
