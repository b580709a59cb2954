import { Plus } from 'lucide-react';
import { useState } from 'react';
import { Badge } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { ConfirmButton } from '../components/confirm-button.tsx';
import { Screen } from '../components/screen.tsx';
import { Loaded } from '../components/states.tsx';
import { type Column, Table } from '../components/table.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { call } from '../gateway/call.ts';
import { propose } from '../gateway/propose.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { humanise } from '../text/format.ts';
import { type User, UserDialog } from './user-dialog.tsx';

function UserActions({ user }: { user: User }) {
  const [editing, setEditing] = useState(false);
  const { name } = user;
  return (
    <>
      <Button variant="quiet" aria-label={`Edit ${name}`} onPress={() => setEditing(true)}>
        Edit…
      </Button>
      {user.disabled ? (
        <TaskButton
          variant="quiet"
          aria-label={`Enable ${name}`}
          task={() => propose('user.update', { name, disabled: false })}
        >
          Enable…
        </TaskButton>
      ) : (
        <ConfirmButton
          variant="quiet"
          aria-label={`Disable ${name}`}
          verb="Disable"
          name={name}
          task={() => call('user.disable', { name })}
        >
          Their sign-ins and sessions end at once. Enabling them again needs an approval.
        </ConfirmButton>
      )}
      {editing && <UserDialog user={user} onClose={() => setEditing(false)} />}
    </>
  );
}

const COLUMNS: Column<User>[] = [
  {
    header: 'Name',
    cell: ({ name, disabled, provisional }) => (
      <>
        <strong>{name}</strong> {disabled && <Badge>Disabled</Badge>}{' '}
        {provisional && <Badge>Provisional passphrase</Badge>}
      </>
    ),
  },
  { header: 'Roles', cell: ({ roles }) => roles.map(humanise).join(', ') },
  {
    header: 'Reader groups',
    cell: ({ groups }) => groups.join(', ') || <span className="muted">None</span>,
  },
  { header: 'Actions', kind: 'actions', cell: (user) => <UserActions user={user} /> },
];

export function UsersScreen() {
  const list = useOperation('user.list', {});
  const [adding, setAdding] = useState(false);
  const add = (
    <Button icon={Plus} onPress={() => setAdding(true)}>
      Add a user…
    </Button>
  );
  return (
    <Screen title="Users" actions={add}>
      <div className="stack">
        <Loaded query={list}>
          {({ users }) => (
            <Table label="Users" columns={COLUMNS} rows={users} rowKey={({ id }) => id} />
          )}
        </Loaded>
        <p className="muted">
          Each person signs with a key of their own. A forgotten passphrase is reset with the
          recovery code, from the sign-in screen.
        </p>
      </div>
      {adding && <UserDialog onClose={() => setAdding(false)} />}
    </Screen>
  );
}
