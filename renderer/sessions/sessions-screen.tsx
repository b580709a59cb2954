import { KeyRound, Plus } from 'lucide-react';
import { useState } from 'react';
import { Badge } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { ListAndDetail } from '../components/list-and-detail.tsx';
import { Screen } from '../components/screen.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { call } from '../gateway/call.ts';
import { usePages } from '../gateway/use-pages.ts';
import { formatBriefly } from '../text/format.ts';
import { isLive, nameOf, type Session } from './describe.ts';
import { ListenerSwitch } from './listener-switch.tsx';
import { NewKeyDialog } from './new-key-dialog.tsx';
import { SessionDetail } from './session-detail.tsx';

function Sessions({
  sessions,
  onScrolledTo,
}: {
  sessions: Session[];
  onScrolledTo?: (index: number) => void;
}) {
  const empty = (
    <Empty icon={KeyRound} title="No sessions yet">
      Each conversation with the agent, and each key, is a session with a register of all that it
      saw and did.
    </Empty>
  );
  return (
    <ListAndDetail
      label="Sessions"
      items={sessions}
      rowHeightPx={60}
      empty={empty}
      detail={(session) => <SessionDetail session={session} />}
      onScrolledTo={onScrolledTo}
      textOf={nameOf}
    >
      {(session) => (
        <>
          <div className="row">
            <strong className="truncate grow">{nameOf(session)}</strong>
            {isLive(session) && <Badge tone="good">Open</Badge>}
          </div>
          <span className="muted small truncate">
            {session.owner} · {formatBriefly(session.openedAt)}
          </span>
        </>
      )}
    </ListAndDetail>
  );
}

export function SessionsScreen() {
  const [minting, setMinting] = useState(false);
  const pages = usePages(
    ['session.list'],
    async (page) => (await call('session.list', page)).sessions,
  );
  const actions = (
    <>
      <ListenerSwitch />
      <Button icon={Plus} onPress={() => setMinting(true)}>
        New key…
      </Button>
    </>
  );
  return (
    <Screen fill title="Sessions" actions={actions}>
      <Loaded query={pages}>
        {(sessions) => <Sessions sessions={sessions} onScrolledTo={pages.scrolledTo} />}
      </Loaded>
      {minting && <NewKeyDialog onClose={() => setMinting(false)} />}
    </Screen>
  );
}
