import { KeyRound } from 'lucide-react';
import { useState } from 'react';
import { Button } from '../components/button.tsx';
import { Exact } from '../components/exact.tsx';
import { Checkbox } from '../components/fields.tsx';
import { Page } from '../components/screen.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { Table } from '../components/table.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { call } from '../gateway/call.ts';
import { usePages } from '../gateway/use-pages.ts';
import { nameOf } from '../sessions/describe.ts';
import { exportRegister } from '../sessions/export-register.ts';
import { formatInstant } from '../text/format.ts';

export function RegistersTab({ onSession }: { onSession: (session: string) => void }) {
  const [manifests, setManifests] = useState(false);
  const [passages, setPassages] = useState(false);
  const pages = usePages(
    ['session.list'],
    async (page) => (await call('session.list', page)).sessions,
  );
  return (
    <Loaded query={pages}>
      {(sessions) =>
        sessions.length === 0 ? (
          <Empty icon={KeyRound} title="No sessions yet" />
        ) : (
          <Page>
            <div className="stack">
              <p className="muted">
                A register names sources and fields. It holds content only if you attach it.
              </p>
              <div className="stack-tight">
                <Checkbox label="Attach the cards" isSelected={manifests} onChange={setManifests} />
                <Checkbox
                  label="Attach the passages that were released"
                  isSelected={passages}
                  onChange={setPassages}
                />
              </div>
              <Table
                label="Sessions"
                rows={sessions}
                rowKey={({ id }) => id}
                columns={[
                  {
                    header: 'Session',
                    cell: (session) => (
                      <Button variant="link" onPress={() => onSession(session.id)}>
                        <Exact>{nameOf(session)}</Exact>
                      </Button>
                    ),
                  },
                  { header: 'Owner', cell: ({ owner }) => <Exact>{owner}</Exact> },
                  { header: 'Opened', cell: ({ openedAt }) => formatInstant(openedAt) },
                  {
                    header: 'Register',
                    kind: 'actions',
                    cell: ({ id }) => (
                      <TaskButton task={() => exportRegister(id, { manifests, passages })}>
                        Export the register…
                      </TaskButton>
                    ),
                  },
                ]}
              />
              {!pages.isWhole && (
                <Button onPress={() => pages.scrolledTo((pages.data?.length ?? 1) - 1)}>
                  Show older sessions
                </Button>
              )}
            </div>
          </Page>
        )
      }
    </Loaded>
  );
}
