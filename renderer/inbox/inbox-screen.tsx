import { useQueries } from '@tanstack/react-query';
import { Hand, Inbox, SearchCheck, UserRoundCheck } from 'lucide-react';
import { useEffect, useState } from 'react';
import { ActionBrowser } from '../cards/action-browser.tsx';
import { endGuest, GuestSignIn } from '../cards/guest.tsx';
import { Badge } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { Page, Screen } from '../components/screen.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { Tabs } from '../components/tabs.tsx';
import { useAsGuest } from '../gateway/use-action.ts';
import { operationQuery, useOperation } from '../gateway/use-operation.ts';
import { useWindowState } from '../gateway/window-state.ts';
import { formatNumber } from '../text/format.ts';
import { isLive } from '../sessions/describe.ts';
import { GrantRequests } from '../sessions/grant-dialog.tsx';

function Counted({ label, count }: { label: string; count: number | undefined }) {
  return (
    <>
      {label} {count ? <Badge tone="waiting">{formatNumber(count)}</Badge> : null}
    </>
  );
}

/** This person's open sessions whose agents have asked for a pre-approval. */
function useAskingSessions() {
  const user = useWindowState((state) => state.window?.user);
  const sessions = useOperation('session.list', {}).data?.sessions ?? [];
  const mine = sessions.filter((session) => session.owner === user && isLive(session));
  const lists = useQueries({
    queries: mine.map(({ id }) => operationQuery('preapproval.list', { session: id })),
  });
  return mine.filter((_, index) => lists[index]?.data?.requests.length);
}

export function InboxScreen() {
  const asking = useAskingSessions();
  const guest = useWindowState((state) => state.window?.guest);
  const options = { asGuest: useAsGuest(), keepPrevious: true };
  const waiting = useOperation('approval.list', {}, options);
  const reviews = useOperation(
    'action.list',
    { statuses: ['manual_review_required'], limit: 1000 },
    options,
  );
  const [signingIn, setSigningIn] = useState(false);
  useEffect(() => endGuest, []);

  const cards = (
    <Loaded query={waiting}>
      {({ actions }) => (
        <ActionBrowser
          queue
          label="Waiting cards"
          actions={actions}
          empty={
            <Empty icon={Inbox} title="Nothing is waiting">
              A change to what is live waits here until a person approves it.
            </Empty>
          }
        />
      )}
    </Loaded>
  );
  const unknowns = (
    <Loaded query={reviews}>
      {({ actions }) => (
        <ActionBrowser
          queue
          label="Manual reviews"
          actions={actions}
          empty={
            <Empty icon={SearchCheck} title="Nothing needs review">
              When Sallyport cannot tell whether an action happened, it asks a person here. It never
              guesses.
            </Empty>
          }
        />
      )}
    </Loaded>
  );
  const requests = asking.length ? (
    <Page>
      <div className="stack-tight">
        {asking.map((session) => (
          <GrantRequests key={session.id} session={session} />
        ))}
      </div>
    </Page>
  ) : (
    <Empty icon={Hand} title="No requests">
      An agent of yours may ask you to pre-approve one kind of change. Asking grants it nothing.
    </Empty>
  );
  const handOver =
    guest === undefined ? (
      <Button variant="quiet" icon={UserRoundCheck} onPress={() => setSigningIn(true)}>
        Second approver…
      </Button>
    ) : (
      <Button onPress={endGuest}>Hand back from {guest}</Button>
    );

  return (
    <Screen fill title="Inbox" actions={handOver}>
      <Tabs
        label="Queues"
        tabs={[
          {
            id: 'waiting',
            label: <Counted label="Waiting" count={waiting.data?.actions.length} />,
            content: cards,
          },
          {
            id: 'review',
            label: <Counted label="Manual review" count={reviews.data?.actions.length} />,
            content: unknowns,
          },
          ...(guest === undefined
            ? [
                {
                  id: 'requests',
                  label: <Counted label="Requests" count={asking.length} />,
                  content: requests,
                },
              ]
            : []),
        ]}
      />
      {signingIn && <GuestSignIn onClose={() => setSigningIn(false)} />}
    </Screen>
  );
}
